"""The examples that are made from real pairs: with other names, other numbers, or listed words."""

from collections.abc import Callable, Iterator
from functools import cached_property
from random import Random

from nmtviz.corpus import names, numbers
from nmtviz.corpus.lexicon import Lexicon
from nmtviz.corpus.reading import Pair
from nmtviz.corpus.substitution import Substitution
from nmtviz.training.corpora import Corpora
from nmtviz.training.recipe import Recipe

PAIRS_SEARCHED = 200_000  # of each corpus, for pairs to change
SHORT_SOURCE = 120  # characters; a long sentence teaches no more about its number


class Extras:
    """Each method makes what goes with `count` real pairs of the corpus numbered `index`."""

    def __init__(self, recipe: Recipe, corpora: Corpora, sample: Callable[[], list[Pair]]) -> None:
        """`sample` gives the pairs from which names, numbers and words are studied."""
        self._recipe, self._corpora, self._sample = recipe, corpora, sample

    def renamed(self, index: int, count: int, random: Random) -> Iterator[Pair]:
        count = round(count * self._recipe.data[index].swap)
        if not (count and self._with_names[index]):
            return
        for _ in range(count):
            pair = random.choice(self._with_names[index])
            pair = names.replaced(pair, self._swapper.replacements(pair, random))
            if not self._corpora.is_shown(pair):
                yield pair

    def made(self, index: int, count: int, random: Random) -> list[Pair]:
        """Pairs with listed words, and pairs with numbers as people write them."""
        data, made = self._recipe.data[index], []
        if substitution := self._substitutions[index]:
            made += self._corpora.turned(
                [substitution.make(random) for _ in range(round(count * data.made))]
            )
        if with_numbers := self._with_numbers[index]:
            drawn = random.choices(with_numbers, k=round(count * data.numbers))
            made += [self._numbers.renumbered(pair, random) for pair in drawn]
        return [pair for pair in made if not self._corpora.is_held_out(pair)]

    @cached_property
    def _evidence(self) -> list[Pair]:
        pairs = self._sample()
        return Random(0).sample(pairs, len(pairs))

    @cached_property
    def _swapper(self) -> names.Swapper:
        return names.Swapper(self._evidence)

    @cached_property
    def _numbers(self) -> numbers.Numbers:
        return numbers.Numbers(self._evidence)

    @cached_property
    def _with_names(self) -> list[list[Pair]]:
        return [
            list(filter(self._swapper.applies, pairs[:PAIRS_SEARCHED])) if data.swap else []
            for data, pairs in zip(self._recipe.data, self._corpora.pairs, strict=True)
        ]

    @cached_property
    def _with_numbers(self) -> list[list[Pair]]:
        def suits(pair: Pair) -> bool:
            return len(pair[0]) < SHORT_SOURCE and any(numbers.carried(pair))

        return [
            list(filter(suits, pairs[:PAIRS_SEARCHED])) if data.numbers else []
            for data, pairs in zip(self._recipe.data, self._corpora.pairs, strict=True)
        ]

    @cached_property
    def _substitutions(self) -> list[Substitution | None]:
        """They work in the files' order, which is that of the word lists."""
        turned, languages = self._corpora.turned, self._recipe.languages
        if self._recipe.reverse:
            languages = languages[::-1]
        found: list[Substitution | None] = []
        for entries, pairs in zip(self._corpora.word_lists, self._corpora.pairs, strict=True):
            if entries:
                lexicon = Lexicon(entries, turned(self._evidence), languages)
                found.append(Substitution(lexicon, turned(pairs[:PAIRS_SEARCHED])))
            else:
                found.append(None)
        return found
