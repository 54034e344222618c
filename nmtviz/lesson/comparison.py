"""Two models on the same sentence, judged by what a third reads back from their translations."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nmtviz.lesson import differences
from nmtviz.results import Hypothesis, Translation
from nmtviz.text.words import is_word

MOST_CLAUSES, SHORTEST_CLAUSE = 8, 3
_CLAUSE_BREAK = re.compile(r"(?<=[,;.!?])\s+|\s+(?=(?:and|but|because|when|until|while|who)\s)")


@dataclass(frozen=True)
class Attempt:
    translation: Translation
    guess: Hypothesis
    read_back: str | None  # None where no model translates the other way
    summary: Sequence[float] = ()  # the fixed vector, for a model without attention

    @cached_property
    def lost(self) -> set[int]:
        return differences.missing(self.translation.source_words, self.read_back or "")

    @property
    def words(self) -> int:
        return len(list(filter(is_word, self.translation.source_words)))

    @property
    def kept(self) -> int:
        return self.words - len(self.lost)


def verdict(attention: Attempt, fixed: Attempt) -> str:
    if attention.guess.text == fixed.guess.text:
        return "A tie: both models wrote the same."
    if attention.read_back is None:
        return "The marked words are where the two differ."
    if attention.kept == fixed.kept:
        return f"A tie: {fixed.kept} of {fixed.words} words came back from each."
    winner = "Attention" if attention.kept > fixed.kept else "The model without attention"
    most, least = sorted((attention.kept, fixed.kept), reverse=True)
    return f"{winner} wins here: {most} of {fixed.words} words came back, against {least}."


def stages(text: str) -> list[str]:
    """`text` up to each of its clauses, each closed with a full stop."""
    text = text.strip()
    ends = [found.start() for found in _CLAUSE_BREAK.finditer(text)]
    ends = [end for end in ends if len(text[:end].split()) >= SHORTEST_CLAUSE]
    stride = max(1, math.ceil(len(ends) / (MOST_CLAUSES - 1)))
    parts = (text[:end].rstrip(",;") for end in ends[::stride])
    return [f"{part}." if part[-1].isalnum() else part for part in parts] + [text]
