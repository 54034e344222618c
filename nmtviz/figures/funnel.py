"""A model without attention: every word goes into one vector, and the translation comes out."""

import math
from collections.abc import Sequence

from nmtviz.figures import layout, vectors
from nmtviz.figures.layout import LINE, Box, Layout
from nmtviz.figures.links import FULL_WIDTH
from nmtviz.figures.markup import FIXED_VECTOR, Html, el, join, picture, svg, table
from nmtviz.lesson import findings
from nmtviz.lesson.comparison import Attempt

PHONE_WIDTH = 390
GAP, SQUARE = 200, 80


def funnel(attempt: Attempt, width: float = FULL_WIDTH) -> Html:
    written = attempt.guess.words[:-1] or attempt.guess.words
    sides = attempt.translation.source_words[:-1], written
    size = f"One list of {len(attempt.summary)} numbers, a dot each"
    if attempt.start_only:
        title = f"{size}. It only starts the writing."
        origins = ["the list"] + ["the words before it"] * (len(written) - 1)
    else:
        title = f"{size}, the same for every word."
        origins = ["the same list"] * len(written)
    body = join(
        _drawing(attempt, sides, width, "across"), _drawing(attempt, sides, PHONE_WIDTH, "down")
    )
    spoken = table(title, ["Word written", "Written from"], zip(written, origins, strict=True))
    edits = findings.edits(attempt.translation)
    return picture("vector", title, el("div", "funnel", body), spoken, edits)


def _drawing(attempt: Attempt, sides: layout.Sides, width: float, kind: str) -> Html:
    source_lines, target_lines = (_wrapped(side, width) for side in sides)
    widest = max(sum(map(layout.width_of, line)) for line in source_lines + target_lines)
    width = max(widest, min(width, layout.NARROWEST))
    top = LINE * len(source_lines)
    bottom, middle, centre = top + GAP, top + GAP / 2, width / 2
    sources = _boxes(source_lines, width, 0, top)
    targets = _boxes(target_lines, width, bottom, bottom)
    places = Layout(sources, targets, width, bottom + LINE * len(target_lines), True)
    fed = targets[:1] if attempt.start_only else targets

    def curves(boxes: list[Box], side: str, y: float) -> Html:
        """The lines of a text that wraps all start from the edge of its block."""
        style = {"stroke": FIXED_VECTOR, "stroke_width": 1.5, "stroke_opacity": 0.6}
        return join(
            el("path", side, d=places.path(box.anchor, (centre, y)), fill="none", **style)
            for box in boxes
        )

    return svg(
        kind,
        width,
        places.height,
        curves(sources, "in", middle - SQUARE / 2),
        curves(fed, "out", middle + SQUARE / 2),
        (box.drawn("source", data_s=j) for j, box in enumerate(sources)),
        (box.drawn("target", data_t=i) for i, box in enumerate(targets)),
        vectors.tile(attempt.summary, centre - SQUARE / 2, middle - SQUARE / 2, SQUARE),
    )


def _wrapped(words: Sequence[str], width: float) -> list[list[str]]:
    """Lines of about equal length."""
    total = sum(map(layout.width_of, words))
    count = math.ceil(total / width)
    lines: list[list[str]] = [[] for _ in range(count)]
    used = 0.0
    for word in words:
        own = layout.width_of(word)
        lines[int((used + own / 2) / total * count)].append(word)
        used += own
    return [line for line in lines if line]


def _boxes(lines: list[list[str]], width: float, top: float, edge: float) -> list[Box]:
    return [
        box
        for number, line in enumerate(lines)
        for box in layout.row(line, width, top + LINE * (number + 0.5), edge)
    ]
