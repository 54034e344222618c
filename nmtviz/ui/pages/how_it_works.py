"""How it works: the network's own numbers, on the visitor's sentence."""

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures import network
from nmtviz.figures.markup import el
from nmtviz.ui import components, sentence, settings
from nmtviz.ui.models import Shelf


def show() -> None:
    shelf, chosen = Shelf(), settings.current()
    model = sentence.chosen_model(shelf)
    with st.container(horizontal=True, key="toolbar", vertical_alignment="center"):
        sentence.box(model)
        sentence.examples_menu(model)
        if rival := shelf.rival(model):
            label = "With attention" if rival.config.attends else "Without attention"
            model = rival if st.toggle(label) else model
        with_equations = st.toggle("Equations")
    if not chosen.text.strip():
        raise UserError("Type a sentence above, or pick an example.")
    inside = model.ask("internals", chosen.text, chosen.beam)
    card = model.card
    credits = " ".join(f"{entry['credit'].rstrip('.')}." for entry in card.data if entry["credit"])
    facts = el(
        "details",
        "",
        el("summary", "", f"How {model.name} differs from the 2015 paper's model"),
        el("ul", "facts", (el("li", "", departure) for departure in card.departures)),
        el("p", "hint", f"It practised on {card.tokens:,} word pieces. {credits}"),
    )
    key = "Each square is a real list of numbers, a dot each: blue above zero, orange below."
    view = network.view(inside, model.config, with_equations)
    components.show("network", view, el("p", "hint", key), facts)
