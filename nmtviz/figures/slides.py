"""The tour's steps. Each says one thing, and words it from the real result for its sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from nmtviz import examples
from nmtviz.figures import alignment, compare, differences, findings, learning, links, tree
from nmtviz.figures.compare import Attempt
from nmtviz.figures.markup import Html, el, is_word, join, percent, source_word, target_word

GUESSES = 3


@dataclass(frozen=True)
class Stage:
    """What a step may ask of the models."""

    attention: Callable[..., Attempt]  # (text, beam = 5)
    fixed: Callable[[str], Attempt]
    history: learning.History
    presenter: bool


class Slide(NamedTuple):
    lead: Any  # above the picture
    picture: Any
    lesson: Any  # below it


def not_word_for_word(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    words, guess = attempt.translation.source_words, attempt.guess
    origins = np.array(guess.alignment)[:, :-1].argmax(1)
    written = [
        (word, int(j)) for word, j in zip(guess.words, origins, strict=True) if is_word(word)
    ]
    picture = [
        el("p", "label", "English"),
        el("div", "tiles", (el("span", "source", word) for word in words if is_word(word))),
        el("p", "label", "French, with the English word that each came from"),
        el(
            "div",
            "tiles",
            (el("span", "", target_word(w), el("span", "source", words[j])) for w, j in written),
        ),
    ]
    facts = [f"{attempt.words} words became {len(written)}."] * (attempt.words != len(written))
    facts += ["Some changed places."] * bool(findings.crossings(attempt.translation, guess))
    lesson = f"{' '.join(facts)} Swapping each word for another would not work."
    return Slide(
        "This French was written just now, by a program that learned from examples.",
        picture,
        lesson
        if facts
        else "This one happens to go word for word. Try one with a colour, or “not”.",
    )


def one_list(stage: Stage, text: str) -> Slide:
    attempt = stage.fixed(text)
    return Slide(
        "Read the sentence into one list of numbers. Then write the French from that alone.",
        links.funnel(attempt.translation, attempt.guess, attempt.summary),
        [
            "To check, a second program turns the French back: ",
            el("span", "source", f"“{attempt.read_back}”"),
        ],
    )


def _round_trip(attempt: Attempt) -> Html:
    original = differences.marked_source(attempt.translation, attempt.lost, "del")
    return join(
        el("p", "label", "What went in, with the lost words struck out"),
        el("p", "source", original),
        el("p", "label", "The French"),
        el("p", "target", attempt.guess.text),
        el("p", "label", "Turned back into English by the second program"),
        el("p", "read-back", attempt.read_back),
    )


def guess_the_loss(stage: Stage, text: str) -> Slide:
    attempt = stage.fixed(text)
    return Slide(
        f"The list always has {len(attempt.summary)} numbers, however long the sentence is.",
        el("p", "source big", text),
        f"Your guess: how many of these {attempt.words} words will come back?",
    )


def the_loss(stage: Stage, text: str) -> Slide:
    attempt = stage.fixed(text)
    moral = "It did not all fit." if attempt.lost else "This one fitted. Try a longer one."
    return Slide(
        None, _round_trip(attempt), f"{attempt.kept} of {attempt.words} words came back. {moral}"
    )


def _links(attempt: Attempt, gap: float = 120) -> Html:
    both = attempt.translation, attempt.guess
    return alignment.pickable("", *both, alignment.captions(*both), links.links(*both, gap))


def looking_back(stage: Stage, text: str) -> Slide:
    return Slide(
        "Keep notes on every word. For each French word, look back at the ones that matter.",
        _links(stage.attention(text)),
        "This looking back is called attention.",
    )


def the_rescue(stage: Stage, text: str) -> Slide:
    attention, fixed = stage.attention(text), stage.fixed(text)
    return Slide(None, _round_trip(attention), compare.verdict(attention, fixed))


def guess_the_look(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    guess = attempt.guess
    runs = findings.crossings(attempt.translation, guess)
    row = runs[0][0][0] if runs else findings.highlight(attempt.translation, guess)
    so_far = [guess.text[: guess.spans[row][0]], el("mark", "", " ? ")]
    size = "big short" if len(text) < 50 else "big"
    return Slide(
        "We have stopped it part of the way through.",
        [
            el("p", f"source {size}", text),
            el("p", "label", "The French so far"),
            el("p", f"target {size}", so_far),
        ],
        "Your guess: which English word will it look at next?",
    )


def the_look(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    translation, guess = attempt.translation, attempt.guess
    runs = findings.crossings(translation, guess)
    lead: Any = "No lines cross here: the French keeps the English order."
    if runs:
        skipped_to = source_word(translation.source_words[runs[0][0][1]])
        lead = [
            "It jumps ahead to ",
            skipped_to,
            ", then goes back: ",
            findings.reordering(translation, guess, runs[0]),
            ".",
        ]
    lesson: Any = (
        "French nouns are masculine or feminine. Change a noun, and see what else changes."
    )
    if text == examples.TOUR["gender"]:
        other = stage.attention(examples.TOUR["other gender"])
        noun = other.translation.source_words[
            min(differences.changed(other.translation.source_words, translation.source_words))
        ]
        changed = el("span", "target", differences.marked(other.guess, guess))
        lesson = [
            "French nouns have a gender, and other words follow it. With ",
            source_word(noun),
            ": ",
            changed,
        ]
    return Slide(lead, _links(attempt), lesson)


def several_guesses(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text, GUESSES)
    meaning = el("span", "source", f"“{attempt.read_back}”")
    return Slide(
        f"A word can turn out badly later. So it keeps {GUESSES} guesses going at once.",
        tree.view(attempt.translation.tree),
        ["Only at the end does it pick a winner, in blue: ", meaning],
    )


def untaught(stage: Stage, _: str) -> Slide:
    size = (400, 24) if stage.presenter else (370, 20)
    return Slide(
        None,
        el("div", "autoplay", learning.replay(stage.history, 0, *size)),
        "It only saw sentences and their translations. Looking in the right place paid off.",
    )


def not_understanding(stage: Stage, text: str) -> Slide:
    attempt = stage.attention(text)
    sharpness = fmean(map(max, attempt.guess.alignment or []))
    lead = f"On average, {percent(sharpness)} of each look goes to one word. But is it right?"
    if text == examples.TOUR["idiom"]:
        lead = "Clear looks, wrong answer: the French says the exam was a real slice of cake."
    return Slide(
        lead,
        _links(attempt),
        "Attention shows where it looked. It does not show why, or whether it understood.",
    )


class Step(NamedTuple):
    title: str
    example: str | None  # None for the recorded step, which takes no sentence
    make: Callable[[Stage, str], Slide]
    asks: bool = False  # a question to the room, which the next step answers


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


def view(step: Step, stage: Stage, own: str) -> Html:
    """`own` is the audience's sentence, if they gave one."""
    slide = step.make(stage, own or step.example or "")
    return el(
        "div",
        "slide",
        el("h1", "title", step.title),
        slide.lead and el("p", "", slide.lead),
        el("div", "stage", slide.picture),
        el("p", "lesson" + " question" * step.asks, slide.lesson),
    )
