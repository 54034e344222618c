"""The models that all visitors share, with bounds on what is kept and on what runs at once."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from nmtviz.model.config import ModelConfig
from nmtviz.store.card import Card
from nmtviz.store.shelf import ModelFile
from nmtviz.ui import engine

ENGINE = engine.Engine()
MOST_SENT = 3  # to the engine at a time, so that it never waits for the next
SHORT_CHARACTERS = 200  # a result grows with the square of its length, so few long ones are kept
SHORT_RESULTS, LONG_RESULTS = 256, 12
_sending = threading.BoundedSemaphore(MOST_SENT)


@dataclass(frozen=True)
class SharedTranslator:
    """Has a translator's methods, and remembers their answers. Arguments must be hashable."""

    file: ModelFile

    @property
    def card(self) -> Card:
        return self.file.card

    @property
    def config(self) -> ModelConfig:
        return self.file.config

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_"):
            raise AttributeError(method)
        return partial(_ask, self.file, method)


def _ask(file: ModelFile, method: str, text: str | tuple[str, ...], *arguments: Any) -> Any:
    remembering = _short if len("".join(text)) <= SHORT_CHARACTERS else _long
    return remembering(file, method, text, *arguments)


def _compute(file: ModelFile, method: str, *arguments: Any) -> Any:
    with _sending:
        # Streamlit ends a superseded run when it touches its state, so stale text is skipped.
        st.session_state.get("text")
        return ENGINE.run(engine.answer, file, method, *arguments)


_short: Callable[..., Any] = lru_cache(maxsize=SHORT_RESULTS)(_compute)
_long: Callable[..., Any] = lru_cache(maxsize=LONG_RESULTS)(_compute)
