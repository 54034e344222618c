"""Gives pairs made-up names and plain numbers, so that the model learns to carry them across."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import regex

from nmtviz.corpus.reading import Pair

_NAME = regex.compile(r"(?<![\w-])\p{Lu}\p{Ll}{2,}(?![\w-])")
_NUMBER = regex.compile(r"\d+")
_EITHER = regex.compile(f"{_NAME.pattern}|{_NUMBER.pattern}")
_SYLLABLE = regex.compile(r"[^aeiouy]*[aeiouy]+|.+")
_UNSEEN_CHARACTERS = (range(0x1F300, 0x1F650), range(0x4E00, 0x9FA0), range(0x100, 0x180))
RARELY = 1 / 20
# A roll from 0 to 1 takes the first of these that it is under, and else joins two names' syllables.
ODD_CHARACTER, TWO_NAMES, KNOWN_NAME = 0.02, 0.1, 0.55
SAME_LENGTH = 0.6  # the chance that a new number has as many digits as the old


class Swapper:
    """Finds the names and numbers that a pair carries across unchanged, and makes up others."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        # A name is a capitalised word that nearly always arrives as it is, and is not also a
        # common word, like "President" or "Commission".
        seen: Counter[str] = Counter()
        kept: Counter[str] = Counter()
        common: Counter[str] = Counter()
        for source, target in pairs:
            common.update(source.split())
            for word in _NAME.findall(source):
                seen[word] += 1
                if word in target:
                    kept[word] += 1
        self.names = sorted(
            word
            for word, count in seen.items()
            if kept[word] > count / 2 and common[word.lower()] <= RARELY * count
        )
        self._known = set(self.names)

    def applies(self, pair: Pair) -> bool:
        return bool(self._shared(pair, _NUMBER) or self._shared(pair, _NAME) & self._known)

    def replacements(self, pair: Pair, random: Random, names: Sequence[str] = ()) -> dict[str, str]:
        """A new name for each name and a new number for each number. `names` are not made up."""
        old = sorted(self._shared(pair, _NAME) & self._known)
        new = {name: random.choice(names) if names else self._name(random) for name in old}
        return new | {n: _number(n, random) for n in sorted(self._shared(pair, _NUMBER))}

    @staticmethod
    def _shared(pair: Pair, pattern: regex.Pattern[str]) -> set[str]:
        return set(pattern.findall(pair[0])) & set(pattern.findall(pair[1]))

    def _name(self, random: Random) -> str:
        roll = random.random()
        if roll < ODD_CHARACTER:
            return chr(random.choice(random.choice(_UNSEEN_CHARACTERS)))
        if roll < TWO_NAMES:
            return f"{self._name(random)} {self._name(random)}"
        if roll < KNOWN_NAME:
            return random.choice(self.names)
        head, tail = (_SYLLABLE.findall(random.choice(self.names).lower()) for _ in range(2))
        return "".join(head[: random.randint(1, 2)] + tail[-random.randint(1, 2) :]).capitalize()


def replaced(pair: Pair, new: dict[str, str]) -> Pair:
    source, target = (_EITHER.sub(lambda found: new.get(found[0], found[0]), text) for text in pair)
    return source, target


def _number(old: str, random: Random) -> str:
    """Another number, often of the same length. 1 stays, since its noun is singular."""
    if old == "1" or old.startswith("0"):
        return old
    digits = len(old) if len(old) == 3 or random.random() < SAME_LENGTH else random.randint(1, 4)
    return str(random.randrange(max(2, 10 ** (digits - 1)), 10**digits))
