"""Files to take away: the matrix as CSV, and one HTML page that needs nothing else."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from nmtviz.figures import alignment, answer, guesses, tree
from nmtviz.figures.markup import Html, el, join
from nmtviz.lesson import findings
from nmtviz.results import Hypothesis, Translation

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")


@cache
def script() -> str:
    """What makes the pictures react."""
    return "".join(
        asset(f"{name}.js") for name in ("figures", "reasons", "touch", "saving", "slides")
    )


@cache
def plotly_script() -> str:
    """plotly.js, as the installed plotly package ships it."""
    from plotly.offline import get_plotlyjs

    plotly: str = get_plotlyjs()
    return plotly


def matrix_csv(translation: Translation, guess: Hypothesis) -> bytes:
    """A spreadsheet takes the label =1+1 for a formula and 1E1 for a number, unless ' is first."""
    import pandas

    def as_text(words: list[str]) -> list[str]:
        return [
            f"'{word}" if word.startswith(_FORMULA_STARTS) or word[0].isdigit() else word
            for word in words
        ]

    frame = pandas.DataFrame(
        guess.alignment, as_text(guess.words), as_text(translation.source_words)
    )
    frame.index.name = findings.edits(translation)  # in the corner
    return frame.round(6).to_csv(quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig", "replace")


def document(translation: Translation, screens: Sequence[Any], shown: int = 0) -> str:
    """A page that opens on one of `screens`. With one for each guess, a click chooses."""
    edits = findings.edits(translation)
    body = join(
        el("p", "source headline typed", answer.source(translation)),
        edits and el("p", "notice", edits),
        (el("template", "", screen, data_guess=rank) for rank, screen in enumerate(screens)),
    )
    start = f"{script()}\nstandalone(document.querySelector('main'), {shown});"
    return (
        '<!doctype html><html lang="en" class="standalone"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="icon" href="data:,">'
    ) + join(
        el("title", "", translation.source or "nmtviz"),
        el("style", "", Html(asset("figures.css"))),
        el("body", "nv", body, el("main")),
        "data-plot=" in body and el("script", "", Html(plotly_script())),
        el("script", "", Html(start), type="module"),
    )


def page(translation: Translation) -> str:
    """The alignment and the search, for the CLI and notebooks."""

    def screen(rank: int, guess: Hypothesis) -> Html:
        searched = bool(translation.tree) and [
            el("h2", "", "The guesses it kept"),
            guesses.ranked(translation, rank),
            tree.view(translation.tree, rank, findings.edits(translation)),
        ]
        pictures = guess.alignment and alignment.view(translation, guess)
        return join(answer.view(translation, guess, None), pictures, searched)

    return document(translation, [screen(*each) for each in enumerate(translation.hypotheses)])


def frame(translation: Translation) -> str:
    """The same page in a frame of its own, for a notebook."""
    style = "width:100%;height:620px;border:0"
    sandbox = "allow-scripts allow-downloads"
    return el(
        "iframe", "", srcdoc=page(translation), style=style, sandbox=sandbox, title="Attention"
    )
