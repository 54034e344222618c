"""A recipe's corpora and word lists: read, and cleared of all that training must not see."""

import glob
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random

from nmtviz.corpus import numbers, tasks
from nmtviz.corpus.reading import MIN_PAIRS, Corpus, Options, Pair, read_corpus
from nmtviz.corpus.wordlist import Entry, read_word_lists
from nmtviz.errors import UserError
from nmtviz.lesson import examples
from nmtviz.store.card import UNNAMED
from nmtviz.text import offensive
from nmtviz.text.words import bare
from nmtviz.training.recipe import Data, Recipe

DEV_PAIRS = 300
DEV_SHARE = 1 / 20  # of a small corpus
PROBE_CHARACTERS = 28  # a matrix of about this length is easy to read


class Corpora:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        """The recipe's file names are relative to `folder`."""
        self._recipe, self._folder = recipe, folder
        self.files: list[tuple[str, Corpus]] = []  # how each was read
        read = [self._read(data, self.files) for data in recipe.data]
        named = self.files[0][1].languages if self.files else None
        self.languages = recipe.languages
        if named and recipe.languages == UNNAMED:
            self.languages = named[::-1] if recipe.reverse else named
        self.left_out: Counter[str] = Counter()  # pairs, by reason
        if (fewest := min(map(len, read))) < MIN_PAIRS:
            raise UserError(f"Too few pairs: {fewest}, and training needs at least {MIN_PAIRS}.")
        if recipe.dev:
            self.dev = self._read(Data(files=[recipe.dev]))
        else:
            self.dev = Random(0).sample(read[0], min(DEV_PAIRS, int(len(read[0]) * DEV_SHARE)))
        self.probes = examples.probes(recipe.data[0].task, self.languages) or [
            min(self.dev, key=lambda pair: abs(len(pair[0]) - PROBE_CHARACTERS))
        ]
        excluded = (self._read(Data(files=[pattern])) for pattern in recipe.exclude)
        unseen = list(chain(self.dev, self.probes, *excluded))
        self._shown = {bare(text) for text in examples.shown()}
        self._unseen_sources = self._shown | {bare(source) or source for source, _ in unseen}
        self._unseen = self._unseen_sources | {bare(target) for _, target in unseen}

        self.pairs = [self._cleared(*each) for each in zip(read, recipe.data, strict=True)]
        if (fewest := min(map(len, self.pairs))) < MIN_PAIRS // 2:
            raise UserError(f"Too few different pairs: {fewest} are left to train on.")
        self.word_lists = [self._word_list(data) for data in recipe.data]

    def is_shown(self, pair: Pair) -> bool:
        """Whether the app shows either side."""
        return not self._shown.isdisjoint(map(bare, pair))

    def is_held_out(self, pair: Pair) -> bool:
        """Whether either side is shown, or belongs to a dev or test pair."""
        return not self._unseen.isdisjoint(map(bare, pair))

    def decent(self, pairs: list[Pair]) -> list[Pair]:
        """`pairs` without the offensive ones, if the recipe asks for that."""
        if not self._recipe.drop_offensive:
            return pairs
        in_source, in_target = (
            offensive.among([pair[side] for pair in pairs], language)
            for side, language in enumerate(self.languages)
        )
        found = zip(pairs, in_source, in_target, strict=True)
        return [pair for pair, here, there in found if not (here or there)]

    def turned(self, pairs: list[Pair]) -> list[Pair]:
        """From the files' order to the model's, or back."""
        return [(target, source) for source, target in pairs] if self._recipe.reverse else pairs

    @cached_property
    def fingerprint(self) -> int:
        """Changes when any training pair or listed word does."""
        checksum = 0
        for source, target in chain.from_iterable(self.pairs):
            checksum = zlib.crc32(f"{source}\t{target}\n".encode(), checksum)
        for entry in chain.from_iterable(self.word_lists):
            row = (entry.word, entry.translation, entry.part, entry.gender)
            checksum = zlib.crc32("\t".join(row).encode(), checksum)
        return checksum

    def _cleared(self, pairs: list[Pair], data: Data) -> list[Pair]:
        # Many sources may share a target, so a target only counts if the app shows it.
        unseen = [
            (source, target)
            for source, target in pairs
            if (bare(source) or source) not in self._unseen_sources
            and bare(target) not in self._shown
        ]
        decent = kept = self.decent(unseen)
        if data.numbers:
            kept = [pair for pair in decent if not numbers.loses_digits(pair)]
        self.left_out += Counter(
            {
                "set aside for scoring, or among the app's examples": len(pairs) - len(unseen),
                "offensive": len(unseen) - len(decent),
                "a number's digits differ between the sides": len(decent) - len(kept),
            }
        )
        return kept

    def _word_list(self, data: Data) -> list[Entry]:
        entries = read_word_lists(self._paths(data.words))
        pairs = self.turned([(entry.word, entry.translation) for entry in entries])
        decent = set(self.decent(pairs))
        return [entry for entry, pair in zip(entries, pairs, strict=True) if pair in decent]

    def _read(self, data: Data, account: list[tuple[str, Corpus]] | None = None) -> list[Pair]:
        if data.task:
            return self.turned(tasks.generate(data.task))
        recipe, pairs = self._recipe, []
        languages = recipe.languages[::-1] if recipe.reverse else recipe.languages
        options = Options(data.columns, data.encoding, data.header, languages)
        second = [self._folder / data.target_file] if data.target_file else []
        for path in self._paths(data.files):
            corpus = read_corpus(path, *second, options=options)
            pairs += corpus.pairs
            if corpus.languages:  # the next file may have its columns the other way round
                options = replace(options, languages=corpus.languages)
            if account is not None:
                account.append((path.name, corpus))
        return self.turned(pairs)

    def _paths(self, patterns: Iterable[str]) -> list[Path]:
        """A pattern that matches nothing stays as it is, for the reader to complain of."""
        paths = []
        for pattern in patterns:
            is_name = (self._folder / pattern).exists()
            names = [] if is_name else sorted(glob.glob(pattern, root_dir=self._folder))
            paths += [self._folder / name for name in names or [pattern]]
        return paths
