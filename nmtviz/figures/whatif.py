"""Pictures for asking what if: words to click, surprise at a given translation, two sentences."""

from collections.abc import Collection, Sequence

from nmtviz.figures import alignment, links, marking
from nmtviz.figures.markup import Html, el, flowing, join, target_word
from nmtviz.lesson import differences
from nmtviz.lesson.wording import percent
from nmtviz.results import Hypothesis, Translation

SURPRISING = 0.05


def buttons(
    side: str, prompt: object, words: Sequence[str], action: str, on: Collection[int | None]
) -> Html:
    """The words as buttons, each of which sends `{action: its place}`."""
    row = (
        el("button", side, word, data_send={action: i}, aria_pressed=str(i in on).lower())
        for i, word in enumerate(words)
    )
    return join(el("p", "prompt", prompt), el("div", f"chips {action}", row))


def before_and_after(before: Hypothesis, after: Hypothesis, read_backs: Sequence[str]) -> Html:
    cards = (
        el(
            "section",
            "card",
            el("h3", "", name),
            el("p", "target output", marking.against(own, other)),
            read_backs and el("p", "label", "Machine read-back: ", read_backs[i]),
        )
        for i, (name, own, other) in enumerate(
            (("Before", before, after), ("After", after, before))
        )
    )
    return el("div", "twin change", cards)


def surprise(forced: Translation) -> Html:
    """A translation that the user typed, marked where the model would not have written it."""
    guess = forced.hypotheses[0]
    odd = [i for i, chance in enumerate(guess.probabilities) if chance < SURPRISING]
    words = [
        el("ruby", "", el("mark" if i in odd else "span", "", word), el("rt", "", percent(chance)))
        for i, (word, chance) in enumerate(zip(guess.words, guess.probabilities, strict=True))
    ]
    remark = join("Nothing here surprises the model.")
    if odd:
        worst = min(odd, key=guess.probabilities.__getitem__)
        liked = [a for a in guess.alternatives[worst] if not guess.words[worst].startswith(a.text)]
        expected = bool(liked) and [", where it expected ", target_word(liked[0].text)]
        remark = join("Most surprising: ", target_word(guess.words[worst]), expected, ".")
    return join(
        el("p", "target surprise", flowing(guess.text, guess.spans, words)),
        el("p", "remark", "Under each word, the chance that the model gave it. ", remark),
        guess.alignment and alignment.view(forced, guess),
    )


def pinned(old: tuple[Translation, Hypothesis], new: tuple[Translation, Hypothesis]) -> Html:
    def card(
        name: str, own: tuple[Translation, Hypothesis], other: tuple[Translation, Hypothesis]
    ) -> Html:
        translation, guess = own
        edited = differences.changed(translation.source_words, other[0].source_words)
        return el(
            "section",
            "card",
            el("h3", "", name),
            el("p", "source", marking.source(translation, edited, "mark")),
            el("p", "target output", marking.against(guess, other[1])),
            guess.alignment and alignment.pickable("", *own, links.links(*own, 110)),
        )

    return el("div", "twin pinned", card("Pinned", old, new), card("Now", new, old))
