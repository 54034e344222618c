"""Draws examples from a recipe's corpora in their shares, a pool at a time, and adds noise."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from nmtviz.corpus import noise
from nmtviz.corpus.reading import Pair
from nmtviz.training.corpora import Corpora
from nmtviz.training.extras import Extras
from nmtviz.training.recipe import Data, Recipe

COOLDOWN_POOL = 10**6  # pools from this number on are mixed by their cooldown shares
JOINED = (2, 2, 2, 3, 3, 3, 4, 5, 6, 8)  # how many sentences a joined example has
MISSPELT_WORDS = 0.35  # of a source with typos; one a sentence would teach too slowly
EVIDENCE_PAIRS = 600_000
# A pool holds enough pairs to sort into batches of one length, but is a small part of a short run.
SMALLEST_POOL, PAIRS_PER_BATCH_TOKEN, RUN_TOKENS_PER_PAIR = 500, 20, 100
PASSES, BYTES_PER_PIECE = 12, 4  # how long a run is, where the recipe does not say
SHORTEST_RUN, LONGEST_RUN = 100_000, 5_000_000
MOST_MADE_PER_PAIR = 10  # in the vocabulary's sample, so that a small corpus stays quick


class Mix:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        """The recipe's file names are relative to `folder`."""
        self.corpora = Corpora(recipe, folder)
        if not recipe.tokens:
            size = sum(len(target.encode()) for _, target in chain(*self.corpora.pairs))
            tokens = PASSES * size // BYTES_PER_PIECE
            recipe = replace(recipe, tokens=min(max(tokens, SHORTEST_RUN), LONGEST_RUN))
        self.recipe, self.folder = recipe, folder
        self._extras = Extras(recipe, self.corpora, lambda: self.sample(EVIDENCE_PAIRS))

    def sample(self, size: int) -> list[Pair]:
        """Up to `size` clean pairs, in the proportions of the mix."""
        drawn = (
            Random(0).sample(pairs, min(len(pairs), count))
            for pairs, count in zip(self.corpora.pairs, self._counts(size), strict=True)
        )
        return list(chain.from_iterable(drawn))

    def vocabulary_sample(self, size: int) -> list[Pair]:
        """`sample`, with the made pairs whose words and symbols should get pieces."""
        pairs, random = self.sample(size), Random(0)
        for index, count in enumerate(self._counts(size)):
            most = MOST_MADE_PER_PAIR * len(self.corpora.pairs[index])
            pairs += self._extras.made(index, min(count, most), random)
        return pairs

    def pool(self, number: int) -> list[Pair]:
        """The examples of one pool. Pool after pool goes through each corpus in shuffled passes."""
        return self.corpora.decent(list(self._examples(number)))

    def _examples(self, number: int) -> Iterator[Pair]:
        recipe = self.recipe
        random = Random(f"{recipe.seed} noise {number}")
        size = min(
            recipe.batch_tokens * PAIRS_PER_BATCH_TOKEN, recipe.tokens // RUN_TOKENS_PER_PAIR
        )
        counts = self._counts(max(SMALLEST_POOL, size), cooling=number >= COOLDOWN_POOL)
        for index, count in enumerate(counts):
            data, pairs = recipe.data[index], self.corpora.pairs[index]
            for position in self._positions(len(pairs), number * count, count):
                parts = [pairs[position]]
                if random.random() < data.join:
                    parts += random.choices(pairs, k=random.choice(JOINED) - 1)
                yield _untidy(noise.join(parts), data, random)
            for pair in self._extras.renamed(index, count, random):
                yield _untidy(pair, data, random)
            for pair in self._extras.made(index, count, random):
                yield _untidy(pair, data, random)

    def _counts(self, size: int, cooling: bool = False) -> list[int]:
        shares = [
            data.cooldown_share if cooling and data.cooldown_share else data.share
            for data in self.recipe.data
        ]
        return [max(1, round(size * share / sum(shares))) if share else 0 for share in shares]

    def _positions(self, size: int, start: int, count: int) -> list[int]:
        """`count` places from `start` on, in an endless row of shuffles of `range(size)`."""
        passes = range(start // size, (start + count) // size + 1)
        order = [np.random.default_rng([self.recipe.seed, n]).permutation(size) for n in passes]
        return np.concatenate(order)[start % size :][:count].tolist()


def _untidy(pair: Pair, data: Data, random: Random) -> Pair:
    source, target = pair
    if data.typos and random.random() < data.typos:
        source = noise.with_typos(pair, random, MISSPELT_WORDS)
    if random.random() < data.mistype:
        source = noise.mistype(source, random)
    return source, target
