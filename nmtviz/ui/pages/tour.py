"""The guided tour, and its presenter mode."""

import streamlit as st

from nmtviz import limits
from nmtviz.errors import UserError
from nmtviz.figures import slides
from nmtviz.figures.compare import Attempt
from nmtviz.files import DEFAULT_MODEL
from nmtviz.ui import components, settings
from nmtviz.ui.models import Model, Shelf
from nmtviz.ui.pages.compare_tab import attempt
from nmtviz.words import split


def show() -> None:
    chosen, last = settings.current(), len(slides.STEPS) - 1
    chosen.step = min(chosen.step, last)
    step = slides.STEPS[chosen.step]
    own = chosen.own if split(chosen.own) else ""
    try:
        components.show("slide", slides.view(step, _stage(chosen.presenter), own))
    except UserError as error:
        components.notice("slide", str(error))

    def move(by: int) -> None:
        chosen.step = max(0, min(last, chosen.step + by))

    def present(on: bool) -> None:
        chosen.presenter = on

    with st.container(horizontal=True, key="tour_bar", vertical_alignment="center"):
        st.button("Back", "tour_back", on_click=move, args=(-1,), disabled=chosen.step == 0)
        forward = "Reveal" if step.asks else "Next"
        st.button(
            forward,
            "tour_next",
            on_click=move,
            args=(1,),
            type="primary",
            disabled=chosen.step == last,
        )
        st.text(f"{chosen.step + 1} of {last + 1}")
        with st.container():
            if step.example:
                label = "Or try your own sentence"
                components.text_box(
                    "tour_own", label, chosen.own, lambda t: setattr(chosen, "own", t)
                )
        if chosen.presenter:
            st.button("Exit", "tour_leave", on_click=present, args=(False,), type="tertiary")
        else:
            st.button("Present", "tour_present", on_click=present, args=(True,))


def _stage(presenter: bool) -> slides.Stage:
    shelf = Shelf()
    model = shelf.models.get(DEFAULT_MODEL)
    rival = model and shelf.rival(model)
    if not (model and rival and shelf.reader(model)):
        raise UserError(f"The tour needs the three bundled models. {' '.join(shelf.problems)}")

    def run(which: Model, text: str, beam: int = limits.DEFAULT_BEAM) -> Attempt:
        translation = which.ask("translate", text, beam)
        guess = translation.hypotheses[0]
        read = shelf.read_back(which, [guess.text])
        if not read:
            raise UserError("That is too long to read back. Try a shorter sentence.")
        return attempt(which, translation, guess, read[0])

    return slides.Stage(
        lambda *arguments: run(model, *arguments),
        lambda text: run(rival, text),
        model.card.history,
        presenter,
    )
