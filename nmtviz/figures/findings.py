"""What is worth saying about an alignment, in plain words, from its real numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nmtviz.figures.markup import Html, is_word, join, percent, source_word, target_word
from nmtviz.results import END_MARK, Hypothesis, Translation

CLEAR = 0.4  # a top weight from which a word counts as looking at one place
IGNORED = 0.1  # a source word that got less than this from all words together
UNSURE = 0.3  # a word written with less probability than this


def caption(translation: Translation, guess: Hypothesis, row: int) -> Html:
    weights = (guess.alignment or [])[row]
    order = np.argsort(weights)[::-1][:2]

    def named(column: int) -> list[Any]:
        word = translation.source_words[column]
        name = "the end of the sentence" if word == END_MARK else source_word(word)
        return [name, f" ({percent(weights[column])})"]

    word = guess.words[row]
    aim = "To finish" if word == END_MARK else ["To write ", target_word(word)]
    if weights[order[0]] >= 0.5:
        return join(aim, ", it looked mostly at ", named(order[0]), ".")
    return join(aim, ", it looked at ", named(order[0]), " and ", named(order[-1]), ".")


def crossings(translation: Translation, guess: Hypothesis) -> list[list[tuple[int, int]]]:
    """Runs of neighbouring words, as (row, column), that go backwards through the source."""
    runs: list[list[tuple[int, int]]] = []
    for row, weights in enumerate(guess.alignment or []):
        column = int(np.argmax(weights))
        clear = weights[column] >= CLEAR
        if not (clear and is_word(guess.words[row]) and is_word(translation.source_words[column])):
            continue
        if runs and 0 < runs[-1][-1][1] - column <= 5 and row - runs[-1][-1][0] <= 2:
            runs[-1].append((row, column))
        else:
            runs.append([(row, column)])
    crossed = [run for run in runs if len(run) > 1]
    # The clearest first: long words say more to someone who cannot read the language.
    return sorted(crossed, key=lambda run: -min(4, *(len(guess.words[row]) for row, _ in run)))


def reordering(translation: Translation, guess: Hypothesis, run: list[tuple[int, int]]) -> Html:
    (first, high), (last, low) = run[0], run[-1]
    tops = np.argmax(guess.alignment or [], 1)
    while first and low < tops[first - 1] < high:  # words from inside the phrase belong to it
        first -= 1
    before = translation.source[
        translation.source_spans[low][0] : translation.source_spans[high][1]
    ]
    after = guess.text[guess.spans[first][0] : guess.spans[last][1]]
    return join(source_word(before), " → ", target_word(after))


def ignored(translation: Translation, guess: Hypothesis) -> list[int]:
    if guess.alignment is None:
        return []
    totals = np.sum(guess.alignment, 0)
    return [
        j
        for j, word in enumerate(translation.source_words)
        if is_word(word) and totals[j] < IGNORED
    ]


def unsure(guess: Hypothesis) -> list[int]:
    rows = [i for i, p in enumerate(guess.probabilities) if p < UNSURE and is_word(guess.words[i])]
    return sorted(rows, key=guess.probabilities.__getitem__)


def remarks(translation: Translation, guess: Hypothesis) -> Iterator[tuple[str, Html]]:
    """A heading and its examples, for each kind of finding that there is."""
    kinds = {
        "Order changes": [
            reordering(translation, guess, run) for run in crossings(translation, guess)
        ],
        "Hardly looked at": [
            source_word(translation.source_words[j]) for j in ignored(translation, guess)
        ],
        "Unsure of": [
            join(target_word(guess.words[i]), f" ({percent(guess.probabilities[i])} sure)")
            for i in unsure(guess)
        ],
    }
    for heading, found in kinds.items():
        if found:
            more = f" and {len(found) - 3} more" * (len(found) > 3)
            yield heading, join(Html(", ".join(found[:3])), more)


def highlight(translation: Translation, guess: Hypothesis) -> int:
    """The row to talk about first: the end of a crossing, else the most decided word."""
    if found := crossings(translation, guess):
        return found[0][-1][0]
    ranks = [
        (is_word(word), len(word) > 3, max(row))
        for word, row in zip(guess.words, guess.alignment or [], strict=True)
    ]
    return ranks.index(max(ranks))
