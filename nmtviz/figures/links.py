"""Two lines of words joined by curves: across the page, or down it on a phone."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from nmtviz.figures import vectors
from nmtviz.figures.markup import (
    ATTENTION,
    EM,
    NEUTRAL,
    Html,
    el,
    join,
    picture,
    svg,
    table,
    text_width,
)
from nmtviz.lesson import findings
from nmtviz.lesson.wording import percent
from nmtviz.results import Hypothesis, Translation

FAINTEST = 0.02  # lighter links are not drawn
REAL_SHARE = 0.1
NARROWEST = 480  # so that a few words are not drawn huge
LINE = 32  # the height of a word's box
Point = tuple[float, float]


class Layout:
    """Where each word's box is, and the point on it that curves leave from."""

    def __init__(self, sides: Sequence[Sequence[str]], across: bool, gap: float) -> None:
        self.sides, self.across = sides, across
        self.widths = [[EM * text_width(word) + 6 for word in side] for side in sides]
        sizes = self.widths if across else [[LINE] * len(side) for side in sides]
        self.length = max(NARROWEST if across else 0, *map(sum, sizes))
        self.places = []
        for side in sizes:
            slack = (self.length - sum(side)) / len(side)
            ends = accumulate(size + slack for size in side)
            self.places.append(
                [end - (size + slack) / 2 for end, size in zip(ends, side, strict=True)]
            )
        depths = [LINE, LINE] if across else [max(side) for side in self.widths]
        self.edges = (depths[0], depths[0] + gap)
        self.depth = sum(depths) + gap

    def point(self, along: float, depth: float) -> Point:
        return (along, depth) if self.across else (depth, along)

    def curve(self, start: Point, end: Point, **style: Any) -> Html:
        """From and to points given as (along, depth)."""
        middle = (start[1] + end[1]) / 2
        points = (start, (start[0], middle), (end[0], middle), end)
        a, b, c, d = ("{:.0f} {:.0f}".format(*self.point(*point)) for point in points)
        return el("path", "link", d=f"M{a}C{b} {c} {d}", fill="none", **style)

    def anchor(self, side: int, index: int) -> Point:
        return self.places[side][index], self.edges[side]

    def word(self, side: int, index: int, classes: str = "") -> Html:
        width = self.widths[side][index]
        along, edge = self.anchor(side, index)
        x, y = self.point(along, edge + (side - 0.5) * (LINE if self.across else width))
        box = {"x": x - width / 2, "y": y - LINE / 2, "width": width, "height": LINE, "rx": 6}
        return el(
            "g",
            f"word {('source', 'target')[side]} {classes}",
            el("rect", "", fill="none", **box),
            el("text", "", self.sides[side][index], x=x, y=y + 7, text_anchor="middle"),
            **{("data_s", "data_t")[side]: index},
        )

    def draw(self, *children: Any) -> Html:
        kind = "across" if self.across else "down"
        return svg(kind, *self.point(self.length, self.depth), *children)


def links(translation: Translation, guess: Hypothesis, gap: float = 150) -> Html:
    """The end marks are left out, unless a word gives the source's a real share."""
    matrix = (guess.alignment or [])[:-1] or (guess.alignment or [])
    columns = len(translation.source_words)
    if all(row[-1] < REAL_SHARE for row in matrix):
        columns -= 1
    sides = translation.source_words[:columns], guess.words[: len(matrix)]
    pale = findings.ignored(translation, guess)

    def drawing(layout: Layout) -> Html:
        curves = (
            layout.curve(
                layout.anchor(0, j),
                layout.anchor(1, i),
                stroke=ATTENTION,
                stroke_width=1 + 5 * weight,
                stroke_opacity=weight,
                data_row=i,
                data_column=j,
            )
            for i, row in enumerate(matrix)
            for j, weight in enumerate(row[:columns])
            if weight >= FAINTEST
        )
        return layout.draw(
            curves,
            (layout.word(0, j, "pale" if j in pale else "") for j in range(columns)),
            (layout.word(1, i) for i in range(len(matrix))),
        )

    body = join(drawing(Layout(sides, True, gap)), drawing(Layout(sides, False, 130)))
    title = "The stronger a line, the more it looked at that word."
    return picture("links", title, body, attention_table(translation, guess))


def attention_table(translation: Translation, guess: Hypothesis) -> Html:
    def looked_at(row: list[float]) -> str:
        top = sorted(zip(row, translation.source_words, strict=True), reverse=True)[:3]
        return ", ".join(f"{word} {percent(weight)}" for weight, word in top if weight >= FAINTEST)

    rows = zip(guess.words, map(looked_at, guess.alignment or []), strict=True)
    return table("Where the model looked for each word", ["Word written", "Looked at"], rows)


def funnel(translation: Translation, guess: Hypothesis, summary: Sequence[float]) -> Html:
    """A model without attention: every word goes into one vector, and all come out of it."""
    sides = translation.source_words[:-1], guess.words[:-1] or guess.words

    def drawing(across: bool) -> Html:
        layout = Layout(sides, across, 200 if across else 150)
        centre, middle = layout.length / 2, sum(layout.edges) / 2
        size = 80 if across else 56
        x, y = layout.point(centre, middle)
        return layout.draw(
            (
                [
                    layout.curve(
                        layout.anchor(side, index),
                        (centre, middle + (side - 0.5) * size),
                        stroke=NEUTRAL,
                        stroke_width=1.5,
                        stroke_opacity=0.6,
                    ),
                    layout.word(side, index),
                ]
                for side in (0, 1)
                for index in range(len(sides[side]))
            ),
            vectors.tile(summary, x - size / 2, y - size / 2, size),
        )

    title = f"One list of {len(summary)} numbers, a dot each, the same for every word."
    rows = ((word, "the same list") for word in sides[1])
    spoken = table(title, ["Word written", "Written from"], rows)
    return picture("vector", title, el("div", "funnel", drawing(True), drawing(False)), spoken)
