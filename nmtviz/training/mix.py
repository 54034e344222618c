"""A recipe's corpora: read, cleared of everything held out, mixed and made noisy."""

import glob
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from nmtviz import examples
from nmtviz.corpus import noise, tasks
from nmtviz.corpus.reading import MIN_PAIRS, Pair, read_corpus
from nmtviz.errors import UserError
from nmtviz.training.recipe import Data, Recipe
from nmtviz.words import bare

DEV_PAIRS = 300
COOLDOWN_POOL = 10**6  # pools from this number on are mixed by their cooldown shares
JOINED = (2, 2, 2, 3, 3, 3, 4, 5, 6, 8)  # how many sentences a joined example has


class Mix:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        """The recipe's file names are relative to `folder`."""
        self.recipe, self.folder = recipe, folder
        self.skipped: list[str] = []
        corpora = [self._read(data) for data in recipe.data]
        if (fewest := min(map(len, corpora))) < MIN_PAIRS:
            raise UserError(f"Too few pairs: {fewest}, and training needs at least {MIN_PAIRS}.")
        if recipe.dev:
            self.dev = self._read(Data(files=[recipe.dev]))
        else:
            first = corpora[0]
            self.dev = Random(0).sample(first, min(DEV_PAIRS, max(1, len(first) // 20)))
        self.probes = examples.probes(recipe.data[0].task, recipe.languages) or [
            min(self.dev, key=lambda pair: abs(len(pair[0]) - 28))
        ]
        unseen = chain(
            self.dev, self.probes, *(self._read(Data(files=[f])) for f in recipe.exclude)
        )
        self._shown = {bare(text) for text in examples.shown()}
        held_out = self._shown | {bare(source) or source for source, _ in unseen}
        # Many sources may share a target, so a target only counts if the app shows it.
        self.corpora = [
            [p for p in pairs if (bare(p[0]) or p[0]) not in held_out and not self._is_shown(p[1])]
            for pairs in corpora
        ]
        if (fewest := min(map(len, self.corpora))) < MIN_PAIRS // 2:
            raise UserError(f"Too few different pairs: {fewest} are left to train on.")
        if not recipe.tokens:  # about 12 passes, at 4 bytes a piece
            size = sum(len(target.encode()) for _, target in chain.from_iterable(self.corpora))
            self.recipe = replace(recipe, tokens=min(max(3 * size, 100_000), 5_000_000))

    def _is_shown(self, text: str) -> bool:
        return bare(text) in self._shown

    def _read(self, data: Data) -> list[Pair]:
        if data.task:
            pairs = tasks.generate(data.task)
        else:
            second = self.folder / data.target_file if data.target_file else None
            pairs = []
            for path in chain.from_iterable(map(self._matches, data.files)):
                corpus = read_corpus(path, second, data.columns)
                pairs += corpus.pairs
                self.skipped += [f"{path.name}: {line}" for line in corpus.skips()]
        return [(target, source) for source, target in pairs] if self.recipe.reverse else pairs

    def _matches(self, pattern: str) -> list[Path]:
        names = [] if (self.folder / pattern).exists() else glob.glob(pattern, root_dir=self.folder)
        return [self.folder / name for name in sorted(names) or [pattern]]

    @cached_property
    def fingerprint(self) -> int:
        """Changes when any training pair does."""
        checksum = 0
        for source, target in chain.from_iterable(self.corpora):
            checksum = zlib.crc32(f"{source}\t{target}\n".encode(), checksum)
        return checksum

    def sample(self, size: int) -> list[Pair]:
        """Up to `size` clean pairs, in the proportions of the mix."""
        drawn = (
            Random(0).sample(pairs, min(len(pairs), count))
            for pairs, count in zip(self.corpora, self._counts(size), strict=True)
        )
        return list(chain.from_iterable(drawn))

    def pool(self, number: int) -> Iterator[Pair]:
        """The examples of one pool. Pool after pool goes through each corpus in shuffled passes."""
        recipe = self.recipe
        random = Random(f"{recipe.seed} noise {number}")
        size = max(500, min(recipe.batch_tokens * 20, recipe.tokens // 100))
        for index, count in enumerate(self._counts(size, number >= COOLDOWN_POOL)):
            data, pairs = recipe.data[index], self.corpora[index]
            for position in self._positions(len(pairs), number * count, count):
                parts = [pairs[position]]
                if random.random() < data.join:
                    parts += random.choices(pairs, k=random.choice(JOINED) - 1)
                source, target = noise.join(parts)
                if random.random() < data.mistype:
                    source = noise.mistype(source, random)
                yield source, target
            yield from self._swapped(index, round(count * data.swap), random)

    def _swapped(self, index: int, count: int, random: Random) -> Iterator[Pair]:
        for _ in range(count if count and self._swappable[index] else 0):
            pair = random.choice(self._swappable[index])
            source, target = noise.replaced(pair, self._swapper.replacements(pair, random))
            if not (self._is_shown(source) or self._is_shown(target)):
                mistyped = random.random() < self.recipe.data[index].mistype
                yield noise.mistype(source, random) if mistyped else source, target

    @cached_property
    def _swapper(self) -> noise.Swapper:
        return noise.Swapper(self.sample(600_000))

    @cached_property
    def _swappable(self) -> list[list[Pair]]:
        return [
            list(filter(self._swapper.applies, pairs[:200_000])) if data.swap else []
            for data, pairs in zip(self.recipe.data, self.corpora, strict=True)
        ]

    def _counts(self, size: int, cooling: bool = False) -> list[int]:
        shares = [cooling * data.cooldown_share or data.share for data in self.recipe.data]
        return [max(1, round(size * share / sum(shares))) for share in shares]

    def _positions(self, size: int, start: int, count: int) -> Iterable[int]:
        passes = range(start // size, (start + count) // size + 1)
        order = [np.random.default_rng([self.recipe.seed, n]).permutation(size) for n in passes]
        return np.concatenate(order)[start % size :][:count].tolist()
