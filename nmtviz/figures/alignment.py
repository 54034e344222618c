"""The alignment view: word links and the matrix, with one picked word lit in both."""

from typing import Any

import numpy as np

from nmtviz.figures import links, plots
from nmtviz.figures.markup import Html, el, picture
from nmtviz.lesson import findings
from nmtviz.results import Hypothesis, Matrix, Translation

SHORT = 19  # up to this many words, two pictures fit side by side
BESIDE_THE_MATRIX = 900  # the width left for the links there


def is_long(translation: Translation, guess: Hypothesis) -> bool:
    return max(len(translation.source_words), len(guess.words)) > SHORT


def pickable(classes: str, translation: Translation, guess: Hypothesis, *children: Any) -> Html:
    """Inside this, hover, tap and the arrow keys pick a word."""
    first = findings.highlight(translation, guess)
    return picking(classes, guess.alignment or [], first, *children)


def picking(classes: str, matrix: Matrix, first: int, *children: Any) -> Html:
    """The same for any matrix. Until a word is picked, the row `first` is lit."""
    weights = np.array(matrix)
    lit = [
        [[int(j), round(row[j], 2)] for j in np.flatnonzero(row >= links.FAINTEST)]
        for row in weights
    ]
    return el(
        "div",
        f"pick {classes}",
        *children,
        data_weights=lit,
        data_first=first,
        tabindex=0,
        role="group",
        aria_label="Attention. The arrow keys move from word to word.",
    )


def captions(translation: Translation, guess: Hypothesis) -> Html:
    each = (
        el("span", "", findings.caption(translation, guess, row), data_caption=row, hidden="")
        for row in range(len(guess.words))
    )
    about = (
        el("span", "", findings.source_caption(translation, guess, j), data_about=j, hidden="")
        for j in range(len(translation.source_words))
    )
    play = el("button", "play", "Play", title="Write the translation word by word")
    return el("div", "caption", play, el("p", "", each, about, aria_live="polite"))


def matrix(
    translation: Translation,
    guess: Hypothesis,
    height: int = 385,
    title: str = "Attention as a grid: a row for each word written.",
) -> Html:
    plot = plots.heatmap(translation.source_words, guess.words, [guess.alignment or []], height)
    spoken = links.attention_table(translation, guess)
    return picture("matrix", title, plot, spoken, findings.edits(translation))


def view(translation: Translation, guess: Hypothesis) -> Html:
    long = is_long(translation, guess)
    remarks = (
        el("li", "", el("span", "", heading), " ", examples)
        for heading, examples in findings.remarks(translation, guess)
    )
    title = [links.TITLE, " Point at a word, or tap it."]
    width, height = (links.FULL_WIDTH, 290) if long else (BESIDE_THE_MATRIX, 230)
    words = el(
        "div",
        "words",
        captions(translation, guess),
        links.links(translation, guess, width, height, title=title),
        el("ul", "remarks", remarks),
    )
    layout = "alignment" if long else "alignment beside"
    return pickable(layout, translation, guess, words, matrix(translation, guess))
