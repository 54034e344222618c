"""The whole words that a model could have written at one place of a translation."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from nmtviz.decoding.describe import written
from nmtviz.decoding.edits import Constraints
from nmtviz.decoding.search import beam_search
from nmtviz.decoding.trace import Trace
from nmtviz.model.protocol import Model
from nmtviz.results import Alternative
from nmtviz.text.labels import Encoded, Labels
from nmtviz.text.vocabulary import Vocabulary

LONGEST_CHOSEN_WORD = 12  # pieces
LOOK_AHEAD = 6  # steps in which to finish a word that the model has begun


def alternatives(
    model: Model[Any],
    vocabulary: Vocabulary,
    source: Encoded,
    chosen: Sequence[int],
    place: int,
    by_piece: bool,
    constraints: Constraints,
) -> list[Alternative]:
    """The likeliest words that could follow `chosen[:place]`, and the one that does."""

    def greedy(start: Sequence[int], steps: int) -> Trace:
        prefix = [*chosen[:place], *start]
        forced = replace(constraints, prefix=prefix, banned_after_prefix=None)
        return beam_search(model, [source], 1, 1.0, forced, lambda _: len(prefix) + steps)[0]

    first_pieces = greedy([], 2).top_pieces[place].tolist()
    starts = [chosen[place : place + LONGEST_CHOSEN_WORD]]
    starts += [[piece] for piece in first_pieces if piece != chosen[place]]
    found: dict[str, Alternative] = {}
    for start in starts:
        trace = greedy(start, LOOK_AHEAD)
        target = written(trace, trace.endings[0], vocabulary)
        labels = Labels(target, by_piece)
        word = bisect_right(labels.starts, place) - 1
        end = labels.starts[word] + labels.sizes[word]
        if labels.starts[word] < place:
            continue  # that piece would only make the word before it longer
        probability = math.exp(sum(choice.log_probability for choice in trace.choices[place:end]))
        name = labels.words[word]
        found.setdefault(name, Alternative(name, probability, target.ids[place:end]))
    return sorted(found.values(), key=lambda option: -option.probability)
