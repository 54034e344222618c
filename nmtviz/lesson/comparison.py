"""Two models on the same sentence, judged by what a third makes of their translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from nmtviz.lesson.reading import Reading
from nmtviz.lesson.wording import counted
from nmtviz.results import NO_EDITS, Hypothesis, Translation

# A winner misses fewer words: by this many, and by this share of the sentence.
# benchmarks/verdicts.py measures how often such a verdict is right.
MARGIN_WORDS, MARGIN_SHARE = 2, 0.1
MOST_MISSED = 0.5  # the share of the words that a winner may miss


@dataclass(frozen=True)
class Attempt:
    translation: Translation
    guess: Hypothesis
    reading: Reading | None  # None where no model translates the other way
    summary: Sequence[float] = ()  # the fixed vector, for a model without attention
    start_only: bool = False  # that vector starts the decoder, and is not given again


class Verdict(Enum):
    EDITED = auto()
    SAME = auto()
    UNJUDGED = auto()
    BOTH_FAIL = auto()
    ALIKE = auto()
    ATTENTION = auto()
    FIXED = auto()

    @property
    def has_winner(self) -> bool:
        return self in (Verdict.ATTENTION, Verdict.FIXED)


def judged(attention: Attempt, fixed: Attempt) -> Verdict:
    if attention.translation.edits != NO_EDITS or fixed.translation.edits != NO_EDITS:
        return Verdict.EDITED
    if attention.guess.text == fixed.guess.text:
        return Verdict.SAME
    if not (attention.reading and fixed.reading):
        return Verdict.UNJUDGED
    words, missed = attention.reading.words, (attention.reading.missed, fixed.reading.missed)
    if min(missed) > MOST_MISSED * words:
        return Verdict.BOTH_FAIL
    if max(missed) - min(missed) < max(MARGIN_WORDS, MARGIN_SHARE * words):
        return Verdict.ALIKE
    return Verdict.ATTENTION if missed[0] < missed[1] else Verdict.FIXED


def verdict(attention: Attempt, fixed: Attempt) -> str:
    found = judged(attention, fixed)
    if found is Verdict.EDITED:
        return "No verdict: you have edited one of them."
    if found is Verdict.SAME:
        return "The same: both models wrote this."
    if not (attention.reading and fixed.reading):
        return "They differ at the highlighted words."
    if found is Verdict.BOTH_FAIL:
        return "No winner: both miss most of the words."
    if found is Verdict.ALIKE:
        return "They are alike: too close to name a winner."
    winner = "Attention" if found is Verdict.ATTENTION else "The model without attention"
    fewer, more = sorted((attention.reading.missed, fixed.reading.missed))
    own = counted(fewer, "word") if fewer else "no word"
    return f"{winner} wins here: it misses {own}, and the other misses {more}."
