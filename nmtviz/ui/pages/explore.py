"""The explorer's controls. What they lead to is in `screens/tabs.py`."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures import answer
from nmtviz.figures.markup import el
from nmtviz.lesson import naming
from nmtviz.lesson.heads import LOOKS
from nmtviz.lesson.match import Match
from nmtviz.lesson.scene import Action, Scene
from nmtviz.lesson.view import COMPARISONS, MOST_RIVALS, QUESTIONS
from nmtviz.limits import MAX_BEAM, MAX_LENGTH_PENALTY
from nmtviz.screens import tabs
from nmtviz.store.shelf import ModelFile, Shelf
from nmtviz.ui import components, engine, sentence, shared, visit
from nmtviz.ui.models import contestant, visitors_shelf
from nmtviz.ui.pages import saving

CASES = {"example": "Our example", "typed": "Your sentence"}


def show() -> None:
    shelf, trail = visitors_shelf(), visit.trail()
    model = sentence.chosen_model(shelf)
    with st.container(horizontal=True, key="intro", vertical_alignment="center"):
        st.markdown("Watch a neural network translate, and see where it looks.", width="content")
        if st.button("Start the tour", type="primary", icon=":material/play_arrow:"):
            visit.change(step=0, beat=0)
            st.switch_page(st.session_state.pages["tour"])
    sentence.examples(model)
    with st.container(horizontal=True, key="toolbar"):
        sentence.box(model)
        sentence.language_switch(shelf, model)
        st.button("Undo", on_click=trail.undo, disabled=not trail.earlier, icon=":material/undo:")
        options = st.popover("Options", key="options", on_change="rerun")
        save = st.popover("Save", key="saving", on_change="rerun")
    if options.open:
        with options:
            sentence.model_picker(shelf, model)
            _pieces_switch(shelf)
            _device(model)

    asked = trail.view
    scene = Scene(asked, shelf, partial(contestant, shelf))
    trail.tidy(asked, scene.view)
    if not scene.translation.hypotheses:
        raise UserError("Type a sentence above, or pick an example.")
    typed = el("template", "typed", answer.source(scene.translation))  # to mark in the box
    problems = (el("p", "notice", problem) for problem in shelf.problems)
    above, panels = st.container(), st.tabs(scene.tabs, **visit.bound("tab"))

    def headline() -> None:
        with above:
            components.show("answer", tabs.headline(scene), typed, problems, act=_acting(scene))

    # The read-back is a second translation. The browser can draw the links while it is made.
    is_quick = scene.view.tab == "Alignment"
    if not is_quick:
        headline()
    with panels[scene.tabs.index(scene.view.tab)]:
        shown = _TABS[scene.view.tab](scene)
    if is_quick:
        headline()
    if save.open:
        with save:
            saving.offer(scene, shown)


def _pieces_switch(shelf: Shelf) -> None:
    def switch() -> None:
        view, pieces = visit.view(), st.session_state.pieces
        try:
            visit.trail().go(Scene(view, shelf, partial(contestant, shelf)).with_pieces(pieces))
        except UserError:  # the text is too long to have any edits
            visit.change(pieces=pieces)

    st.session_state.pieces = visit.view().pieces
    st.toggle("Show word pieces", key="pieces", on_change=switch)


def _device(model: ModelFile) -> None:
    device, why = shared.ENGINE.run(engine.device, model)
    where = f"{' → '.join(model.card.languages)}, on the {device}. {why}"
    components.show("device", el("p", "label", where.strip()))


def _acting(scene: Scene) -> Callable[[Action], None]:
    def act(action: Action) -> None:
        if visit.view() == scene.view:  # else the click was on a picture that is out of date
            visit.trail().go(scene.after(action))

    return act


def _drawn(scene: Scene) -> tabs.Screen:
    shown = tabs.screen(scene)
    components.show(scene.view.tab.lower().replace(" ", "_"), shown.main, act=_acting(scene))
    return shown


def _search(scene: Scene) -> tabs.Screen:
    with st.container(key="search_tab"):
        with st.container(horizontal=True, gap="medium"):
            st.slider("Guesses kept (beam width)", 1, MAX_BEAM, **visit.bound("beam", gradual=True))
            penalty = visit.bound("penalty", gradual=True)
            st.slider("Favour long (length penalty)", 0.0, MAX_LENGTH_PENALTY, step=0.1, **penalty)
        shown = _drawn(scene)
        components.show("search_matrix", shown.side)
    return shown


def _compare(scene: Scene) -> tabs.Screen:
    match, comparison = Match(scene), scene.view.compare
    with st.container(horizontal=True, key="comparing", vertical_alignment="center", gap="medium"):
        visit.switch("View", COMPARISONS, "compare")
        if len(match.candidates) > 2 or len(match.picked) < len(match.candidates):
            _rivals(match)
        if match.has_example and comparison != "By sentence length":
            visit.switch("Sentence", CASES, "case", "typed" if match.is_typed else "example")
        if comparison == "Grow a sentence" and len(match.stages) > 1:
            stage = visit.bound("stage", match.stage, gradual=True)
            with st.container(
                horizontal=True, vertical_alignment="center", wrap=False, key="stage"
            ):
                st.markdown("Length", width="content")
                st.slider("Length", 1, len(match.stages), label_visibility="collapsed", **stage)
    return _drawn(scene)


def _rivals(match: Match) -> None:
    def toggle(name: str) -> None:
        visit.change(rivals=tuple(sorted({*picked} ^ {name})))

    picked = [model.name for model in match.picked]
    menu = st.popover("Models", key="rivals", on_change="rerun")
    for model in match.candidates if menu.open else ():
        key, is_on = f"rival_{model.name}", model.name in picked
        st.session_state[key] = is_on
        kind = naming.architecture(model.config, in_detail=not model.is_bundled)
        is_stuck = len(picked) == (1 if is_on else MOST_RIVALS)
        label = components.as_text(f"{model.name} · {kind}")
        menu.checkbox(label, key=key, on_change=toggle, args=[model.name], disabled=is_stuck)


def _heads(scene: Scene) -> tabs.Screen:
    if scene.model.config.is_transformer:
        visit.switch("Who looks at what", LOOKS, "looks")
    return _drawn(scene)


def _what_if(scene: Scene) -> tabs.Screen:
    visit.switch("What if", QUESTIONS, "ask")
    if scene.view.ask == "Your own translation":
        text = tabs.own_translation(scene)
        components.text_box("own", "Your own translation", text, visit.adjusting("translation"))
    return _drawn(scene)


_TABS = {
    "Alignment": _drawn,
    "Search": _search,
    "Compare": _compare,
    "What if": _what_if,
    "Heads": _heads,
    "Languages": _drawn,
}
