"""The guided tour, and its presenter mode."""

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures import slides
from nmtviz.lesson.tour import STEPS, Stage
from nmtviz.model.config import Generation
from nmtviz.store.files import DEFAULT_MODEL
from nmtviz.store.shelf import Shelf
from nmtviz.text.words import split
from nmtviz.ui import components, visit
from nmtviz.ui.models import contestant


def show() -> None:
    chosen, last = visit.view(), len(STEPS) - 1
    number = min(chosen.step, last)
    step = STEPS[number]
    own = chosen.own if split(chosen.own) else ""
    try:
        components.show("slide", slides.view(step, step.slide(stage(), own), chosen.presenter))
    except UserError as error:
        components.notice("slide", str(error))

    def move(by: int) -> None:
        visit.change(step=max(0, min(last, min(visit.view().step, last) + by)))

    def present(on: bool) -> None:
        visit.change(presenter=on)

    with st.container(horizontal=True, key="tour_bar", vertical_alignment="center"):
        st.button("Back", "tour_back", on_click=move, args=(-1,), disabled=number == 0)
        forward = "Reveal" if step.asks else "Next"
        st.button(
            forward,
            "tour_next",
            on_click=move,
            args=(1,),
            type="primary",
            disabled=number == last,
        )
        st.text(f"{number + 1} of {last + 1}")
        with st.container():
            if step.example:
                label = "Or try your own sentence"
                components.text_box("tour_own", label, chosen.own, visit.adjusting("own"))
        if chosen.presenter:
            st.button("Exit", "tour_leave", on_click=present, args=(False,), type="tertiary")
        else:
            st.button("Present", "tour_present", on_click=present, args=(True,))


def stage() -> Stage:
    shelf = Shelf(with_users=False)
    model = shelf.models.get(DEFAULT_MODEL)
    other = model and shelf.counterpart(model, Generation.FIXED_VECTOR)
    if not (model and other and shelf.reverse(model.card)):
        raise UserError(f"The tour needs the three bundled models. {' '.join(shelf.problems)}")
    return Stage(contestant(shelf, model), contestant(shelf, other))
