"""The tour's steps. Each says one thing, and words it from the real result for its sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nmtviz.errors import UserError
from nmtviz.lesson import differences, examples, exhibits, findings
from nmtviz.lesson.comparison import Attempt, verdict
from nmtviz.lesson.contestant import Contestant
from nmtviz.lesson.exhibits import Slide
from nmtviz.lesson.reading import Reading
from nmtviz.lesson.wording import Phrase, Source, percent
from nmtviz.limits import DEFAULT_BEAM
from nmtviz.text.words import is_word

GUESSES = 3


@dataclass(frozen=True)
class Stage:
    """The two models of the tour."""

    with_attention: Contestant
    without_attention: Contestant

    def attention(self, text: str, beam: int = DEFAULT_BEAM) -> Attempt:
        return self.with_attention.best_attempt(text, beam)

    def fixed(self, text: str) -> Attempt:
        return self.without_attention.best_attempt(text)


def _read(attempt: Attempt) -> Reading:
    if attempt.reading is None:
        raise UserError("That is too long to read back. Try a shorter sentence.")
    return attempt.reading


def _quoted(attempt: Attempt) -> Source:
    return Source(f"“{_read(attempt).read_back}”")


def not_word_for_word(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    words, guess = attempt.translation.source_words, attempt.guess
    origins = np.array(guess.alignment)[:, :-1].argmax(1)
    written = [(w, words[j]) for w, j in zip(guess.words, origins, strict=True) if is_word(w)]
    facts, given = [], list(filter(is_word, words))
    if len(given) != len(written):
        facts.append(f"{len(given)} words became {len(written)}. ")
    if findings.crossings(attempt.translation, guess):
        facts.append("Some changed places. ")
    if facts:
        lesson = [*facts, "Swapping each word for another would not work."]
    else:
        lesson = ["This one happens to go word for word. Try one with a colour, or “not”."]
    return Slide(
        ["This French was written just now, by a program that learned from examples."],
        exhibits.Origins(given, written),
        lesson,
    )


def one_list(stage: Stage, text: str) -> Slide:
    attempt = stage.fixed(text)
    return Slide(
        ["Read the sentence into one list of numbers. Then write the French from that alone."],
        exhibits.Funnel(attempt),
        ["To check, a second program turns the French back: ", _quoted(attempt)],
    )


def guess_the_loss(stage: Stage, text: str) -> Slide:
    attempt = stage.fixed(text)
    return Slide(
        [f"The list always has {len(attempt.summary)} numbers, however long the sentence is."],
        exhibits.Sentence(text),
        [f"Your guess: how many of these {_read(attempt).words} words will be lost?"],
    )


def the_loss(stage: Stage, text: str) -> Slide:
    attempt = stage.fixed(text)
    reading = _read(attempt)
    moral = "It did not all fit." if reading.lost else "Try a longer one."
    count = f"{reading.missed} of {reading.words} words did not get across. "
    return Slide([], exhibits.RoundTrip(attempt, reading), [count, moral])


def looking_back(stage: Stage, text: str) -> Slide:
    return Slide(
        ["Keep notes on every word. For each French word, look back at the ones that matter."],
        exhibits.Links(stage.attention(text)),
        ["This looking back is called attention."],
    )


def the_rescue(stage: Stage, text: str) -> Slide:
    attention, fixed = stage.attention(text), stage.fixed(text)
    return Slide([], exhibits.RoundTrip(attention, _read(attention)), [verdict(attention, fixed)])


def guess_the_look(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    guess = attempt.guess
    runs = findings.crossings(attempt.translation, guess)
    row = runs[0][0][0] if runs else findings.highlight(attempt.translation, guess)
    return Slide(
        ["We have stopped it part of the way through."],
        exhibits.Paused(text, guess.text[: guess.spans[row][0]]),
        ["Your guess: which English word will it look at next?"],
    )


def the_look(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    translation, guess = attempt.translation, attempt.guess
    lead: Phrase = ["No lines cross here: the French keeps the English order."]
    if runs := findings.crossings(translation, guess):
        _, column = runs[0][0]
        skipped_to = Source(translation.source_words[column])
        swapped = findings.reordering(translation, guess, runs[0])
        lead = ["It jumps ahead to ", skipped_to, ", then goes back: ", *swapped, "."]
    if text != examples.TOUR["gender"]:
        lesson = "French nouns are masculine or feminine. Change a noun, and see what else changes."
        return Slide(lead, exhibits.Links(attempt), [lesson])
    other = stage.attention(examples.TOUR["other gender"])
    words = other.translation.source_words
    noun = words[min(differences.changed(words, translation.source_words))]
    return Slide(
        lead,
        exhibits.Links(attempt),
        ["French nouns have a gender, and other words follow it. With ", Source(noun), ": "],
        contrast=(other.guess, guess),
    )


def several_guesses(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text, GUESSES)
    return Slide(
        [f"A word can turn out badly later. So it keeps {GUESSES} guesses going at once."],
        exhibits.Tree(attempt),
        ["Only at the end does it pick a winner, highlighted: ", _quoted(attempt)],
    )


def untaught(stage: Stage, _: str) -> Slide:
    card = stage.with_attention.model.card
    return Slide(
        [],
        exhibits.Replay(card.history, card.languages),
        ["It only saw sentences and their translations. Looking in the right place paid off."],
    )


def not_understanding(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    sharpness = fmean(map(max, attempt.guess.alignment or []))
    lead = f"On average, {percent(sharpness)} of each look goes to one word. But is it right?"
    if text == examples.TOUR["idiom"]:
        lead = "Clear looks, wrong answer: the French says the exam was a real slice of cake."
    return Slide(
        [lead],
        exhibits.Links(attempt),
        ["Attention shows where it looked. It does not show why, or whether it understood."],
    )


class Step(NamedTuple):
    title: str
    example: str | None  # None for the recorded step, which takes no sentence
    make: Callable[[Stage, str], Slide]
    asks: bool = False  # a question to the room, which the next step answers

    def slide(self, stage: Stage, own: str = "") -> Slide:
        """`own` is the audience's sentence, if they gave one."""
        return self.make(stage, own or self.example or "")


_LONG = examples.story(5)
STEPS: Sequence[Step] = (
    Step("Translating is not word for word", examples.TOUR["word for word"], not_word_for_word),
    Step("A first idea: squeeze it into numbers", examples.TOUR["short"], one_list),
    Step("What if the sentence is long?", _LONG, guess_the_loss, asks=True),
    Step("One list is not enough", _LONG, the_loss),
    Step("A better idea: look back", examples.TOUR["short"], looking_back),
    Step("The long sentence again, with attention", _LONG, the_rescue),
    Step("Where will it look?", examples.TOUR["gender"], guess_the_look, asks=True),
    Step("Word order and gender", examples.TOUR["gender"], the_look),
    Step("It keeps several guesses", examples.TOUR["guesses"], several_guesses),
    Step("Nobody taught it where to look", None, untaught),
    Step("Looking is not understanding", examples.TOUR["idiom"], not_understanding),
)
