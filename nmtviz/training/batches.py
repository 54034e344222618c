"""An endless, repeatable stream of batches whose sentences are of similar length."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from torch import Tensor

from nmtviz.errors import UserError
from nmtviz.search import pad
from nmtviz.training.mix import Mix
from nmtviz.vocabulary import PAD, Vocabulary

Position = tuple[int, int]  # a pool, and a batch in it
Example = tuple[list[int], list[int], list[int], list[int]]


class Batch(NamedTuple):
    source: Tensor  # each (sentences, pieces), padded
    source_forms: Tensor
    target: Tensor
    target_forms: Tensor

    @property
    def tokens(self) -> int:
        return int((self.target != PAD).sum())


def collate(examples: Sequence[Example]) -> Batch:
    return Batch(*(pad(rows) for rows in zip(*examples, strict=True)))


def stream(
    mix: Mix, vocabulary: Vocabulary, start: Position = (0, 0)
) -> Iterator[tuple[Batch, Position]]:
    """Each batch from `start` on, with the position of the one after it."""
    recipe = mix.recipe
    for pool in count(start[0]):
        encoded = ((*vocabulary.pieces(s), *vocabulary.pieces(t)) for s, t in mix.pool(pool))
        examples = [e for e in encoded if max(len(e[0]), len(e[2])) <= recipe.max_pieces]
        if not examples:
            raise UserError(f"Every pair is longer than the limit of {recipe.max_pieces} pieces.")
        groups = bucket(examples, recipe.batch_tokens)
        Random(f"{recipe.seed} order {pool}").shuffle(groups)
        for index in range(start[1] if pool == start[0] else 0, len(groups)):
            yield collate(groups[index]), (pool, index + 1)


def bucket(examples: list[Example], tokens: int) -> list[list[Example]]:
    """Groups of about `tokens` target pieces, sorted so that little of a batch is padding."""
    bands: dict[int, list[Example]] = {}
    for example in examples:
        bands.setdefault(round(math.log(len(example[2]), 1.1)), []).append(example)
    groups = []
    for _, band in sorted(bands.items()):
        band.sort(key=lambda example: len(example[0]))
        parts = min(len(band), math.ceil(sum(len(example[2]) for example in band) / tokens))
        groups += [
            band[len(band) * i // parts : len(band) * (i + 1) // parts] for i in range(parts)
        ]
    return groups
