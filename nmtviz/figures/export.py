"""Files to take away: the matrix as CSV, and one HTML page that needs nothing else."""

import csv
from functools import cache
from pathlib import Path

from nmtviz.figures import alignment, guesses, tree
from nmtviz.figures.markup import Html, el, join
from nmtviz.lesson import findings
from nmtviz.results import Hypothesis, Translation

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")


@cache
def plotly_script() -> str:
    """plotly.js, as the installed plotly package ships it."""
    from plotly.offline import get_plotlyjs

    script: str = get_plotlyjs()
    return script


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
    return frame.round(6).to_csv(quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig", "replace")


def page(translation: Translation, chosen: int = 0) -> str:
    body = [el("p", "source headline", translation.source)]
    if translation.hypotheses:
        guess = translation.hypotheses[chosen]
        body.append(el("p", "target headline", guess.text))
        body += [el("p", "notice", note) for note in translation.notes]
        body += [el("p", "notice", said) for said in findings.unknowns(translation, guess)]
        for rank, other in enumerate(translation.hypotheses):
            searched = bool(translation.tree) and [
                el("h2", "", "The guesses it kept"),
                guesses.ranked(translation, rank),
                tree.view(translation.tree, rank),
            ]
            pictures = other.alignment and alignment.view(translation, other)
            body.append(el("template", "", pictures, searched, data_guess=rank))
    script = f"{asset('figures.js')}\nstandalone(document.querySelector('main'), {chosen});"
    return (
        '<!doctype html><html lang="en" class="standalone"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="icon" href="data:,">'
    ) + join(
        el("title", "", translation.source or "nmtviz"),
        el("style", "", Html(asset("figures.css"))),
        el("body", "nv", body, el("main")),
        el("script", "", Html(plotly_script())),
        el("script", "", Html(script), type="module"),
    )


def frame(translation: Translation) -> str:
    """The same page in a frame of its own, for a notebook."""
    style = "width:100%;height:620px;border:0"
    sandbox = "allow-scripts allow-downloads"
    return el(
        "iframe", "", srcdoc=page(translation), style=style, sandbox=sandbox, title="Attention"
    )
