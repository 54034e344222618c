"""What a step of the tour can show. `figures/slides.py` draws each of these."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nmtviz.lesson.comparison import Attempt
from nmtviz.lesson.reading import Reading
from nmtviz.lesson.wording import Phrase
from nmtviz.results import Hypothesis

History = Sequence[Mapping[str, Any]]  # a model card's


class Origins(NamedTuple):
    """Each word written, over the source word that it came from."""

    source_words: list[str]
    written: list[tuple[str, str]]


class Funnel(NamedTuple):
    attempt: Attempt


class Sentence(NamedTuple):
    text: str


class RoundTrip(NamedTuple):
    attempt: Attempt
    reading: Reading


class Links(NamedTuple):
    attempt: Attempt


class Paused(NamedTuple):
    """A translation stopped part of the way through."""

    source: str
    so_far: str


class Tree(NamedTuple):
    attempt: Attempt


class Replay(NamedTuple):
    history: History
    languages: list[str]


Exhibit = Origins | Funnel | Sentence | RoundTrip | Links | Paused | Tree | Replay


class Slide(NamedTuple):
    lead: Phrase  # above the exhibit
    exhibit: Exhibit
    lesson: Phrase  # below it,
    contrast: tuple[Hypothesis, Hypothesis] | None = None  # then the first, where it differs
