"""Pictures for asking what if: links to touch, surprise at a given translation, two sentences."""

from collections.abc import Sequence

from nmtviz.figures import alignment, links, marking
from nmtviz.figures.markup import Html, bars, button, edited, el, flowing, join, target_word
from nmtviz.lesson import differences, findings
from nmtviz.lesson.wording import percent
from nmtviz.results import Alternative, Hypothesis, Translation
from nmtviz.text.words import END_MARK

SURPRISING = 0.05
Result = tuple[Translation, Hypothesis]


def touchable(result: Result, original: Hypothesis, picked: int | None, menu: Html | None) -> Html:
    """The words that differ from `original` are lit. `menu` opens at the word `picked`."""
    translation, guess = result
    reads, writes = translation.languages
    changed = differences.changed(guess.words, original.words)
    others = [el("b", "", "Click"), " a ", el("span", "target", writes), " word to swap it."]
    if guess.alignment is None:
        row = (
            button(
                word,
                {"word": i},
                "target changed" if i in changed else "target",
                data_t=i,
                aria_pressed=str(i == picked).lower(),
            )
            for i, word in enumerate(guess.words[:-1])
        )
        return el(
            "div", "touch", el("p", "how", el("span", "", others)), el("div", "chips", row), menu
        )
    how = el(
        "span",
        "how",
        el("span", "", el("b", "", "Drag"), " a line to another word. "),
        el(
            "span",
            "",
            el("b", "", "Click"),
            " any ",
            el("span", "source", reads),
            " word to hide it. ",
        ),
        el("span", "", others),
    )
    title = [how, el("span", "how armed", "Now pick the word that it must look at. Esc cancels.")]
    long, touch = alignment.is_long(*result), links.Touch(changed, picked)
    drawing = links.links(*result, height=290 if long else 205, touch=touch, title=title)
    return el("div", "touch long" if long else "touch", drawing, menu)


def menu(options: Sequence[Alternative], meanings: Sequence[str], now: str) -> Html:
    """`meanings` are the read-backs of where each option leads, and `now` is today's."""
    glosses = [el("span", "source gloss", marking.text_against(m, now, True)) for m in meanings]
    rows = (
        ([target_word(option.text), glosses[i : i + 1]], option.probability, {"option": i})
        for i, option in enumerate(options)
    )
    about = "Its chances here, and what it would then say." if meanings else "Its chances here."
    close = button("×", {"word": -1}, "close", aria_label="Close")
    heading = el("p", "label head", el("span", "", about, " Pick one."), close)
    return el("div", "menu", heading, bars(rows), role="dialog", aria_label="Other words")


def before(original: Hypothesis, guess: Hypothesis, read_back: Sequence[str], hid: bool) -> Html:
    """What it wrote without the edits."""
    if original.text == guess.text:
        why = hid and " The reader still reads a hidden word, so its neighbours can carry it."
        return el("p", "before", "It writes the same as without your edits.", why)
    brief = len(original.words) > alignment.SHORT
    return el(
        "p",
        "before",
        el("span", "label", "Without your edits: "),
        el("span", "target", marking.against(original, guess, brief)),
        el("span", "label", " It said: ") if read_back else None,
        read_back
        and el("span", "source gloss", marking.text_against(read_back[0], read_back[1], brief)),
    )


def most_surprising(guess: Hypothesis) -> int | None:
    worst = min(range(len(guess.words)), key=guess.probabilities.__getitem__)
    return worst if guess.probabilities[worst] < SURPRISING else None


def surprise(forced: Translation, instead: Sequence[Alternative], read_back: Sequence[str]) -> Html:
    """A translation that the user typed, marked where the model would not have written it.

    `instead` is what it could have written at the most surprising word.
    """
    guess = forced.hypotheses[0]
    words = [
        el(
            "ruby",
            "",
            el("mark" if chance < SURPRISING else "span", "", word),
            el("rt", "", percent(chance)),
        )
        for word, chance in zip(guess.words, guess.probabilities, strict=True)
    ]
    remark = join("Nothing here surprises the model.")
    if (worst := most_surprising(guess)) is not None:
        word = guess.words[worst]
        liked = [target_word(option.text) for option in instead if option.text != word][:1]
        remark = join(
            "Most surprising: ",
            "that it ends here" if word == END_MARK else target_word(word),
            liked and [", where it expected ", liked],
            ".",
        )
    return join(
        el("p", "target surprise", flowing(guess.text, guess.spans, words)),
        el(
            "p",
            "remark",
            "Under each word, the chance that the model gave it. ",
            remark,
            ([" Yours says: ", el("span", "source gloss", text)] for text in read_back),
        ),
        guess.alignment and alignment.view(forced, guess),
    )


def pinned(
    old: Result, new: Result, read_backs: Sequence[Sequence[str]], models: Sequence[str]
) -> Html:
    def card(name: str, own: Result, other: Result, read_back: Sequence[str]) -> Html:
        translation, guess = own
        drawing = guess.alignment and links.links(*own, links.HALF_WIDTH, 170)
        return el(
            "section",
            "card",
            el("h3", "", name, " ", edited(findings.edits(translation))),
            el("p", "source typed", marking.text_against(translation.source, other[0].source)),
            el("p", "target output", marking.against(guess, other[1])),
            (
                el("p", "", el("span", "label", "It says "), el("span", "source gloss", t))
                for t in read_back
            ),
            drawing and alignment.pickable("", *own, drawing),
        )

    names = ["Pinned", "Now"]
    if models[0] != models[1]:
        names = [f"{name}: {model}" for name, model in zip(names, models, strict=True)]
    cards = card(names[0], old, new, read_backs[0]), card(names[1], new, old, read_backs[1])
    return el("div", "twin pinned", cards)
