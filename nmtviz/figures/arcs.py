"""Self-attention: one line of words, with an arrow from each word to those that it looks at."""

from collections.abc import Callable, Sequence

import numpy as np

from nmtviz.figures import layout
from nmtviz.figures.layout import LINE, Box, Point
from nmtviz.figures.markup import ATTENTION, EM, Html, el, join, svg
from nmtviz.lesson.heads import Head
from nmtviz.text.chinese import pinyin_of_each

FAINTEST = 0.05
RISE = 150  # of the highest arc
SLANT, SLANTED_STEP = 50, 27  # degrees, and the room for each word, where a line is too long
LOOP = 9  # half the width of a word's look at itself
ARROW = 7


def arc(start: float, end: float, highest: float, span: float) -> tuple[float, float, float]:
    """Where an arc starts and ends along its line, and how high it rises. Longer ones go higher."""
    if start == end:
        return start - LOOP * highest / RISE, end + LOOP * highest / RISE, 0.22 * highest
    return start, end, highest * (0.18 + 0.82 * (abs(end - start) / span) ** 0.7)


def path(start: float, end: float, rise: float, at: Callable[[float, float], Point]) -> str:
    """`at` turns a place along the line, and a height above it, into a point."""
    pull = rise / 0.75  # a curve reaches three quarters of the way to its control points
    points = (at(start, 0), at(start, pull), at(end, pull), at(end, 0))
    return "M{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}".format(*np.ravel(points))


def drawings(head: Head, width: float, rise: float = RISE) -> Html:
    """Across the page, and down it for a phone."""
    return join(_across(head, width, rise), _down(head))


def _across(head: Head, width: float, rise: float) -> Html:
    needed = sum(map(layout.width_of, head.line))
    base, height = rise + 10, float(LINE)
    if needed <= width:
        width = max(layout.NARROWEST, min(width, 1.4 * needed))
        boxes, turned = layout.row(head.line, width, base + LINE / 2, base), 0
    else:  # each word hangs down to the left of its place
        own = list(map(layout.width_of, head.line))
        left = max(0.65 * wide - SLANTED_STEP * place for place, wide in enumerate(own))
        step = max(SLANTED_STEP, (width - left) / len(own))
        xs = [left + step * (place + 0.5) for place in range(len(own))]
        boxes = [
            Box(layout.label(word), x - wide / 2 - 6, base + 4, wide, (x, base), said)
            for word, said, x, wide in zip(
                head.line, pinyin_of_each(head.line), xs, own, strict=True
            )
        ]
        width, height, turned = left + step * len(own), 0.77 * max(own) + EM, -SLANT
    curves = _curves(head, [box.anchor[0] for box in boxes], lambda x, up: (x, base - up), rise)
    kind = "across arcs slanted" if turned else "across arcs"
    return svg(kind, width, base + height, curves, _words(head, boxes, turned))


def _down(head: Head) -> Html:
    edge, rise = max(map(layout.width_of, head.line)), RISE
    boxes, said = [], pinyin_of_each(head.line)
    for place, word in enumerate(head.line):
        y, wide = LINE * (place + 0.5), layout.width_of(word)
        boxes.append(Box(layout.label(word), edge - wide / 2, y, wide, (edge, y), said[place]))
    curves = _curves(head, [box.y for box in boxes], lambda y, out: (edge + out, y), rise)
    return svg("down arcs", edge + rise + 10, LINE * len(boxes), curves, _words(head, boxes, 0))


def _curves(
    head: Head, places: Sequence[float], at: Callable[[float, float], Point], highest: float
) -> Html:
    weights, span = np.array(head.weights), places[-1] - places[0]
    drawn = []
    for row, column in np.argwhere(weights >= FAINTEST).tolist():
        weight = weights[row, column]
        start, end, rise = arc(places[head.place(row)], places[column], highest, span)
        if head.place(row) != column:  # arrows leave from one side of a word, and land mid-word
            start += ARROW if end > start else -ARROW
        tip = (at(end - ARROW, 1.8 * ARROW), at(end + ARROW, 1.8 * ARROW), at(end, -2))
        drawn.append(
            el(
                "g",
                "link",
                el(
                    "path",
                    "",
                    d=path(start, end, rise, at),
                    fill="none",
                    stroke_width=1 + 3 * weight,
                ),
                el(
                    "path",
                    "",
                    d="M{:.0f} {:.0f}L{:.0f} {:.0f} {:.0f} {:.0f}Z".format(*np.ravel(tip)),
                ),
                stroke=ATTENTION,
                fill=ATTENTION,
                stroke_opacity=weight,
                fill_opacity=weight,
                data_row=row,
                data_column=column,
            )
        )
    return join(drawn)


def _words(head: Head, boxes: Sequence[Box], turned: int) -> Html:
    side = "source" if head.looks == "Sentence at itself" else "target"
    drawn = []
    for place, box in enumerate(boxes):
        row = place - head.place(0)
        frame = {"x": box.x - box.width / 2, "y": box.y - LINE / 2, "width": box.width}
        drawn.append(
            box.drawn(
                side,
                el("rect", "seen", fill="none", height=LINE, rx=6, data_s=place, **frame),
                data_t=row if row >= 0 else None,
                transform="rotate({} {:.0f} {:.0f})".format(turned, *box.anchor)
                if turned
                else None,
            )
        )
    return join(drawn)
