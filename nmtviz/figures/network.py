"""The network at work on one sentence: what its readers make, and one decoder step at a time."""

from collections.abc import Sequence
from typing import Any

from nmtviz.figures import vectors
from nmtviz.figures.markup import Html, bars, el, join, stepper, table, target_word
from nmtviz.lesson.wording import percent
from nmtviz.model.config import ModelConfig
from nmtviz.results import Hypothesis, Internals, Translation


def equations(config: ModelConfig) -> dict[str, str]:
    query = "sᵢ" if config.query == "new" else "sᵢ₋₁"
    fed = {
        "attention": ", cᵢ₋₁" if config.query == "new" else ", cᵢ",
        "fixed": ", c",
        "initial": "",
    }
    summaries = {"transform": "tanh(V h_last)", "last": "h_last", "all": "tanh(V mean(h))"}
    seen = ["sᵢ", "yᵢ₋₁"] if config.feed == "recurrence" else ["sᵢ"]
    if config.context_feeds_output:
        seen.append("cᵢ" if config.attends else "c")
    if config.has_shortcut:
        seen.append("Σⱼ αᵢⱼ xⱼ" if config.attends else "mean(x)")
    norm = "norm({})" if config.norm else "{}"
    additive = f"vᵀ tanh({norm.format(f'W {query}')} + {norm.format('U hⱼ')})"
    bilinear = f"{norm.format(query)}ᵀ {norm.format('W hⱼ')}"
    return {
        "forward": "fⱼ = f(fⱼ₋₁, xⱼ)",
        "backward": "bⱼ = f(bⱼ₊₁, xⱼ),  hⱼ = [fⱼ ; bⱼ]",
        "summary": f"c = {summaries[config.summary]}",
        "scores": "eᵢⱼ = " + (additive if config.score == "additive" else bilinear),
        "weights": "αᵢⱼ = exp(eᵢⱼ) / Σₖ exp(eᵢₖ)",
        "context": "cᵢ = Σⱼ αᵢⱼ hⱼ" if config.attends else "cᵢ = c",
        "state": f"sᵢ = f(sᵢ₋₁, yᵢ₋₁{fed[config.context] if config.context_feeds_state else ''})",
        "output": f"p(yᵢ) = softmax(g({', '.join(seen)}))",
    }


def view(inside: Internals, config: ModelConfig, with_equations: bool) -> Html:
    translation = inside.translation
    guess, formulas = translation.hypotheses[0], equations(config)

    def told(key: str, name: str, sentence: str) -> Html:
        formula = with_equations and el("code", "", formulas[key])
        return el("div", "told", el("b", "", name), " ", sentence, formula)

    def row(key: str, name: str, sentence: str, cells: Any) -> Html:
        return join(told(key, name, sentence), (el("div", f"cell {key}", cell) for cell in cells))

    rows = [
        el("div", "told", el("b", "", "The sentence,"), " in the pieces that the model reads."),
        (el("div", "cell source", word) for word in translation.source_words),
        row(
            "forward",
            "Forward reader.",
            "Notes on everything so far.",
            map(vectors.dots, inside.forward),
        ),
    ]
    if inside.backward:
        notes = map(vectors.dots, inside.backward)
        rows.append(row("backward", "Backward reader.", "Notes on all that follows.", notes))
    if inside.scores and guess.alignment:
        gaps = [[f"{e - max(step):z.1f}" for e in step] for step in inside.scores]
        scores = (
            el("span", "", data_frames={"textContent": list(column)})
            for column in zip(*gaps, strict=True)
        )
        rows.append(
            row("scores", "Scores.", "How far each is behind the piece that fits best.", scores)
        )
        rows.append(
            row("weights", "Attention.", "Each point behind divides a share by 2.7.", shares(guess))
        )
        context = [
            told("context", "The blend.", "All the notes, mixed in those shares."),
            vectors.changing(inside.contexts),
        ]
    else:
        made_of = "all the notes" if config.summary == "all" else "each reader's last notes"
        average = " and the average piece" if config.has_shortcut else ""
        sentence = f"Made once, from {made_of}{average}."
        rows.append(told("summary", "One vector.", sentence))
        rows.append(el("div", "cell squeeze", vectors.dots(inside.summary)))
        use = (
            "The same at every step." if config.context == "fixed" else "It only starts the writer."
        )
        context = [
            told("context" if config.context == "fixed" else "summary", "That vector.", use),
            vectors.dots(inside.summary),
        ]

    state = told("state", "The writer.", "Its memory of what it has written.")
    output = told("output", "The next piece.", "A chance for each, from those two lists.")
    cards = [
        el("section", "card", context),
        el("section", "card", state, vectors.changing(inside.states)),
        next_piece(output, guess),
    ]
    return steps(translation, rows, cards)


def shares(guess: Hypothesis) -> list[Html]:
    """For each source piece, its weight at each step, as a bar and a number."""
    return [
        join(
            el("i", "", data_frames={"--w": [round(weight, 3) for weight in column]}),
            el("span", "", data_frames={"textContent": list(map(percent, column))}),
        )
        for column in zip(*guess.alignment or (), strict=True)
    ]


def next_piece(told: Html, guess: Hypothesis) -> Html:
    choices = (
        el(
            "div",
            "",
            bars((target_word(a.text), a.probability, None) for a in options[:4]),
            data_only=step,
        )
        for step, options in enumerate(guess.alternatives)
    )
    return el("section", "card wide", told, choices)


def steps(translation: Translation, rows: Any, cards: Sequence[Html]) -> Html:
    """`rows` have a cell for each source piece, and `cards` are about the piece being written."""
    guess = translation.hypotheses[0]
    captions = [
        [el("span", "target", guess.text[:start]), el("mark", "", target_word(word))]
        for (start, _), word in zip(guess.spans, guess.words, strict=True)
    ]
    columns = f"--columns:{len(translation.source_words)}"
    readers = el("div", "scroll", el("div", "readers", rows, style=columns), aria_hidden="true")
    chances = zip(guess.words, map(percent, guess.probabilities), strict=True)
    spoken = el("div", "spoken", table("Each step", ["Piece written", "Its chance"], chances))
    start, writer = min(2, len(captions) - 1), el("div", "writer", cards)
    return stepper("network", "Decoder step", captions, start, readers, writer, spoken)
