"""This visitor's view: where it is kept, and how controls and the browser's history change it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from nmtviz.lesson.trail import Trail
from nmtviz.lesson.view import View


def trail() -> Trail:
    if "trail" not in st.session_state:
        st.session_state.trail = Trail(View.at(urlencode(st.query_params.to_dict())))
    return st.session_state.trail


def view() -> View:
    return trail().view


def change(**settings: Any) -> None:
    trail().go(view().with_(**settings))


def adjusting(name: str) -> Callable[[Any], None]:
    """Changes one setting, such that many changes in a row are one step to undo."""
    return lambda value: trail().go(view().with_(**{name: value}), gesture=name)


def bound(name: str, shown: Any = None, gradual: bool = False) -> dict[str, Any]:
    """Arguments that make a widget show and change one setting. It shows `shown`, if given."""
    key = f"view_{name}"
    st.session_state[key] = getattr(view(), name) if shown is None else shown

    def changed() -> None:
        if gradual:
            adjusting(name)(st.session_state[key])
        else:
            change(**{name: st.session_state[key]})

    return {"key": key, "on_change": changed}


def switch(label: str, options: Iterable[str], name: str, shown: Any = None) -> None:
    """A row of buttons for one setting. Options that are a mapping give each value's label."""
    labels = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    st.segmented_control(
        label,
        labels,
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(name, shown),
    )
