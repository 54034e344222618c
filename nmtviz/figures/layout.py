"""Where the words of a two-sided picture stand: across in bands that wrap, or down two columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from nmtviz.figures.markup import EM, Html, el, text_width
from nmtviz.text.chinese import pinyin_of_each

LINE = 32  # the height of a word's box
PADDING = 7  # added to its width
LONGEST_LABEL = 26  # characters
NARROWEST = 480  # so that a few words are not drawn huge
AIRY = 1.15  # how far words are spread out where there is room
BETWEEN_BANDS, LEAST_GAP, DOWN_GAP = 14, 46, 130
UNEVENNESS = 6  # a band twice as wide as its share costs as much as cutting this many whole links
Point = tuple[float, float]
Sides = tuple[Sequence[str], Sequence[str]]  # the source's words, and the target's


class Box(NamedTuple):
    label: str
    x: float  # of its centre
    y: float
    width: float
    anchor: Point  # where curves meet it
    said: str = ""  # in pinyin

    def drawn(self, classes: str, *more: Any, **attributes: Any) -> Html:
        frame = {"x": self.x - self.width / 2, "y": self.y - LINE / 2, "width": self.width}
        return el(
            "g",
            f"word {classes}",
            el("rect", "", fill="none", height=LINE, rx=6, **frame),
            el("text", "", self.label, x=self.x, y=self.y + 7, text_anchor="middle"),
            self._pinyin(),
            *more,
            **attributes,
        )

    def _pinyin(self) -> Html | None:
        """Under the word, unless the curves leave from there. The page shows it on request."""
        if not self.said:
            return None
        if self.anchor[1] == self.y:  # in a column, where the next word is close
            size, y = 11, self.y + 19
        else:
            size, y = 13, self.y + (24 if self.anchor[1] < self.y else -15)
        place = {"x": self.x, "y": y, "text_anchor": "middle"}
        return el("text", "pinyin", self.said, font_size=size, display="none", **place)

    def rule(self, below_centre: float, **style: Any) -> Html:
        """A line through or under the word."""
        length = self.width - PADDING
        start = f"M{self.x - length / 2:.0f} {self.y + below_centre:.0f}"
        return el("path", "", d=f"{start}h{length:.0f}", stroke_width=2.5, **style)


@dataclass(frozen=True)
class Layout:
    sources: list[Box]
    targets: list[Box]
    width: float
    height: float
    across: bool
    bands: int = 1

    def path(self, start: Point, end: Point) -> str:
        (x0, y0), (x1, y1) = start, end
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        pulls = ((x0, y), (x1, y)) if self.across else ((x, y0), (x, y1))
        return "M{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}".format(
            *start, *pulls[0], *pulls[1], *end
        )


def label(word: str) -> str:
    return word if len(word) <= LONGEST_LABEL else word[: LONGEST_LABEL - 1] + "…"


def width_of(word: str) -> float:
    return EM * text_width(label(word)) + PADDING


def row(words: Sequence[str], width: float, y: float, anchor_y: float) -> list[Box]:
    """`words` spread evenly over `width`."""
    widths = list(map(width_of, words))
    slack = (width - sum(widths)) / max(1, len(words))
    ends = accumulate(own + slack for own in widths)
    centres = [end - (own + slack) / 2 for end, own in zip(ends, widths, strict=True)]
    return [
        Box(label(word), x, y, own, (x, anchor_y), said)
        for word, said, x, own in zip(words, pinyin_of_each(words), centres, widths, strict=True)
    ]


def across(sides: Sides, weights: np.ndarray, width: float, height: float) -> Layout:
    """Source above target, in as many bands as `width` needs. `height` is what it aims to fill."""
    ends = [np.cumsum([0, *map(width_of, side)]) for side in sides]
    bands = math.ceil(max(end[-1] for end in ends) / width)
    cuts = _cuts(ends[0], ends[1], weights, bands)
    parts = [(sides[0][j:k], sides[1][i:n]) for (j, i), (k, n) in pairwise(cuts)]
    widest = max(sum(map(width_of, side)) for part in parts for side in part)
    width = max(NARROWEST, widest, min(width, AIRY * widest))
    gap = max(LEAST_GAP, (height + BETWEEN_BANDS) / bands - 2 * LINE - BETWEEN_BANDS)
    sources, targets, top = [], [], 0.0
    for source, target in parts:
        sources += row(source, width, top + LINE / 2, top + LINE)
        targets += row(target, width, top + gap + 1.5 * LINE, top + gap + LINE)
        top += 2 * LINE + gap + BETWEEN_BANDS
    return Layout(sources, targets, width, top - BETWEEN_BANDS, True, bands)


def _cuts(
    source_ends: np.ndarray, target_ends: np.ndarray, weights: np.ndarray, bands: int
) -> list[tuple[int, int]]:
    """Where both texts break, as (column, row): near even widths, and through the fewest links."""
    before = np.pad(weights.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    severed = before[:, -1:] + before[-1:, :] - 2 * before  # by a cut at each (row, column)
    cuts = [(0, 0)]
    for left in range(bands, 1, -1):
        column, row_ = cuts[-1]
        source, target = (
            ends[start:] - ends[start]
            for ends, start in ((source_ends, column), (target_ends, row_))
        )
        even = max(source[-1], target[-1], 1) / left
        this_band = np.maximum.outer(target, source)
        each_later_band = np.maximum.outer(target[-1] - target, source[-1] - source) / (left - 1)
        cost = severed[row_:, column:] + UNEVENNESS * np.maximum(this_band, each_later_band) / even
        rows, columns = np.unravel_index(cost.argmin(), cost.shape)
        cuts.append((column + int(columns), row_ + int(rows)))
    return [*cuts, (len(source_ends) - 1, len(target_ends) - 1)]


def down(sides: Sides) -> Layout:
    """Source on the left and target on the right, for a phone."""
    left, right = (max(map(width_of, side)) for side in sides)
    height = LINE * max(map(len, sides))

    def column(words: Sequence[str], edge: float, outwards: int) -> list[Box]:
        ys = [height * (place + 0.5) / len(words) for place in range(len(words))]
        each = zip(words, pinyin_of_each(words), map(width_of, words), ys, strict=True)
        return [
            Box(label(word), edge + outwards * own / 2, y, own, (edge, y), said)
            for word, said, own, y in each
        ]

    sources, targets = column(sides[0], left, -1), column(sides[1], left + DOWN_GAP, 1)
    return Layout(sources, targets, left + DOWN_GAP + right, height, False)
