"""How it works: the network's own numbers, on the visitor's sentence."""

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures import network, stack
from nmtviz.figures.markup import el
from nmtviz.lesson import naming
from nmtviz.results import Layers
from nmtviz.ui import components, sentence, visit
from nmtviz.ui.models import contestant, visitors_shelf


def show() -> None:
    shelf, chosen = visitors_shelf(), visit.view()
    model = sentence.chosen_model(shelf)
    sentence.examples(model)
    with st.container(horizontal=True, key="toolbar", vertical_alignment="center"):
        sentence.box(model)
        line_up = {each.name: each for each in shelf.line_up(model)}
        labels = dict(
            zip(line_up, naming.labels([m.config for m in line_up.values()]), strict=True)
        )
        model = line_up.get(chosen.design, model)
        if len(line_up) > 1:
            st.segmented_control(
                "Design",
                line_up,
                format_func=labels.__getitem__,
                required=True,
                label_visibility="collapsed",
                **visit.bound("design", model.name),
            )
        with_equations = st.toggle("Equations", **visit.bound("equations"))
    if not chosen.text.strip():
        raise UserError("Type a sentence above, or pick an example.")
    inside = contestant(shelf, model).internals(chosen.text, chosen.beam)
    card = model.card
    credits = " ".join(f"{entry['credit'].rstrip('.')}." for entry in card.data if entry["credit"])
    if card.licence:
        credits += f" The weights are under {card.licence}."
    year = 2017 if model.config.is_transformer else 2015
    facts = el(
        "details",
        "",
        el("summary", "", f"How {model.name} differs from the {year} paper's model"),
        el("ul", "facts", (el("li", "", departure) for departure in card.departures)),
        el("p", "hint", f"It practised on {card.tokens:,} word pieces. {credits}"),
    )
    key = "Each square is a real list of numbers, a dot each: white above zero, black below."
    if isinstance(inside, Layers):
        view = stack.view(inside, model.config, with_equations)
    else:
        view = network.view(inside, model.config, with_equations)
    components.show("network", view, el("p", "hint", key), facts)
