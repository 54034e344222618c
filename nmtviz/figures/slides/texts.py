"""The tour's pictures that are made of words, and so wrap to any screen."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from nmtviz.figures import compare, marking
from nmtviz.figures.markup import Html, after, bars, el, flowing, join, pace, stepper, target_word
from nmtviz.lesson.comparison import Attempt
from nmtviz.lesson.tour.exhibits import (
    Branches,
    Chances,
    Fading,
    Glosses,
    Grid,
    Parallel,
    Race,
    Recap,
)
from nmtviz.lesson.tour.stage import read
from nmtviz.lesson.wording import percent

BRANCH_WORDS = 6  # more than this in a row are shortened
CHANCES_SHOWN = 4


def _played(captions: Sequence[Any], *children: Any) -> Html:
    """Plays once, and rests on the last step."""
    return el("div", "autoplay", stepper("", "Step", captions, len(captions) - 1, *children))


def fading(exhibit: Fading) -> Html:
    moments = range(len(exhibit.inks))

    def word(place: int, text: str) -> Html:
        frames = {"--w": [round(inks[place], 2) for inks in exhibit.inks]}
        if len(moments) > 1:
            frames["--here"] = [float(moment == place) for moment in moments]
        classes = "source marked" if place == exhibit.marked else "source"
        return el("span", classes, el("span", "", text), el("i"), data_frames=frames)

    words = el("p", "fading", (word(*each) for each in enumerate(exhibit.words)))
    return _played([""] * len(moments), words)


def grid(exhibit: Grid) -> Html:
    cells = [el("span"), *(el("span", "source", el("span", "flies", w)) for w in exhibit.columns)]
    for row, word in enumerate(exhibit.rows):
        lit = " lit" if row == exhibit.lit else ""
        cells.append(el("span", f"target{lit}", el("span", "flies", word)))
        for column in range(len(exhibit.columns)):
            weights = [round(frame[row][column], 2) for frame in exhibit.frames]
            named = bool(lit) and weights[-1] == round(max(exhibit.frames[-1][row]), 2)
            share = named and percent(exhibit.frames[-1][row][column])
            cells.append(el("i", lit.strip(), share, data_frames={"--w": weights}))
    kind = "squares" if exhibit.captions else "squares folds"
    squares = el("div", kind, cells, style=f"--columns:{len(exhibit.columns)}")
    return _played(exhibit.captions or [""], squares)


def race(exhibit: Race) -> Html:
    each = pace(max(len(attempt.guess.words) for attempt in exhibit.attempts))
    source = exhibit.attempts[0].translation.source

    def lane(attempt: Attempt) -> Html:
        guess, reading = attempt.guess, read(attempt)
        classes = f"card {compare.KINDS[attempt.generation]}"
        if exhibit.judged:
            count = el("span", "count", f"misses {reading.missed} of {reading.words}")
            kept = marking.struck(source, reading.lost + reading.copied)
            heading = el("div", "head", el("h3", "", attempt.label), count)
            return el("section", classes, heading, el("p", "source kept", kept))
        words = [el("span", "appears", w, style=after(i * each)) for i, w in enumerate(guess.words)]
        return el(
            "section",
            classes,
            el("h3", "", attempt.label),
            el("p", "target", flowing(guess.text, guess.spans, words)),
            el("p", "source read-back appears", reading.read_back, style=after(len(words) * each)),
        )

    given = not exhibit.judged and el("p", "source given", source)
    return join(given, el("div", "twin race", map(lane, exhibit.attempts)))


def branches(exhibit: Branches) -> Html:
    """A beginning that guesses share is written once."""
    guesses, best = exhibit.guesses, exhibit.meanings[0]

    def branch(ranks: list[int], start: int, depth: int) -> Html:
        first, end = guesses[ranks[0]], start
        while end < len(first.words) and len({guesses[r].words[end] for r in ranks}) == 1:
            end += 1
        classes = (
            "target appears" if not exhibit.decided else "target won" if 0 in ranks else "target"
        )
        words = el(
            "span", classes, _shortened(first.text, first.spans[start:end]), style=after(depth)
        )
        if len(ranks) == 1 or end == len(first.words):
            meaning = exhibit.meanings[ranks[0]]
            other = exhibit.meanings[1] if ranks[0] == 0 else best
            is_long = len(first.words) > 3 * BRANCH_WORDS
            says = marking.text_against(meaning, other, brief=True) if is_long else meaning
            gloss = el("span", "source gloss", says)
            if not exhibit.decided:
                gloss = el("span", "source gloss appears", says, style=after(depth + 0.6))
            tags = ["the winner"] if ranks[0] == 0 else []
            tags += ["the likeliest word each time"] if first.text == exhibit.greedy else []
            tag = el("span", "label verdict-tag", ", and ".join(tags), data_shown=exhibit.decided)
            return el("div", "branch leaf", el("span", "", words, " ", bool(tags) and tag), gloss)
        by_word = sorted(ranks, key=lambda rank: guesses[rank].words[end])
        forks = sorted(list(same) for _, same in groupby(by_word, lambda r: guesses[r].words[end]))
        return el(
            "div", "branch", words, el("div", "forks", (branch(f, end, depth + 1) for f in forks))
        )

    given = len(guesses[0].words) <= 3 * BRANCH_WORDS and el("p", "source given", exhibit.source)
    return join(given, branch(list(range(len(guesses))), 0, 0))


def _shortened(text: str, spans: Sequence[tuple[int, int]]) -> str:
    spans = [span for span in spans if span[0] < span[1]]
    if not spans:
        return ""
    if len(spans) <= BRANCH_WORDS + 1:
        return text[spans[0][0] : spans[-1][1]]
    half = BRANCH_WORDS // 2
    return f"{text[spans[0][0] : spans[half - 1][1]]} … {text[spans[-half][0] : spans[-1][1]]}"


def glosses(exhibit: Glosses) -> Html:
    each = pace(len(exhibit.words))
    tiles = (
        el(
            "span",
            "",
            target_word(word),
            el("span", "source gloss appears", gloss, style=after(i * each)),
        )
        for i, (word, gloss) in enumerate(exhibit.words)
    )
    return join(el("p", "source given", exhibit.source), el("div", "tiles", tiles))


def parallel(exhibit: Parallel) -> Html:
    def row(number: int, label: str, source: str, target: str) -> Html:
        before, phrase, rest = target.partition(exhibit.marked)
        written = el("p", "target", before, phrase and el("mark", "", phrase), rest)
        both = el("div", "", el("p", "source", source), written)
        return el("div", "appears", el("p", "label", label), both, style=after(1.2 * number))

    return el("div", "parallel", (row(number, *each) for number, each in enumerate(exhibit.rows)))


def chances(exhibit: Chances) -> Html:
    """It rests on the piece that it was least sure of."""
    guess = exhibit.guess
    last = min(range(1, len(guess.words)), key=guess.probabilities.__getitem__, default=0)

    def moment(step: int) -> Html:
        so_far = el("span", "target", guess.text[: guess.spans[step][0]])
        options = guess.alternatives[step][:CHANCES_SHOWN]
        return el(
            "div",
            "",
            el("p", "so-far", so_far, el("mark", "", " ? ")),
            bars((target_word(option.text), option.probability, None) for option in options),
            data_only=step,
        )

    moments = el("div", "moments", map(moment, range(last + 1)))
    return join(el("p", "source given", exhibit.source), _played([""] * (last + 1), moments))


def recap(exhibit: Recap) -> Html:
    kinds = compare.KINDS.values()
    cards = (
        el("section", f"card {kind} appears", el("h3", "", heading), said, style=after(number))
        for number, (kind, (heading, said)) in enumerate(zip(kinds, exhibit.points, strict=True))
    )
    return el("div", "recap", cards)
