"""Words joined by curves as strong as attention: across the page, or down it on a phone."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from nmtviz.figures import layout
from nmtviz.figures.layout import Box, Layout
from nmtviz.figures.markup import ATTENTION, NEUTRAL, TROUBLE, Html, el, join, picture, svg, table
from nmtviz.lesson import doubts, findings
from nmtviz.lesson.wording import percent
from nmtviz.results import Hypothesis, Translation
from nmtviz.text.words import END_MARK

FAINTEST = 0.02  # lighter links are not drawn
REAL_SHARE = 0.1
FULL_WIDTH, HALF_WIDTH = 1330, 640  # of a page, in the drawing's units
TITLE = "The stronger a line, the more it looked at that word."


class Touch(NamedTuple):
    """Makes the picture the controls of What if."""

    changed: Collection[int]  # written words to light
    picked: int | None  # the one whose alternatives are open
    only_lines: int = 0  # if given, words cannot be clicked, and only this many lines can be moved


def links(
    translation: Translation,
    guess: Hypothesis,
    width: float = FULL_WIDTH,
    height: float = 220,
    touch: Touch | None = None,
    title: Any = TITLE,
) -> Html:
    """The end marks are left out, unless a word gives the source's a real share."""
    weights = np.array(guess.alignment)
    weights = weights[:-1] if len(weights) > 1 else weights
    if weights[:, -1].max() < REAL_SHARE:
        weights = weights[:, :-1]
    sides = translation.source_words[: weights.shape[1]], guess.words[: len(weights)]
    words = _Words(translation, guess, touch)
    movable = weights[: touch.only_lines] if touch and touch.only_lines else weights

    def drawing(places: Layout) -> Html:
        curves = (
            el(
                "path",
                "link",
                d=places.path(places.sources[j].anchor, places.targets[i].anchor),
                fill="none",
                stroke=ATTENTION,
                stroke_width=1 + 5 * weights[i, j],
                stroke_opacity=weights[i, j],
                data_row=i,
                data_column=j,
            )
            for i, j in np.argwhere(weights >= FAINTEST).tolist()
        )
        return svg(
            "across" if places.across else "down",
            places.width,
            places.height,
            curves,
            (words.source(box, j) for j, box in enumerate(places.sources)),
            (words.target(box, i) for i, box in enumerate(places.targets)),
            touch and (_grip(places, i, int(row.argmax())) for i, row in enumerate(movable)),
            controls=touch is not None,
        )

    body = join(map(drawing, (layout.across(sides, weights, width, height), layout.down(sides))))
    spoken = attention_table(translation, guess)
    return picture("links", title, body, spoken, findings.edits(translation))


class _Words:
    def __init__(self, translation: Translation, guess: Hypothesis, touch: Touch | None) -> None:
        self.hidden, self.pale = translation.edits.hide, findings.ignored(translation, guess)
        self.doubts = doubts.of_source(translation), doubts.of_target(guess)
        self.touch = touch

    def source(self, box: Box, column: int) -> Html:
        hidden = column in self.hidden
        control = self._control(box, {"hide": column}, f"Hide {box.label}", hidden)
        return box.drawn(
            "source pale" if hidden or column in self.pale else "source",
            hidden and box.rule(1, stroke=NEUTRAL),
            column in self.doubts[0] and _doubted(box),
            data_s=column,
            data_why=self.doubts[0].get(column),
            **control,
        )

    def target(self, box: Box, row: int) -> Html:
        picked = bool(self.touch and self.touch.picked == row)
        return box.drawn(
            "target changed" if self.touch and row in self.touch.changed else "target",
            row in self.doubts[1] and _doubted(box),
            data_t=row,
            data_why=self.doubts[1].get(row),
            **self._control(box, {"word": row}, f"Other words for {box.label}", picked),
        )

    def _control(self, box: Box, action: dict[str, int], name: str, on: bool) -> dict[str, Any]:
        if not self.touch or box.label == END_MARK:
            return {}
        if self.touch.only_lines:
            return {"data_send": {}} if "hide" in action else {}  # a line can be dropped there
        pressed = str(on).lower()
        return {"data_send": action, "aria_label": name, "aria_pressed": pressed, **_BUTTON}


_BUTTON = {"role": "button", "tabindex": 0}


def _doubted(box: Box) -> Html:
    return el("g", "doubt-rule", box.rule(13, stroke=TROUBLE, stroke_dasharray="3 2"))


def _grip(places: Layout, row: int, column: int) -> Html:
    """Something to take hold of: all along a word's strongest line, and a dot at its end."""
    box = places.targets[row]
    x, y = box.anchor
    x, y = (x, y - 7) if places.across else (x - 9, y)
    line = places.path(places.sources[column].anchor, box.anchor)
    return el(
        "g",
        "grip",
        el("path", "", d=line, fill="none", stroke_width=16),
        el("circle", "reach", cx=x, cy=y, r=14, fill="none"),
        el("circle", "dot", cx=x, cy=y, r=6.5, fill=ATTENTION),
        data_grip=row,
        aria_label=f"Move the line of {box.label}",
        **_BUTTON,
    )


def attention_table(translation: Translation, guess: Hypothesis) -> Html:
    def looked_at(row: list[float]) -> str:
        top = sorted(zip(row, translation.source_words, strict=True), reverse=True)[:3]
        return ", ".join(f"{word} {percent(weight)}" for weight, word in top if weight >= FAINTEST)

    rows = zip(guess.words, map(looked_at, guess.alignment or []), strict=True)
    return table("Where the model looked for each word", ["Word written", "Looked at"], rows)
