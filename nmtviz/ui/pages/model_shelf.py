"""The Train page's table of models, and what the owner can do with each."""

from collections.abc import Callable

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures.markup import Html, button, el
from nmtviz.lesson.naming import listing
from nmtviz.lesson.scene import Action
from nmtviz.store.shelf import ModelFile, Shelf
from nmtviz.training import job, keeping
from nmtviz.ui import access, components, sentence

HEAD = ("Model", "Languages", "Architecture", "Trained", "Score", "Date", "")
VERBS = ("Try", "Continue", "Rename", "Download", "Remove")


def show(shelf: Shelf) -> None:
    """Your own come first, the newest run at the top."""
    own = [model for model in shelf.models.values() if not model.is_bundled]
    newest = {model.card.run or model.name: model.saved for model in own}
    own.sort(key=lambda model: -newest[model.card.run or model.name])
    models = own + [model for model in shelf.models.values() if model.is_bundled]

    def act(action: Action) -> None:
        for verb, number in action.items():
            if verb in VERBS and number in range(len(models)):
                st.session_state.asked = verb, models[number].name

    rows = [
        _row(number, model, number > 0 and _is_same_run(model, models[number - 1]))
        for number, model in enumerate(models)
    ]
    table = el("table", "shelf", el("tr", "", (el("th", "", name) for name in HEAD)), rows)
    hint = "Each score is on pairs that the model never trained on. Compare only those of one task."
    problems = (el("p", "notice", problem) for problem in shelf.problems)
    components.show(
        "shelf", el("h2", "title", "Models"), table, el("p", "hint", hint), problems, act=act
    )
    verb, name = st.session_state.pop("asked", ("", ""))
    if name in shelf.models:
        _ANSWERS[verb](shelf, shelf.models[name])


def _is_same_run(model: ModelFile, other: ModelFile) -> bool:
    return bool(model.card.run) and model.card.run == other.card.run


def _row(number: int, model: ModelFile, joined: bool) -> Html:
    verbs = ["Try", "Download"] if model.is_bundled else list(VERBS)
    if not model.is_bundled and not job.can_continue(model):
        verbs.remove("Continue")
    buttons = (button(verb, {verb: number}, aria_label=f"{verb} {model.name}") for verb in verbs)
    cells = (el("td", "", text) for text in listing(model))
    return el("tr", "joined" if joined else "", cells, el("td", "verbs", buttons))


def _try(shelf: Shelf, model: ModelFile) -> None:
    sentence.use_model(shelf, model.name)
    st.switch_page(st.session_state.pages["explore"])


def _continue(shelf: Shelf, model: ModelFile) -> None:
    _attempt(lambda: job.go_on([model, *shelf.mates(model)]))


@st.dialog("Rename a model")
def _rename(_: Shelf, model: ModelFile) -> None:
    with st.form("renaming", border=False):
        new = st.text_input("New name", model.name)
        if st.form_submit_button("Rename", type="primary"):
            _attempt(lambda: keeping.rename(model.name, new.strip()))


@st.dialog("Download a model")
def _download(_: Shelf, model: ModelFile) -> None:
    said = f"{model.path.name} is the whole model. nmtviz can load it by its path."
    components.show("dialog", el("p", "", said))
    st.download_button("Download", model.path.read_bytes, model.path.name, type="primary")


@st.dialog("Remove a model?")
def _remove(_: Shelf, model: ModelFile) -> None:
    components.show("dialog", el("p", "", el("b", "", model.name), " will be deleted for good."))
    with st.container(horizontal=True):
        if st.button("Remove it", type="primary"):
            _attempt(lambda: keeping.remove(model.name))
        if st.button("Keep it"):
            st.rerun()


def _attempt(change: Callable[[], None]) -> None:
    """A dialog runs apart from its page, so it checks the visitor and shows errors itself."""
    try:
        access.require_owner()
        change()
    except (UserError, OSError) as error:
        components.notice("shelf_error", str(error))
    else:
        st.rerun()


_ANSWERS = dict(zip(VERBS, (_try, _continue, _rename, _download, _remove), strict=True))
