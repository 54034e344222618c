"""Which words two texts differ in, and which were lost on a round trip."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from nmtviz.text.words import UNSPACED, bare, is_word, plain

SHORTEST_STEM, LONGEST_STEM = 3, 6  # letters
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


def missing(source_words: Sequence[str], read_back: str) -> set[int]:
    """The source words that are not in `read_back`. An ending may differ."""
    left = Counter(_stems(read_back))
    places = set()
    for place, word in enumerate(source_words):
        if is_word(word):
            needed = Counter(_stems(word))
            if needed - left:
                places.add(place)
            left -= needed
    return places


def _stems(text: str) -> list[str]:
    text = plain(text).lower()
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    text = UNSPACED.sub(r" \g<0> ", text)  # with no spaces to go by, each character counts
    return [word if word.isdecimal() else _stem(word) for word in bare(text).split()]


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM:
            return word.removesuffix(ending)[:LONGEST_STEM]
    return word[:LONGEST_STEM]
