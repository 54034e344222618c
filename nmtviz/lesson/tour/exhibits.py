"""What a slide can show. `figures/slides` draws each of these."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nmtviz.lesson.comparison import Attempt
from nmtviz.lesson.heads import Head
from nmtviz.lesson.wording import Phrase
from nmtviz.results import Hypothesis, Matrix, Translation


class Wires(NamedTuple):
    """Source words joined to what was written."""

    sources: list[str]
    targets: list[str]
    weights: Matrix
    still: int  # this many targets are there from the start, with their lines;
    until: int  # the next ones are drawn in turn, up to here
    bare: bool = False  # every target is there, and only the lines wait
    asked: bool = False  # a question mark stands for the next target
    lit: int | None = None  # a target to light, with the source word that it looks at most


class Funnel(NamedTuple):
    attempt: Attempt
    writing: bool  # else it is still reading


class Fading(NamedTuple):
    words: list[str]
    inks: Matrix  # a row for each moment: how much of each word is left
    marked: int | None = None


class Grid(NamedTuple):
    columns: list[str]
    rows: list[str]
    frames: list[Matrix]  # several are played in turn, with their captions
    captions: Sequence[Phrase] = ()
    lit: int | None = None


class Race(NamedTuple):
    attempts: list[Attempt]
    judged: bool


class Curves(NamedTuple):
    bands: Mapping[str, Sequence[Mapping[str, Any]]]  # each model's scores by length


class Gaze(NamedTuple):
    """Links whose lines can be dragged."""

    translation: Translation
    guess: Hypothesis
    row: int
    movable: int  # lines, from the first; after a moved one, the words are others
    meaning: str
    earlier_meaning: str


class Branches(NamedTuple):
    source: str
    guesses: list[Hypothesis]
    meanings: list[str]
    greedy: str  # what taking the likeliest word each time writes
    decided: bool


class Glosses(NamedTuple):
    source: str
    words: list[tuple[str, str]]  # each word written, and what it is read back as


class Parallel(NamedTuple):
    rows: list[tuple[str, str, str]]  # a label, a sentence and its translation
    marked: str


class Arcs(NamedTuple):
    heads: list[Head]


class Chances(NamedTuple):
    source: str
    guess: Hypothesis


class Recap(NamedTuple):
    points: list[tuple[str, str]]  # a heading and a sentence


Exhibit = (
    Wires
    | Funnel
    | Fading
    | Grid
    | Race
    | Curves
    | Gaze
    | Branches
    | Glosses
    | Parallel
    | Arcs
    | Chances
    | Recap
)
