"""The explorer: type a sentence, and see its alignment, its search, and what if."""

import streamlit as st

from nmtviz.figures import alignment, compare, export, guesses
from nmtviz.figures.markup import el
from nmtviz.lesson import findings
from nmtviz.limits import MAX_BEAM, MAX_LENGTH_PENALTY
from nmtviz.ui import components, sentence, settings, shared
from nmtviz.ui.models import visitors_shelf
from nmtviz.ui.pages import compare_tab, what_if_tab
from nmtviz.ui.scene import Scene

LONG_ANSWER = 90  # characters, from which the translation is set smaller


def show() -> None:
    shelf = visitors_shelf()
    model = sentence.chosen_model(shelf)
    with st.container(horizontal=True, key="toolbar"):
        sentence.box(model)
        sentence.examples_menu(model)
        with st.popover("Options"):
            sentence.model_picker(shelf)
            st.toggle("Show word pieces", **settings.bound("pieces"))
        saving = st.popover("Save", key="saving", on_change="rerun")
    scene = Scene(shelf, model)
    if not scene.translation.hypotheses:
        components.notice("error", "Type a sentence above, or pick an example.")
        return
    _answer(scene)
    if saving.open:
        with saving:
            _downloads(scene)
    views = (_alignment, _search, compare_tab.show, what_if_tab.show)
    for tab, view in zip(st.tabs(settings.TABS, **settings.bound("tab")), views, strict=True):
        if tab.open:
            with tab:
                view(scene)


def _answer(scene: Scene) -> None:
    from nmtviz.runtime.devices import label

    guess, choices = scene.guess, scene.choices
    device = label(shared.translator(scene.model).device)
    about = f"{' → '.join(scene.translation.languages)}, on the {device}"
    notes = [el("p", "notice", note) for note in scene.translation.notes + scene.shelf.problems]
    if unknown := findings.unknowns(scene.translation, guess):
        notes.append(el("p", "notice unknown", ([said, " "] for said in unknown)))
    if choices.changes:
        undo = el("button", "", "Undo", data_send={"undo": 1})
        notes.append(el("p", "notice", choices.changes[-1].description, " ", undo))
    if choices.rank:
        back = el("button", "", "Back to the best", data_send={"choose": 0})
        notes.append(el("p", "notice", f"This is guess {choices.rank + 1}. ", back))
    size = "long" if len(guess.text) > LONG_ANSWER else ""
    answer = el("p", f"target headline {size}", guess.text, aria_live="polite")
    components.show(
        "answer", el("div", "answer", answer, el("p", "label", about)), notes, act=scene.act
    )


def _alignment(scene: Scene) -> None:
    if scene.model.config.attends:
        components.show("alignment", alignment.view(scene.translation, scene.guess))
        return
    attempt = scene.contestant.attempt(scene.translation, scene.guess)
    verdict = el("p", "verdict", "This model has no attention, so it has no alignment.")
    components.show("alignment", verdict, compare.drawing(attempt))


def _search(scene: Scene) -> None:
    translation = scene.translation
    greedy = scene.search(beam=1).hypotheses[0]
    read_backs = scene.read_back([guess.text for guess in translation.hypotheses])
    guess, rank = scene.guess, scene.choices.rank
    wide = alignment.is_long(translation, translation.hypotheses[0])
    main, side = (st.container(), st.container()) if wide else st.columns([5, 3], gap="medium")
    with main:
        components.show(
            "search", guesses.view(translation, rank, greedy, read_backs), act=scene.act
        )
    with side:
        with st.container(horizontal=True, gap="medium"):
            st.slider("Guesses kept (beam width)", 1, MAX_BEAM, **settings.bound("beam"))
            label = "Favour long (length penalty)"
            st.slider(label, 0.0, MAX_LENGTH_PENALTY, step=0.1, **settings.bound("penalty"))
        if guess.alignment:
            title = f"Where guess {rank + 1} looked."
            components.show("search_matrix", alignment.matrix(translation, guess, 370, title))


def _downloads(scene: Scene) -> None:
    translation, guess, rank = scene.translation, scene.guess, scene.choices.rank
    files = [
        (
            "A page that works offline (HTML)",
            "attention.html",
            lambda: export.page(translation, rank),
        ),
        ("Everything the search did (JSON)", "trace.json", translation.to_json),
    ]
    for name, file_name, make in files:
        st.download_button(name, make, file_name, on_click="ignore", width="stretch")
    if guess.alignment:
        st.download_button(
            "The matrix (CSV)",
            lambda: export.matrix_csv(translation, guess),
            "matrix.csv",
            on_click="ignore",
            width="stretch",
        )
    st.caption(
        "Each picture has its own SVG and PNG buttons. This page's address reopens this view."
    )
