"""Which words two texts differ in, and which were lost on a round trip."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import Any

from nmtviz.figures.markup import Html, el, flowing, is_word
from nmtviz.results import Hypothesis, Translation
from nmtviz.words import bare, plain

# A read-back may contract what was spelled out, or the reverse, and has lost nothing by it.
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
    "'d": " would",
    "'s": " is",
}


def changed(words: Sequence[str], other: Sequence[str]) -> set[int]:
    """The places in `words` that `other` has no match for."""
    blocks = SequenceMatcher(None, words, other, autojunk=False).get_matching_blocks()
    return set(range(len(words))).difference(*(range(a, a + size) for a, _, size in blocks))


def marked(guess: Hypothesis, other: Hypothesis) -> Html:
    """`guess`'s text, marked where it differs from `other`, and where it leaves words out."""
    words: list[Any] = _mark(guess.words, changed(guess.words, other.words), "mark")
    for kind, at, *_ in SequenceMatcher(None, guess.words, other.words, False).get_opcodes():
        if kind == "insert":
            gap, last = el("mark", "gap", title="Words are left out here"), len(words) - 2
            words[min(at, last)] = [gap, words[at]] if at <= last else [words[last], gap]
    return flowing(guess.text, guess.spans, words)


def marked_source(translation: Translation, places: Collection[int], tag: str) -> Html:
    words = _mark(translation.source_words, places, tag)
    return flowing(translation.source, translation.source_spans, words)


def _mark(words: Sequence[str], places: Collection[int], tag: str) -> list[str]:
    return [el(tag, "", word) if i in places else word for i, word in enumerate(words)]


def lost(source_words: Sequence[str], read_back: str) -> set[int]:
    """The source words that are not in `read_back`. An ending may differ; a synonym is a loss."""
    left = Counter(_stems(read_back))
    missing = set()
    for place, word in enumerate(source_words):
        if is_word(word):
            needed = Counter(_stems(word))
            if needed - left:
                missing.add(place)
            left -= needed
    return missing


def _stems(text: str) -> list[str]:
    text = plain(text).lower()
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    return [word if word.isdecimal() else _stem(word) for word in bare(text).split()]


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)[:6]
    return word[:6]
