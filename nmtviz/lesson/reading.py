"""Which words of a sentence got across, according to a model that translates the other way.

That reader writes its own read-back, and is also made to write the original. A word is lost only
if the read-back lacks it and the reader finds it very unlikely, so a synonym is no loss.
"""

from dataclasses import dataclass

from nmtviz.lesson.differences import missing
from nmtviz.results import Hypothesis, Translation
from nmtviz.text.words import Span, is_word

UNLIKELY = 0.0005  # chosen with benchmarks/verdicts.py


@dataclass(frozen=True)
class Reading:
    read_back: str
    words: int  # in the original
    lost: list[Span]  # in the original
    copied: list[Span]  # carried there and back untranslated, which is not getting across

    @property
    def missed(self) -> int:
        return len(self.lost) + len(self.copied)


def reading(guess: Hypothesis, read_back: str, forced: Translation) -> Reading:
    """`forced` is the reader's result when it has to turn `guess` into the original."""
    original = forced.hypotheses[0]
    # The writer's marks and the reader's each know of words that the other's file may not.
    unknown = {mark.word.lower() for mark in guess.marks if mark.kind == "copied"}
    unknown |= {mark.word.lower() for mark in forced.source_marks if mark.seen is not None}
    places = [i for i, word in enumerate(original.words) if is_word(word)]
    capitalised = [i for i in places[1:] if original.words[i][0].isupper()]
    names = capitalised if len(capitalised) < len(places) / 2 else []  # a name should be copied
    copied = [i for i in places if original.words[i].lower() in unknown and i not in names]
    lacking = missing(original.words, read_back).difference(copied)
    lost = [i for i in sorted(lacking) if original.probabilities[i] < UNLIKELY]
    return Reading(
        read_back,
        len(places),
        [original.spans[i] for i in lost],
        [original.spans[i] for i in copied],
    )
