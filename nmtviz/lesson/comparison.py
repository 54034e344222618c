"""Two or three models on the same sentence, judged by what another makes of their translations."""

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
_SUBJECTS = {
    Generation.ATTENTION.value: "Attention",
    Generation.FIXED_VECTOR.value: "The model without attention",
    Generation.TRANSFORMER.value: "The Transformer",
}


@dataclass(frozen=True)
class Attempt:
    translation: Translation
    guess: Hypothesis
    reading: Reading | None  # None where no model translates the other way
    summary: Sequence[float] = ()  # the fixed vector, for a model without attention
    start_only: bool = False  # that vector starts the decoder, and is not given again
    label: str = ""  # what tells its model from the others
    generation: Generation = Generation.ATTENTION
    name: str = ""  # its model's

    @property
    def missed(self) -> int:
        return self.reading.missed if self.reading else 0


class Verdict(Enum):
    EDITED = auto()
    SAME = auto()
    UNJUDGED = auto()
    ALL_FAIL = auto()
    ALIKE = auto()
    WINNER = auto()
    LOSER = auto()  # of three, two are alike and one is clearly worse

    @property
    def is_clear(self) -> bool:
        return self in (Verdict.WINNER, Verdict.LOSER)


def ranked(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The one that missed the fewest words first."""
    return sorted(attempts, key=lambda attempt: attempt.missed)


def judged(*attempts: Attempt) -> Verdict:
    if any(attempt.translation.edits != NO_EDITS for attempt in attempts):
        return Verdict.EDITED
    if len({attempt.guess.text for attempt in attempts}) == 1:
        return Verdict.SAME
    readings = [attempt.reading for attempt in attempts if attempt.reading]
    if len(readings) < len(attempts):
        return Verdict.UNJUDGED
    words, missed = readings[0].words, sorted(reading.missed for reading in readings)
    if missed[0] > MOST_MISSED * words:
        return Verdict.ALL_FAIL
    margin = max(MARGIN_WORDS, MARGIN_SHARE * words)
    if missed[1] - missed[0] >= margin:
        return Verdict.WINNER
    return Verdict.LOSER if missed[-1] - missed[-2] >= margin else Verdict.ALIKE


def verdict(*attempts: Attempt) -> str:
    found, order = judged(*attempts), ranked(attempts)
    everyone = "both" if len(attempts) == 2 else "all three"
    if found is Verdict.WINNER:
        return _set_apart(order[0], "wins", order[1:])
    if found is Verdict.LOSER:
        return _set_apart(order[-1], "falls behind", order[:-1])
    return {
        Verdict.EDITED: "No verdict: you have edited one of them.",
        Verdict.SAME: f"The same: {everyone} models wrote this.",
        Verdict.UNJUDGED: "They differ at the highlighted words.",
        Verdict.ALL_FAIL: f"No winner: {everyone} miss most of the words.",
        Verdict.ALIKE: "They are alike: too close to name a winner.",
    }[found]


def _set_apart(one: Attempt, does: str, others: Sequence[Attempt]) -> str:
    subject = _SUBJECTS.get(one.label, f"“{one.label}”")
    own = counted(one.missed, "word") if one.missed else "no word"
    counts = " and ".join(dict.fromkeys(str(other.missed or "none") for other in others))
    theirs = "the others miss" if others[1:] else "the other misses"
    return f"{subject} {does} here: it misses {own}, and {theirs} {counts}."
