"""The tour's pictures that are made of lines."""

from collections.abc import Sequence

import numpy as np

from nmtviz.figures import arcs, layout, links, marking
from nmtviz.figures.alignment import is_long
from nmtviz.figures.layout import Layout
from nmtviz.figures.markup import ATTENTION, Html, after, el, join, pace, svg
from nmtviz.lesson.heads import Head
from nmtviz.lesson.tour.exhibits import Gaze, Wires
from nmtviz.lesson.wording import percent

WIDTH = 820  # at which a drawing wraps
SHAPE = 0.4  # the height of a projector's stage, over its width


def _height(sides: layout.Sides) -> float:
    needed = layout.AIRY * max(sum(map(layout.width_of, side)) for side in sides)
    return SHAPE * min(WIDTH, max(layout.NARROWEST, needed))


def wires(exhibit: Wires) -> Html:
    """Each line grows from the word that is looked at, and then the word it leads to appears."""
    sides, weights = (exhibit.sources, exhibit.targets), np.array(exhibit.weights)
    each = pace(exhibit.until - exhibit.still)
    looked_at = None if exhibit.lit is None else weights[exhibit.lit].argmax()

    def drawing(places: Layout) -> Html:
        parts = []
        for row, column in np.argwhere(weights[: exhibit.until] >= links.FAINTEST).tolist():
            moves, weight = row >= exhibit.still, weights[row, column]
            parts.append(
                el(
                    "path",
                    "link grows" if moves else "link",
                    d=places.path(places.sources[column].anchor, places.targets[row].anchor),
                    pathLength=1,
                    fill="none",
                    stroke=ATTENTION,
                    stroke_width=1 + 5 * weight,
                    stroke_opacity=weight if exhibit.lit in (None, row) else weight / 4,
                    style=moves and after((row - exhibit.still) * each),
                )
            )
        for column, box in enumerate(places.sources):
            parts.append(
                box.drawn("source lit" if column == looked_at else "source", data_s=column)
            )
        for row, box in enumerate(places.targets):
            classes, delay = "target lit" if row == exhibit.lit else "target", None
            if exhibit.asked and row == exhibit.until:
                box, classes = box._replace(label="?"), "target lit"
            elif not exhibit.bare and row >= exhibit.until:
                continue
            elif not exhibit.bare and row >= exhibit.still:
                classes, delay = f"{classes} appears", after((row - exhibit.still + 0.7) * each)
            parts.append(box.drawn(classes, data_t=row, style=delay))
        kind = "across" if places.across else "down"
        return svg(f"{kind} ties" if exhibit.bare else kind, places.width, places.height, parts)

    across = layout.across(sides, weights, WIDTH, _height(sides))
    spoken = el(
        "p", "spoken", " ".join(exhibit.sources), " → ", " ".join(exhibit.targets[: exhibit.until])
    )
    return join(drawing(across), drawing(layout.down(sides)), spoken)


def gaze(exhibit: Gaze) -> Html:
    translation, guess = exhibit.translation, exhibit.guess
    height = 0.75 * _height((translation.source_words[:-1], guess.words[:-1]))
    touch = links.Touch({exhibit.row}, None, exhibit.movable)
    says = marking.text_against(
        exhibit.meaning, exhibit.earlier_meaning, is_long(translation, guess)
    )
    return join(
        el("div", "touch", links.links(translation, guess, WIDTH, height, touch)),
        el("p", "says", el("span", "label", "It says "), el("span", "source read-back", says)),
    )


def several_heads(heads: Sequence[Head]) -> Html:
    if len(heads) == 1:
        return arcs.drawings(heads[0], WIDTH)

    def one(number: int, head: Head) -> Html:
        habit = head.habit
        said = habit and el("b", "", f" {percent(habit.share)} to {habit.name}")
        drawn = el("div", "", arcs.drawings(head, WIDTH, arcs.RISE / 2.2))
        return el("div", "appears", el("p", "label", head.name, said), drawn, style=after(number))

    if sum(map(layout.width_of, heads[0].line)) > WIDTH:
        return el("div", "parallel long", (one(*each) for each in enumerate(heads[:2])))
    return el("div", "parallel", (one(*each) for each in enumerate(heads)))
