"""The alignment view: word links and the matrix, with one picked word lit in both."""

from typing import Any

import numpy as np

from nmtviz.figures import links, plots
from nmtviz.figures.markup import Html, el, flowing, picture
from nmtviz.lesson import findings
from nmtviz.results import Hypothesis, Translation
from nmtviz.text.words import Span

SHORT = 19  # up to this many words, two pictures fit side by side


def is_long(translation: Translation, guess: Hypothesis) -> bool:
    return max(len(translation.source_words), len(guess.words)) > SHORT


def pickable(classes: str, translation: Translation, guess: Hypothesis, *children: Any) -> Html:
    """Inside this, hover, tap and the arrow keys pick a word."""
    weights = np.array(guess.alignment)
    lit = [
        [[int(j), round(row[j], 2)] for j in np.flatnonzero(row >= links.FAINTEST)]
        for row in weights
    ]
    return el(
        "div",
        f"pick {classes}",
        *children,
        data_weights=lit,
        data_first=findings.highlight(translation, guess),
        tabindex=0,
        role="group",
        aria_label="Attention. The arrow keys move from word to word.",
    )


def captions(translation: Translation, guess: Hypothesis) -> Html:
    each = (
        el("span", "", findings.caption(translation, guess, row), data_caption=row, hidden="")
        for row in range(len(guess.words))
    )
    play = el("button", "play", "Play", title="Write the translation word by word")
    return el("div", "caption", play, el("p", "", each, aria_live="polite"))


def matrix(
    translation: Translation,
    guess: Hypothesis,
    height: int = 400,
    title: str = "Attention as a grid: a row for each word written.",
) -> Html:
    plot = plots.heatmap(translation.source_words, guess.words, [guess.alignment or []], height)
    return picture("matrix", title, plot, links.attention_table(translation, guess))


def passage(translation: Translation, guess: Hypothesis) -> Html:
    """Both texts as wrapping paragraphs, where a long sentence can be seen whole."""

    def paragraph(side: str, text: str, spans: list[Span], words: list[str]) -> Html:
        marked = [el("span", "word", w, **{f"data_{side[0]}": i}) for i, w in enumerate(words)]
        return el("p", side, flowing(text, spans, marked))

    given = paragraph(
        "source", translation.source, translation.source_spans, translation.source_words
    )
    return el(
        "div", "passage twin", given, paragraph("target", guess.text, guess.spans, guess.words)
    )


def view(translation: Translation, guess: Hypothesis) -> Html:
    long = is_long(translation, guess)
    remarks = (
        el("li", "", el("span", "", heading), " ", examples)
        for heading, examples in findings.remarks(translation, guess)
    )
    words = el(
        "div",
        "words",
        captions(translation, guess),
        long and passage(translation, guess),
        links.links(translation, guess, 110 if long else 165),
        el("ul", "remarks", remarks),
        el("p", "hint", "Point at a word, tap it, or use the arrow keys."),
    )
    layout = "alignment" if long else "alignment beside"
    return pickable(layout, translation, guess, words, matrix(translation, guess))
