"""The top of a page that works on a typed sentence: the box, the examples and the model."""

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.lesson import examples
from nmtviz.store.shelf import ModelFile, Shelf
from nmtviz.ui import components, settings


def chosen_model(shelf: Shelf) -> ModelFile:
    """The model in the settings, else the first on the shelf."""
    if not shelf.models:
        if train := st.session_state.pages.get("train"):
            st.page_link(train, label="Train a model", icon=":material/model_training:")
        why = " ".join(shelf.problems) or "There is no model file in checkpoints/."
        raise UserError(f"No model could be loaded. {why}")
    chosen = settings.current()
    if chosen.model not in shelf.models:
        chosen.model = next(iter(shelf.models))
    return shelf.models[chosen.model]


def menu(model: ModelFile) -> dict[str, str]:
    if model.card.languages == ["English", "French"]:
        return examples.MENU
    return {text: text for text in model.card.examples}


def use_model(shelf: Shelf, name: str) -> None:
    """A model that reads another kind of text starts on one of its own examples."""
    chosen, new = settings.current(), shelf.models[name]
    old = shelf.models.get(chosen.model)
    if not old or (old.card.languages[0], old.card.data) != (new.card.languages[0], new.card.data):
        chosen.text = next(iter(menu(new).values()), "")
    chosen.model = name


def box(model: ModelFile) -> None:
    chosen, reads = settings.current(), model.card.languages[0]
    label = f"Type a sentence in {reads}" if reads.istitle() else f"Type the {reads}"
    components.text_box("sentence", label, chosen.text, lambda text: setattr(chosen, "text", text))


def examples_menu(model: ModelFile) -> None:
    options = menu(model)

    def use() -> None:
        chosen = settings.current()
        chosen.text = options.get(st.session_state.example, chosen.text)
        st.session_state.example = None

    st.selectbox(
        "Examples",
        options,
        index=None,
        key="example",
        on_change=use,
        placeholder="Examples",
        label_visibility="collapsed",
        width=150,
    )


def model_picker(shelf: Shelf) -> None:
    st.session_state.model_picker = settings.current().model
    st.selectbox(
        "Model",
        shelf.models,
        key="model_picker",
        on_change=lambda: use_model(shelf, st.session_state.model_picker),
    )
