"""What one side of a corpus shows about its words: how common they are, and what comes before."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from nmtviz.corpus.grammar import Grammar
from nmtviz.text.words import UNSPACED, split

Tokens = tuple[str, ...]
WELL_KNOWN = 15  # a word seen this often would have shown each form that it has


@lru_cache(maxsize=2**20)
def _chunk_tokens(chunk: str) -> Tokens:
    found: list[str] = []
    for word in split(chunk):
        found += list(word) if UNSPACED.match(word) else [word]
    return tuple(found)


def tokens(text: str) -> Tokens:
    """The words of `text` in lower case. In a script without spaces, its characters."""
    return tuple(token for chunk in text.lower().split() for token in _chunk_tokens(chunk))


def places(phrase: Tokens, sentence: Tokens) -> list[int]:
    """Where `phrase` starts in `sentence`."""
    if phrase[0] not in sentence:
        return []
    return [at for at in range(len(sentence)) if sentence[at : at + len(phrase)] == phrase]


class Usage:
    def __init__(self, texts: Sequence[str], grammar: Grammar) -> None:
        self.grammar = grammar
        self.sentences = [tokens(text) for text in texts]
        neighbours: Counter[tuple[str, str]] = Counter()
        for sentence in self.sentences:
            neighbours.update(pairwise(("", *sentence)))
        self.before: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (previous, word), count in neighbours.items():
            self.before[word][previous] = count

    def count(self, phrase: str) -> int:
        """How often `phrase` occurs. For three words or more, at most this often."""
        words = tokens(phrase)
        if len(words) == 1:
            return self.before[words[0]].total()
        return min(self.before[word][previous] for previous, word in pairwise(words))

    def form(self, word: str, part: str, name: str) -> str | None:
        """The regular form, unless the corpus suggests that there is none, as with "sheeps"."""
        inflected = self.grammar.inflect(word, part, name)
        if inflected and not self.count(inflected) and self.count(word) >= WELL_KNOWN:
            return None
        return inflected

    def starts_with_vowel(self, phrase: str) -> bool:
        """By sound, as far as the corpus shows: "an hour" and "l'hôtel", but "le hibou"."""
        first = tokens(phrase)[0]
        before = self.before[first]
        vowel = sum(before[word] for word in self.grammar.before_vowel)
        consonant = sum(before[word] for word in self.grammar.before_consonant)
        if first[0] in "hy" and vowel != consonant:  # letters that go either way
            return vowel > consonant
        return self.grammar.looks_like_vowel(first)
