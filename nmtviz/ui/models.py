"""The models that all visitors share, with bounds on what is kept and on what runs at once."""

import gc
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

import nmtviz
from nmtviz import files
from nmtviz.card import Card
from nmtviz.errors import UserError
from nmtviz.model.config import ModelConfig
from nmtviz.ui import access

if TYPE_CHECKING:
    from nmtviz.translator import Translator

SHORT_CHARACTERS = 200
_loading = threading.Lock()
_running = threading.BoundedSemaphore(2)


@dataclass(frozen=True)
class Model:
    """A model file as it is now: saving over it makes another Model."""

    name: str
    path: Path
    saved: int

    @property
    def card(self) -> Card:
        return _header(self)[0]

    @property
    def config(self) -> ModelConfig:
        return _header(self)[1]

    @property
    def translator(self) -> "Translator":
        with _loading:
            return _load(self)

    def ask(self, method: str, *arguments: Any) -> Any:
        """Calls a method of the translator, or remembers the answer. The first argument is text."""
        size = sum(map(len, arguments[0]))
        return (_short if size <= SHORT_CHARACTERS else _long)(self, method, *arguments)


@lru_cache(maxsize=256)
def _header(model: Model) -> tuple[Card, ModelConfig]:
    from nmtviz.checkpoint import read_card

    return read_card(model.path)


@lru_cache(maxsize=6)
def _load(model: Model) -> "Translator":
    return nmtviz.load(model.path)


def _compute(model: Model, method: str, *arguments: Any) -> Any:
    translator = model.translator
    with _running:
        # Streamlit ends a superseded run when it touches its state, so stale text is skipped.
        st.session_state.get("text")
        return getattr(translator, method)(*arguments)


_short: Callable[..., Any] = lru_cache(maxsize=256)(_compute)
_long: Callable[..., Any] = lru_cache(maxsize=12)(_compute)


def _listed(with_users: bool) -> list[Model]:
    found = []
    for name, path in files.known_models(with_users).items():
        with suppress(OSError):
            found.append(Model(name, path, path.stat().st_mtime_ns))
    return sorted(found, key=lambda model: model.name != files.DEFAULT_MODEL)


class Shelf:
    """The models that this visitor may use, and why any others cannot be used."""

    def __init__(self) -> None:
        self.models: dict[str, Model] = {}
        self.problems: list[str] = []
        for model in _listed(with_users=not access.is_guest()):
            try:
                _header(model)
                self.models[model.name] = model
            except UserError as error:
                self.problems.append(str(error).replace(str(model.path), model.path.name))

    def rival(self, model: Model) -> Model | None:
        """The same task and data with attention if `model` has none, and without if it has."""
        rivals = [
            other
            for other in self._relatives(model, model.card.languages)
            if other.config.attends != model.config.attends
        ]
        run = model.name.rpartition("-")[0]
        return max(rivals, key=lambda other: other.name.rpartition("-")[0] == run, default=None)

    def reader(self, model: Model) -> Model | None:
        """A model that translates `model`'s output back."""
        if model.card.languages == Card().languages:
            return None
        readers = (
            m for m in self.models.values() if m.card.languages == model.card.languages[::-1]
        )
        return max(readers, key=lambda other: other.config.attends, default=None)

    def read_back(self, model: Model, texts: list[str]) -> list[str]:
        """Each text in the source language again, or nothing where that cannot be done."""
        reader = self.reader(model)
        try:
            return reader.ask("texts", tuple(texts)) if reader and texts else []
        except UserError:  # a translation can be over the limit that its source was under
            return []

    def _relatives(self, model: Model, languages: list[str]) -> list[Model]:
        def corpora(card: Card) -> set[str]:
            return {entry["name"] for entry in card.data}

        return [
            other
            for other in self.models.values()
            if other.card.languages == languages and corpora(other.card) == corpora(model.card)
        ]


def warm_up() -> None:
    import torch

    torch.set_num_threads(1)  # steps are small, and the other cores serve other visitors
    for model in _listed(with_users=False)[:1]:
        with suppress(UserError):
            model.translator.translate("Hello.")
    gc.freeze()  # torch's many objects never become garbage, so collections can skip them
