"""A visitor's sentence and settings. They start from the URL, and are written back to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from nmtviz import examples, limits
from nmtviz.files import DEFAULT_MODEL

TABS = ("Alignment", "Search", "Compare", "What if")


def _in_url(default: Any, valid: Callable[[Any], bool] = lambda _: True) -> Any:
    return field(default=default, metadata={"valid": valid})


def _typeable(text: str) -> bool:
    return not any(ord(character) < 32 and not character.isspace() for character in text)


@dataclass
class Settings:
    text: str = _in_url(examples.FIRST, _typeable)
    model: str = _in_url(DEFAULT_MODEL)  # only ever looked up among the models on the shelf
    tab: str = _in_url(TABS[0], TABS.__contains__)
    beam: int = _in_url(limits.DEFAULT_BEAM, lambda beam: 1 <= beam <= limits.MAX_BEAM)
    penalty: float = _in_url(1.0, lambda penalty: 0 <= penalty <= limits.MAX_LENGTH_PENALTY)
    pieces: bool = _in_url(False)
    step: int = _in_url(0, lambda step: 0 <= step < 100)  # of the tour
    own: str = _in_url("", _typeable)  # the audience's sentence in the tour
    presenter: bool = _in_url(False)

    @classmethod
    def from_query(cls, query: dict[str, str]) -> "Settings":
        """Whatever is missing or makes no sense keeps its default."""
        settings = cls()
        for name, spec in cls.__dataclass_fields__.items():
            parse: Any = {"1": True, "0": False}.__getitem__ if spec.type is bool else spec.type
            try:
                if spec.metadata["valid"](value := parse(query[name])):
                    setattr(settings, name, value)
            except (KeyError, ValueError):
                continue
        return settings

    def query(self) -> str:
        changed = {
            name: int(value) if isinstance(value, bool) else value
            for name, value in vars(self).items()
            if value != getattr(Settings, name) and len(str(value)) <= limits.MAX_CHARACTERS
        }
        return urlencode(changed, errors="replace")


def current() -> Settings:
    if "settings" not in st.session_state:
        st.session_state.settings = Settings.from_query(st.query_params.to_dict())
    return st.session_state.settings


def bound(name: str) -> dict[str, Any]:
    """Arguments that make a widget show and change one setting."""
    settings, key = current(), f"setting_{name}"
    st.session_state[key] = getattr(settings, name)
    return {"key": key, "on_change": lambda: setattr(settings, name, st.session_state[key])}
