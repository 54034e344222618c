"""Which pairs are too long to train on."""

from collections.abc import Sequence
from functools import cache
from random import Random

from nmtviz.corpus.reading import Pair
from nmtviz.text.vocabulary import Vocabulary

SAMPLE = 3000  # pairs, for an estimate


def too_long(pairs: Sequence[Pair], vocabulary: Vocabulary, most_pieces: int) -> int:
    @cache
    def pieces(chunk: str) -> int:
        return len(vocabulary.pieces(chunk)[0]) - 1  # without the end mark

    def is_too_long(text: str) -> bool:
        return _may_be(text, most_pieces) and sum(map(pieces, text.split())) >= most_pieces

    return len([pair for pair in pairs if any(map(is_too_long, pair))])


def _may_be(text: str, most_pieces: int) -> bool:
    return len(text.encode()) >= most_pieces  # a piece is at least a byte


def forecast(pairs: Sequence[Pair], vocabulary_size: int, most_pieces: int) -> list[str]:
    """A line for a preview, if any will be too long. Only training has the real vocabulary."""
    sample = Random(0).sample(pairs, min(SAMPLE, len(pairs)))
    if not any(_may_be(text, most_pieces) for pair in sample for text in pair):
        return []
    found = too_long(sample, Vocabulary.learn(sample, vocabulary_size), most_pieces)
    count = round(found * len(pairs) / len(sample))
    return [f"Training will leave out about {count:,}: over {most_pieces} pieces."] if count else []
