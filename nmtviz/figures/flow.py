"""The top of How it works: a column for each source piece, from its word down to the blend."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nmtviz.figures import layout
from nmtviz.figures.markup import ATTENTION, FIXED_VECTOR, NEUTRAL, Html, after, el, join, svg
from nmtviz.lesson.wording import percent
from nmtviz.model.config import ModelConfig
from nmtviz.results import Internals

SHARPNESS = (0.1, 0.25, 0.5, 1, 2, 4)  # what the what-if slider multiplies the scores by
REAL = SHARPNESS.index(1)
COLUMN, CELL, CELL_HEIGHT, BAR = 84, 46, 24, 52
READER_SHIFT = 14
SMALL = 16  # font size
FAINTEST_MIXING = 0.08


class Frame(NamedTuple):
    """The wide drawing has its labels on the left. The narrow one has each above its row."""

    kind: str
    width: float
    left: float
    blend_x: float  # where the page puts the boxes below
    writer_x: float | None
    arrow: float  # the length of those between rows


FRAMES = (Frame("across", 1240, 250, 400, 715, 25), Frame("down", 390, 0, 195, None, 15))


@dataclass(frozen=True)
class Moment:
    """One step of writing. Without `inside`, only the design is drawn."""

    config: ModelConfig
    words: Sequence[str]
    inside: Internals | None = None
    step: int = 0

    @property
    def shares(self) -> np.ndarray | None:
        """A row for each sharpness, or just the real one where there are no scores to scale."""
        alignment = self.inside and self.inside.translation.hypotheses[0].alignment
        if not (self.inside and alignment):
            return None
        if self.inside.scores is None:
            return np.array([alignment[self.step]])
        grown = np.exp(np.outer(SHARPNESS, self.gaps))
        return np.asarray(grown / grown.sum(1, keepdims=True))

    @property
    def gaps(self) -> np.ndarray:
        assert self.inside and self.inside.scores
        return np.array(self.inside.scores[self.step]) - max(self.inside.scores[self.step])


def drawings(moment: Moment) -> Html:
    return join(_Flow(moment, frame).drawn() for frame in FRAMES)


def _columns(moment: Moment, room: float) -> list[range]:
    """As many pieces as fit around the attended one. Those to either side share a column."""
    words, shares = moment.words, moment.shares
    start = 0 if shares is None else int(shares[-1].argmax())

    def around(start: int, end: int) -> list[range]:
        each = [range(start), *(range(j, j + 1) for j in range(start, end)), range(end, len(words))]
        return [column for column in each if column]

    end = start + 1
    for turn in range(2 * len(words)):
        wider = (start, min(len(words), end + 1)) if turn % 2 else (max(0, start - 1), end)
        if sum(_width(words, column) for column in around(*wider)) <= room:
            start, end = wider
    return around(start, end)


def _width(words: Sequence[str], column: range) -> float:
    return max(COLUMN, layout.width_of(words[column[0]]) + 8) if len(column) == 1 else COLUMN - 10


class _Flow:
    """Draws row after row, moving `y` down."""

    def __init__(self, moment: Moment, frame: Frame) -> None:
        self.moment, self.inside, self.frame = moment, moment.inside, frame
        room = frame.width - frame.left - (30 if frame.writer_x else 0)
        self.columns = _columns(moment, room)
        widths = np.array([_width(moment.words, column) for column in self.columns], float)
        widths *= min(1.7, room / widths.sum())
        self.xs: list[float] = (frame.left + widths.cumsum() - widths / 2).tolist()
        self.parts: list[Any] = []
        self.labels: list[Html] = []  # drawn last, over any arrow
        self.y = self.words_end = 0.0
        self.readers_end: list[float] = []

    def drawn(self) -> Html:
        config = self.moment.config
        self._words()
        for number in range(config.encoder_layers if config.is_transformer else config.directions):
            self._reader(number)
        scores_y = self._scores() if config.attends and not config.is_transformer else None
        if config.attends:
            self._shares()
        bottom = self.y + 46
        self._gathering(bottom)
        if scores_y and self.frame.writer_x:
            self._query(scores_y, self.frame.writer_x, bottom)
        return svg(
            f"{self.frame.kind} flow",
            self.frame.width,
            bottom,
            el("g", "", self.parts, self.labels),
            controls=True,
        )

    def _label(self, plain: str, term: str, height: float) -> None:
        """The plain name, with the paper's term."""
        name = el("tspan", "", plain, font_weight=700, font_size=18)
        if self.frame.left:
            y = self.y + height / 2 - 2
            under = el("tspan", "term", term, x=0, y=y + 17, font_size=SMALL)
            self.labels.append(el("text", "", name, under, x=0, y=y))
        else:
            beside = el("tspan", "term", " ", term, font_size=SMALL)
            self.labels.append(el("text", "halo", name, beside, x=0, y=self.y + 20))
            self.y += 26

    def _text(self, classes: str, text: Any, x: float, y: float, **more: Any) -> Html:
        return el("text", classes, text, x=x, y=y, text_anchor="middle", **more)

    def _arrow(self, start: layout.Point, end: layout.Point, colour: str = NEUTRAL) -> Html:
        along = 7 * np.subtract(end, start) / np.hypot(*np.subtract(end, start))
        side = 0.6 * along[::-1] * (1, -1)
        points = np.ravel([start, end, end - along + side, end, end - along - side])
        line = "M{:.0f} {:.0f}L{:.0f} {:.0f}M{:.0f} {:.0f}L{:.0f} {:.0f} {:.0f} {:.0f}"
        return el(
            "path", "arrow", d=line.format(*points), stroke=colour, stroke_width=2, fill="none"
        )

    def _arrows_down(self, start: float, end: float, shift: float = 0) -> None:
        self.parts += [self._arrow((x + shift, start + 1), (x + shift, end - 1)) for x in self.xs]

    def _shift(self, reader: int) -> float:
        """Two readers stand side by side, since each reads the words and not the other's notes."""
        config = self.moment.config
        is_alone = config.is_transformer or config.directions == 1
        return 0 if is_alone else (-READER_SHIFT, READER_SHIFT)[reader]

    def _opens(self, row: int, column: range, name: str) -> dict[str, Any]:
        if not self.inside or len(column) > 1:
            return {}
        about = f"{name} for {self.moment.words[column[0]]}"
        return {"data_send": {"open": row, "at": column[0]}, "role": "button", "aria_label": about}

    def _words(self) -> None:
        self._label(
            "Words as numbers", "embedding ≈ its nearest word" if self.inside else "embeddings", 40
        )
        for x, column in zip(self.xs, self.columns, strict=True):
            if len(column) > 1:
                self.parts.append(
                    self._text("term", f"{len(column)} more", x, self.y + 18, font_size=SMALL)
                )
                continue
            word = layout.label(self.moment.words[column[0]])
            nearest = self.inside.embeddings[column[0]].nearest[:1] if self.inside else []
            fits = [
                near
                for near in nearest
                if len(word) > 2 and word.isalnum() and len(near) <= max(9, len(word))
            ]
            self.parts.append(
                el(
                    "g",
                    "piece",
                    self._text("source", word, x, self.y + 18, font_weight=600),
                    (
                        self._text("term", f"≈ {near}", x, self.y + 36, font_size=SMALL)
                        for near in fits
                    ),
                    **self._opens(0, column, "The embedding"),
                )
            )
        self.y = self.words_end = self.y + 40

    def _reader(self, number: int) -> None:
        config, shift = self.moment.config, self._shift(number)
        if config.is_transformer:
            self._mixing(number)
            self._label(f"Reader, layer {number + 1}", "self-attention", CELL_HEIGHT)
        else:
            self.y += self.frame.arrow
            name = ("Forward reader", "Backward reader")[number]
            notes = ("notes on words so far", "notes on words to come")[number]
            self._label(name, f"encoder: {notes}", CELL_HEIGHT)
            self._arrows_down(self.words_end, self.y, shift)
        middle, width = self.y + CELL_HEIGHT / 2, 1.7 * READER_SHIFT if shift else CELL
        size = {"y": self.y, "width": width, "height": CELL_HEIGHT, "rx": 5}
        for x, column in zip(self.xs, self.columns, strict=True):
            opens = self._opens(number + 1, column, f"Reader {number + 1}'s notes")
            self.parts.append(el("rect", "cell", x=x + shift - width / 2, **size, **opens))
        for a, b in () if config.is_transformer else pairwise(self.xs):
            ends = (a + shift + width / 2 + 3, middle), (b + shift - width / 2 - 3, middle)
            self.parts.append(self._arrow(*(ends[::-1] if number else ends)))
        self.y += CELL_HEIGHT
        self.readers_end.append(self.y)

    def _mixing(self, layer: int) -> None:
        """Each piece draws on all the others: the mean of the layer's heads."""
        for x, column in zip(self.xs, self.columns, strict=True):
            for other_x, other in zip(self.xs, self.columns, strict=True):
                weight = 0.2
                if self.inside and self.inside.mixing:
                    weight = (
                        np.array(self.inside.mixing[layer])[np.ix_(column, other)].sum(1).mean()
                    )
                if weight >= FAINTEST_MIXING:
                    line = f"M{other_x:.0f} {self.y:.0f}L{x:.0f} {self.y + 22:.0f}"
                    style = {"stroke": ATTENTION, "stroke_width": 2, "stroke_opacity": weight}
                    self.parts.append(el("path", "", d=line, **style))
        self.y += 22

    def _scores(self) -> float:
        self.y += self.frame.arrow
        self._label("How well each fits", "score: its gap from the best", 24)
        for reader, end in enumerate(self.readers_end):
            self._arrows_down(end, self.y, self._shift(reader))
        for x, column in zip(self.xs, self.columns, strict=True):
            gap = f"{self.moment.gaps[column].max():z.1f}".replace("-", "−") if self.inside else "?"
            self.parts.append(self._text("score appears", gap, x, self.y + 19, style=after(0.1)))
        self._arrows_down(self.y + 23, self.y + 38)
        self.y += 36
        return self.y - 24

    def _shares(self) -> None:
        config, shares = self.moment.config, self.moment.shares
        if config.is_transformer:
            self._label(
                "Shares of its look", f"heads' mean, writer layer {config.links_layer}", BAR + 22
            )
        else:
            self._label("Shares of its look", "softmax: small gap, big share", BAR + 22)
        for x, column in zip(self.xs, self.columns, strict=True):
            box = {"x": x - CELL / 2, "y": self.y + 2, "width": CELL, "height": BAR}
            self.parts.append(el("rect", "well", **box))
            if shares is not None:
                own = shares[:, column].sum(1)
                texts = {"textContent": list(map(percent, own))}
                bar = el("rect", "share", fill=ATTENTION, data_frames=_frames(own), **box)
                text = self._text("percent", "", x, self.y + BAR + 21, data_frames=texts)
                self.parts.append(el("g", "appears", bar, text, style=after(0.3)))
        self.y += BAR + 26

    def _gathering(self, bottom: float) -> None:
        """Lines into the blend, or into the one vector."""
        config, shares, end = self.moment.config, self.moment.shares, self.frame.blend_x
        starts = [(place, self.xs[place], self.y) for place in range(len(self.xs))]
        if not config.attends:  # each reader's every note, or only its last
            starts = [
                (place, x + self._shift(reader), y)
                for reader, y in enumerate(self.readers_end)
                for place, x, _ in (starts if config.summary == "all" else [starts[reader - 1]])
            ]
        for place, x, y in starts:
            middle = (self.y + bottom) / 2
            curve = f"C{x:.0f} {middle:.0f} {end} {middle:.0f} {end} {bottom:.0f}"
            line = f"M{x:.0f} {y:.0f}V{self.y:.0f}{curve}"
            frames = None if shares is None else _frames(shares[:, self.columns[place]].sum(1))
            colour = ATTENTION if config.attends else FIXED_VECTOR
            drawn = {"d": line, "pathLength": 1, "stroke": colour, "fill": "none"}
            self.parts.append(
                el("path", "gathers grows", data_frames=frames, style=after(0.5), **drawn)
            )

    def _query(self, y: float, x: float, bottom: float) -> None:
        """The writer's state goes back up, to be compared with each piece's notes."""
        edge, turn = self.frame.width - 4, bottom - 12
        line = f"M{x} {bottom:.0f}V{turn:.0f}H{edge}V{y:.0f}"
        style = {"stroke": NEUTRAL, "stroke_width": 2, "stroke_dasharray": "5 4", "fill": "none"}
        said = "its state is compared with each piece's notes (query)"
        self.parts += [
            el("path", "", d=line, **style),
            self._arrow((edge, y), (self.xs[-1] + CELL, y)),
            el("text", "term", said, x=edge - 8, y=turn - 6, text_anchor="end", font_size=SMALL),
        ]


def _frames(shares: np.ndarray) -> dict[str, list[float]]:
    return {"--w": shares.round(3).tolist()}
