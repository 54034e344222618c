"""Two models on the same sentence, judged by what a third reads back from their translations."""

from collections.abc import Mapping, Sequence
from typing import Any

from nmtviz.figures import alignment, links, marking, plots
from nmtviz.figures.markup import Html, el, join
from nmtviz.lesson.comparison import Attempt, verdict
from nmtviz.model.config import Generation
from nmtviz.store.card import Card

NAMES = (Generation.ATTENTION.value, Generation.FIXED_VECTOR.value)


def round_trip(attempt: Attempt) -> Html:
    if attempt.read_back is None:
        return join()
    language = attempt.translation.languages[0]
    original = marking.source(attempt.translation, attempt.lost, "del")
    return join(
        el("p", "label", f"Machine read-back into {language}"),
        el("p", "read-back", attempt.read_back),
        el("p", "label", f"The original, with lost words struck out: {len(attempt.lost)} lost"),
        el("p", "source original", original),
    )


def drawing(attempt: Attempt) -> Html:
    translation, guess = attempt.translation, attempt.guess
    if guess.alignment is None:
        return links.funnel(translation, guess, attempt.summary)
    return alignment.matrix(translation, guess, 330)


def view(attention: Attempt, fixed: Attempt, pictures: bool = True) -> Html:
    cards = (
        el(
            "section",
            f"card {kind}",
            el("h3", "", name),
            el("p", "target output", marking.against(own.guess, other.guess)),
            own.guess.cut and el("p", "label", "Cut at the length limit."),
            round_trip(own),
            pictures and drawing(own),
        )
        for name, kind, own, other in zip(
            NAMES, ("attention", "fixed"), (attention, fixed), (fixed, attention), strict=True
        )
    )
    hint = "Highlighted words differ between the two."
    if attention.read_back is not None:
        hint += " The read-back makes its own mistakes, and a synonym counts as lost."
    return join(
        el("p", "verdict", verdict(attention, fixed)),
        el("div", "twin", cards),
        el("p", "hint", hint),
    )


def growth(rounds: Sequence[tuple[Attempt, Attempt]], longest: int) -> Html:
    """The words that came back from each model, as one sentence grew."""
    series = {
        name: [(attempt.words, attempt.kept) for attempt in attempts]
        for name, attempts in zip(NAMES, zip(*rounds, strict=True), strict=True)
    }
    span = {"range": [0, longest + 1]}
    axes = ("Words in the sentence", "Words that came back")
    return plots.lines("growth", "The story so far.", axes, series, span, span, height=280)


def by_length(cards: Mapping[str, Card], words: int = 0, least_bands: int = 1) -> Html | None:
    """The models' scores by sentence length, on a test that all their cards have."""
    tests = [
        {name: card.scores[test]["by_length"] for name, card in cards.items()}
        for test in next(iter(cards.values())).scores
        if all(
            len(card.scores.get(test, {}).get("by_length", ())) >= least_bands
            for card in cards.values()
        )
    ]
    if not tests:
        return None

    def fitness(test: dict[str, Any]) -> tuple[bool, int]:
        """Several lengths, with enough sentences even at the rarest."""
        bands = next(iter(test.values()))
        return len(bands) > 1, min(band["pairs"] for band in bands)

    test = max(tests, key=fitness)
    key = plots.measure(band for bands in test.values() for band in bands)
    ends = " ".join(
        f"{name}: {bands[0][key]:.0f} on the shortest, {bands[-1][key]:.0f} on the longest."
        for name, bands in test.items()
        if bands[1:]
    )
    return join(el("p", "verdict", ends), plots.by_length(test, key, words))
