"""Two models on the same sentence, judged by what a third makes of their translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from nmtviz.lesson.reading import Reading
from nmtviz.lesson.wording import counted
from nmtviz.model.config import Generation
from nmtviz.results import NO_EDITS, Hypothesis, Translation

# A winner misses fewer words: by this many, and by this share of the sentence.
# benchmarks/verdicts.py measures how often such a verdict is right.
MARGIN_WORDS, MARGIN_SHARE = 2, 0.1
MOST_MISSED = 0.5  # the share of the words that a winner may miss
_WINNERS = {
    Generation.ATTENTION.value: "Attention",
    Generation.FIXED_VECTOR.value: "The model without attention",
}


@dataclass(frozen=True)
class Attempt:
    translation: Translation
    guess: Hypothesis
    reading: Reading | None  # None where no model translates the other way
    summary: Sequence[float] = ()  # the fixed vector, for a model without attention
    start_only: bool = False  # that vector starts the decoder, and is not given again
    label: str = ""  # what tells its model from the other one
    name: str = ""  # its model's


class Verdict(Enum):
    EDITED = auto()
    SAME = auto()
    UNJUDGED = auto()
    BOTH_FAIL = auto()
    ALIKE = auto()
    FIRST = auto()
    SECOND = auto()

    @property
    def has_winner(self) -> bool:
        return self in (Verdict.FIRST, Verdict.SECOND)


def judged(first: Attempt, second: Attempt) -> Verdict:
    if first.translation.edits != NO_EDITS or second.translation.edits != NO_EDITS:
        return Verdict.EDITED
    if first.guess.text == second.guess.text:
        return Verdict.SAME
    if not (first.reading and second.reading):
        return Verdict.UNJUDGED
    words, missed = first.reading.words, (first.reading.missed, second.reading.missed)
    if min(missed) > MOST_MISSED * words:
        return Verdict.BOTH_FAIL
    if max(missed) - min(missed) < max(MARGIN_WORDS, MARGIN_SHARE * words):
        return Verdict.ALIKE
    return Verdict.FIRST if missed[0] < missed[1] else Verdict.SECOND


def verdict(first: Attempt, second: Attempt) -> str:
    found = judged(first, second)
    if found is Verdict.EDITED:
        return "No verdict: you have edited one of them."
    if found is Verdict.SAME:
        return "The same: both models wrote this."
    if not (first.reading and second.reading):
        return "They differ at the highlighted words."
    if found is Verdict.BOTH_FAIL:
        return "No winner: both miss most of the words."
    if found is Verdict.ALIKE:
        return "They are alike: too close to name a winner."
    label = (first if found is Verdict.FIRST else second).label
    winner = _WINNERS.get(label, f"“{label}”")
    fewer, more = sorted((first.reading.missed, second.reading.missed))
    own = counted(fewer, "word") if fewer else "no word"
    return f"{winner} wins here: it misses {own}, and the other misses {more}."
