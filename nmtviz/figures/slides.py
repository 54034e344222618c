"""Draws a step of the tour."""

from typing import Any

from nmtviz.figures import alignment, learning, links, marking, tree
from nmtviz.figures.funnel import funnel
from nmtviz.figures.markup import Html, el, target_word
from nmtviz.lesson import exhibits
from nmtviz.lesson.exhibits import Exhibit, Slide
from nmtviz.lesson.tour import Step

SLIDE_WIDTH = 1000  # for links, whose words are larger here
SHORT_SENTENCE = 50  # characters, up to which it can be shown larger still


def view(step: Step, slide: Slide, presenter: bool) -> Html:
    contrast = slide.contrast and el("span", "target", marking.against(*slide.contrast))
    return el(
        "div",
        "slide",
        el("h1", "title", step.title),
        slide.lead and el("p", "", slide.lead),
        el("div", "stage", _drawn(slide.exhibit, presenter)),
        el("p", "lesson question" if step.asks else "lesson", slide.lesson, contrast),
    )


def _drawn(exhibit: Exhibit, presenter: bool) -> Any:
    match exhibit:
        case exhibits.Origins(source_words, written):
            tiles = (el("span", "", target_word(w), el("span", "source", s)) for w, s in written)
            return [
                el("p", "label", "English"),
                el("div", "tiles", (el("span", "source", word) for word in source_words)),
                el("p", "label", "French, with the English word that each came from"),
                el("div", "tiles", tiles),
            ]
        case exhibits.Funnel(attempt):
            return funnel(attempt)
        case exhibits.Sentence(text):
            return el("p", "source big", text)
        case exhibits.RoundTrip(attempt, reading):
            return [
                el("p", "label", "What went in, with the lost words struck out"),
                el(
                    "p",
                    "source",
                    marking.struck(attempt.translation.source, reading.lost + reading.copied),
                ),
                el("p", "label", "The French"),
                el("p", "target", attempt.guess.text),
                el("p", "label", "Turned back into English by the second program"),
                el("p", "source read-back", reading.read_back),
            ]
        case exhibits.Links(attempt):
            both = attempt.translation, attempt.guess
            return alignment.pickable(
                "", *both, alignment.captions(*both), links.links(*both, SLIDE_WIDTH, 184)
            )
        case exhibits.Paused(source, so_far):
            size = "big short" if len(source) < SHORT_SENTENCE else "big"
            return [
                el("p", f"source {size}", source),
                el("p", "label", "The French so far"),
                el("p", f"target {size}", so_far, el("mark", "", " ? ")),
            ]
        case exhibits.Tree(attempt):
            return tree.view(attempt.translation.tree)
        case exhibits.Replay(history, languages):
            height, font = (400, 24) if presenter else (370, 20)
            return el("div", "autoplay", learning.replay(history, languages, 0, height, font))
