"""The top of a page that works on a typed sentence: the examples, the box and the model."""

import streamlit as st

from nmtviz.figures import answer
from nmtviz.lesson.naming import listing
from nmtviz.lesson.scene import Action, menu, with_model
from nmtviz.store.shelf import ModelFile, Shelf
from nmtviz.ui import components, visit


def chosen_model(shelf: Shelf) -> ModelFile:
    if not shelf.models and (train := st.session_state.pages.get("train")):
        st.page_link(train, label="Train a model", icon=":material/model_training:")
    return shelf.chosen(visit.view().model)


def use_model(shelf: Shelf, name: str) -> None:
    visit.trail().go(with_model(visit.view(), shelf, name))


def examples(model: ModelFile) -> None:
    options = list(menu(model).items())

    def act(action: Action) -> None:
        if (number := action.get("example", -1)) in range(len(options)):
            visit.change(text=options[number][1])

    components.show("examples", answer.chips(options, visit.view().text), act=act)


def box(model: ModelFile) -> None:
    reads = model.card.languages[0]
    label = f"Type a sentence in {reads}" if reads.istitle() else f"Type the {reads}"
    components.text_box("sentence", label, visit.view().text, visit.adjusting("text"))


def model_picker(shelf: Shelf, model: ModelFile) -> None:
    def use() -> None:
        use_model(shelf, st.session_state.model_picker)

    st.session_state.model_picker = model.name
    rows = {name: " · ".join(filter(None, listing(each))) for name, each in shelf.models.items()}
    st.selectbox(
        "Model", rows, format_func=rows.__getitem__, key="model_picker", on_change=use, width=720
    )
