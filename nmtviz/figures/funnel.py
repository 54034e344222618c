"""A model without attention: every word goes into one vector, and the translation comes out."""

import math
from collections.abc import Sequence
from typing import Literal

from nmtviz.figures import layout, vectors
from nmtviz.figures.layout import LINE, Box, Layout
from nmtviz.figures.links import FULL_WIDTH
from nmtviz.figures.markup import FIXED_VECTOR, Html, after, el, join, pace, picture, svg, table
from nmtviz.lesson import findings
from nmtviz.lesson.comparison import Attempt

PHONE_WIDTH = 390
GAP, SQUARE = 200, 80
JOURNEY = 0.7  # seconds that a word takes, to the box or from it
Motion = Literal["in", "out"] | None


def funnel(attempt: Attempt, width: float = FULL_WIDTH) -> Html:
    written = _sides(attempt)[1]
    size = f"One list of {len(attempt.summary)} numbers, a dot each"
    if attempt.start_only:
        title = f"{size}. It only starts the writing."
        origins = ["the list"] + ["the words before it"] * (len(written) - 1)
    else:
        title = f"{size}, the same for every word."
        origins = ["the same list"] * len(written)
    spoken = table(title, ["Word written", "Written from"], zip(written, origins, strict=True))
    edits = findings.edits(attempt.translation)
    return picture("vector", title, drawings(attempt, width), spoken, edits)


def _sides(attempt: Attempt) -> layout.Sides:
    return attempt.translation.source_words[:-1], attempt.guess.words[:-1] or attempt.guess.words


def drawings(attempt: Attempt, width: float, motion: Motion = None) -> Html:
    """With a `motion`, the words travel in one by one and nothing is written yet, or travel out."""
    across = _drawing(attempt, width, "across", motion)
    return el("div", "funnel", across, _drawing(attempt, PHONE_WIDTH, "down", motion))


def _drawing(attempt: Attempt, width: float, kind: str, motion: Motion) -> Html:
    sides = _sides(attempt)
    source_lines, target_lines = (_wrapped(side, width) for side in sides)
    widest = max(sum(map(layout.width_of, line)) for line in source_lines + target_lines)
    width = max(widest, min(width, layout.NARROWEST))
    top = LINE * len(source_lines)
    bottom, middle, centre = top + GAP, top + GAP / 2, width / 2
    sources = _boxes(source_lines, width, 0, top)
    targets = _boxes(target_lines, width, bottom, bottom)
    places = Layout(sources, targets, width, bottom + LINE * len(target_lines), True)
    fed = targets[:1] if attempt.start_only else targets

    each = pace(len(sources if motion == "in" else targets))

    def curves(boxes: list[Box], side: str, y: float) -> Html:
        """The lines of a text that wraps all start from the edge of its block."""
        style = {"stroke": FIXED_VECTOR, "stroke_width": 1.5, "stroke_opacity": 0.6, "fill": "none"}
        parts = []
        for number, box in enumerate(boxes):
            ends = (box.anchor, (centre, y)) if side == "in" else ((centre, y), box.anchor)
            path, delay = places.path(*ends), after(number * each)
            if side != motion:
                parts.append(el("path", side, d=path, **style))
                continue
            classes = "travels source" if side == "in" else "travels target"
            moving = {"style": f"offset-path:path('{path}');{delay}", "text_anchor": "middle"}
            parts.append(el("path", f"{side} grows", d=path, pathLength=1, style=delay, **style))
            parts.append(el("text", classes, box.label, **moving))
        return join(parts)

    def once(number: int, moment: Motion, part: Html) -> Html:
        """`part` waits for the word of that number to arrive."""
        delay = after(number * each + JOURNEY)
        return el("g", "appears", part, style=delay) if moment == motion else part

    corner = centre - SQUARE / 2, middle - SQUARE / 2
    written = (once(i, "out", box.drawn("target", data_t=i)) for i, box in enumerate(targets))
    return svg(
        kind,
        width,
        places.height,
        curves(sources, "in", middle - SQUARE / 2),
        motion != "in" and [curves(fed, "out", middle + SQUARE / 2), written],
        (box.drawn("source", data_s=j) for j, box in enumerate(sources)),
        once(len(sources) - 1, "in", vectors.tile(attempt.summary, *corner, SQUARE)),
        vectors.frame(*corner, SQUARE),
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
