"""A visitor's sentence and settings. They start from the URL, and are written back to it."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlencode

import streamlit as st
from msgspec import Meta

from nmtviz import limits
from nmtviz.lesson import examples
from nmtviz.store.files import DEFAULT_MODEL
from nmtviz.validation import parsed

Tab = Literal["Alignment", "Search", "Compare", "What if"]
TABS: tuple[Tab, ...] = get_args(Tab)
Typed = Annotated[str, Meta(pattern=r"\A[^\x00-\x08\x0e-\x1b]*\Z")]  # no control characters


@dataclass
class Settings:
    text: Typed = examples.FIRST
    model: str = DEFAULT_MODEL  # only ever looked up among the models on the shelf
    tab: Tab = "Alignment"
    beam: limits.Beam = limits.DEFAULT_BEAM
    penalty: limits.LengthPenalty = 1.0
    pieces: bool = False
    step: Annotated[int, Meta(ge=0)] = 0  # of the tour
    own: Typed = ""  # the audience's sentence in the tour
    presenter: bool = False

    @classmethod
    def from_query(cls, query: dict[str, str]) -> "Settings":
        """Whatever is missing or makes no sense keeps its default."""
        given = {f.name: parsed(query[f.name], f.type) for f in fields(cls) if f.name in query}
        return cls(**{name: value for name, value in given.items() if value is not None})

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
