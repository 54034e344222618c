"""A text with some of its words marked."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import Any

from nmtviz.figures.markup import Html, el, flowing
from nmtviz.lesson.differences import changed
from nmtviz.results import Hypothesis, Translation


def against(guess: Hypothesis, other: Hypothesis) -> Html:
    """`guess`'s text, marked where it differs from `other`, and where it leaves words out."""
    words: list[Any] = _marked(guess.words, changed(guess.words, other.words), "mark")
    last = len(words) - 2  # before the end mark
    for kind, at, *_ in SequenceMatcher(None, guess.words, other.words, False).get_opcodes():
        if kind == "insert":
            gap = el("mark", "gap", title="Words are left out here")
            words[min(at, last)] = [gap, words[at]] if at <= last else [words[last], gap]
    return flowing(guess.text, guess.spans, words)


def source(translation: Translation, places: Collection[int], tag: str) -> Html:
    words = _marked(translation.source_words, places, tag)
    return flowing(translation.source, translation.source_spans, words)


def _marked(words: Sequence[str], places: Collection[int], tag: str) -> list[str]:
    return [el(tag, "", word) if i in places else word for i, word in enumerate(words)]
