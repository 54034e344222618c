"""What the explorer is showing: the search for a sentence, the chosen guess, and what-if edits."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nmtviz.results import Edits, Hypothesis, Translation
from nmtviz.store.shelf import ModelFile, Shelf
from nmtviz.ui import settings
from nmtviz.ui.components import Action
from nmtviz.ui.models import contestant

MOST_UNDOS = 20


@dataclass(frozen=True)
class Change:
    edits: Edits  # this change together with all before it
    description: Any
    before: Hypothesis


@dataclass
class Choices:
    """What the visitor chose for one sentence. Another sentence or model starts afresh."""

    about: tuple[Any, ...]
    rank: int = 0
    word: int | None = None
    typed: str | None = None  # their own translation
    changes: list[Change] = field(default_factory=list)


class Scene:
    def __init__(self, shelf: Shelf, model: ModelFile) -> None:
        self.shelf, self.model, self.settings = shelf, model, settings.current()
        self.contestant = contestant(shelf, model)
        about = (model, self.settings.text, self.settings.pieces)
        if "choices" not in st.session_state or st.session_state.choices.about != about:
            st.session_state.choices = Choices(about)
        self.choices: Choices = st.session_state.choices
        self.edits = self.choices.changes[-1].edits if self.choices.changes else Edits()
        self.translation = self.search(self.settings.beam)
        if self.choices.rank >= len(self.translation.hypotheses):
            self.choices.rank = 0

    def search(self, beam: int) -> Translation:
        own = self.settings
        return self.contestant.translate(own.text, beam, own.penalty, own.pieces, self.edits)

    def read_back(self, texts: list[str]) -> list[str]:
        return self.contestant.read_back(self.settings.text, texts)

    @property
    def guess(self) -> Hypothesis:
        return self.translation.hypotheses[self.choices.rank]

    def act(self, action: Action) -> None:
        """Chooses a guess, or undoes the last change."""
        if action.get("choose", -1) in range(len(self.translation.hypotheses)):
            self._choose(action["choose"])
        if "undo" in action and self.choices.changes:
            self.choices.changes.pop()
            self._choose(0)

    def change(self, edits: Edits, description: Any) -> None:
        self.choices.changes = [*self.choices.changes, Change(edits, description, self.guess)][
            -MOST_UNDOS:
        ]
        self._choose(0)

    def _choose(self, rank: int) -> None:
        self.choices.rank, self.choices.word = rank, None
