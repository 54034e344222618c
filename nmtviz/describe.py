"""From a search's pieces to results in words."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from nmtviz.results import END_MARK, Alternative, Hypothesis, Node
from nmtviz.trace import Ending, Trace
from nmtviz.vocabulary import END, Encoded, Vocabulary
from nmtviz.words import UNSPACED, Span


class Labels:
    """A text's pieces, grouped into what is shown: runs of pieces with the same span."""

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.starts = [i for i, span in enumerate(spans) if not i or span != spans[i - 1]]
        self.sizes = np.diff([*self.starts, len(spans)])
        self.spans = [spans[start] for start in self.starts]
        self.words = [text[start:end] or END_MARK for start, end in self.spans]

    @classmethod
    def of(cls, encoded: Encoded, by_piece: bool) -> "Labels":
        return cls(encoded.text, encoded.piece_spans if by_piece else encoded.word_spans)

    def total(self, values: np.ndarray, axis: int = 0) -> np.ndarray:
        return np.add.reduceat(values.astype(float), self.starts, axis)

    def mean(self, rows: np.ndarray) -> np.ndarray:
        return self.total(rows) / self.sizes[:, None]


def matrix(weights: np.ndarray, source: Labels, target: Labels) -> np.ndarray:
    """A word's row is the mean of its pieces' rows and its column their sum, so rows sum to 1."""
    return source.total(target.mean(weights), 1)


def written(trace: Trace, ending: Ending, vocabulary: Vocabulary) -> Encoded:
    path = trace.path(ending.node)
    return vocabulary.decode([trace.choices[i].piece for i in path], [trace.forms[i] for i in path])


def rivals(trace: Trace, vocabulary: Vocabulary) -> Callable[[int], list[Alternative]]:
    """The likeliest pieces at each choice. Hypotheses share most choices, and so these lists."""
    pieces, forms = trace.rivals.tolist(), trace.rival_forms.tolist()
    probabilities = np.exp(trace.rival_log_probability).tolist()

    @cache
    def at(node: int) -> list[Alternative]:
        return [
            Alternative(text, probability, [piece])
            for piece, form, probability in zip(
                pieces[node], forms[node], probabilities[node], strict=True
            )
            if probability
            and (text := END_MARK if piece == END else vocabulary.spell_one(piece, form).strip())
        ]

    return at


def hypothesis(
    trace: Trace,
    ending: Ending,
    target: Encoded,
    source: Labels | None,
    rivals_at: Callable[[int], list[Alternative]],
    by_piece: bool,
) -> Hypothesis:
    """`source` is None for a model without attention, which has no matrix."""
    path = trace.path(ending.node)
    labels = Labels.of(target, by_piece)
    log_probabilities = np.array([trace.choices[i].log_probability for i in path])
    return Hypothesis(
        text=target.text,
        words=labels.words,
        score=ending.score,
        log_probability=trace.choices[ending.node].total,
        alignment=matrix(trace.weights[path], source, labels).tolist() if source else None,
        probabilities=np.exp(labels.total(log_probabilities)).tolist(),
        alternatives=[rivals_at(path[start]) for start in labels.starts],
        spans=labels.spans,
        starts=labels.starts,
        pieces=target.ids,
        cut=ending.cut,
    )


def tree(trace: Trace, ranks: dict[int, int], vocabulary: Vocabulary, by_piece: bool) -> list[Node]:
    """The beam as a tree of words. `ranks` gives the rank of each listed ending's node."""
    has_children = {choice.parent for choice in trace.choices}
    nodes: list[Node] = []
    runs: list[tuple[int, ...]] = []  # for each choice, the choices of its word so far
    before: list[int] = []  # for each choice, the node of the word before that one
    closed: dict[int, int] = {-1: -1}

    def text_of(run: tuple[int, ...]) -> str:
        if len(run) == 1:
            return vocabulary.spell_one(trace.choices[run[0]].piece, trace.forms[run[0]])
        pieces, forms = [trace.choices[i].piece for i in run], [trace.forms[i] for i in run]
        return "".join(vocabulary.spell(pieces, forms))

    def close(index: int) -> int:
        if index not in closed:
            closed[index] = len(nodes)
            last, text = trace.choices[index], text_of(runs[index])
            ends, start = last.piece == END, trace.choices[runs[index][0]]
            nodes.append(
                Node(
                    word=END_MARK if ends else text.strip() or "…",
                    spaced=ends or text.startswith(" "),
                    parent=before[index],
                    step=last.step,
                    probability=math.exp(last.total - start.total + start.log_probability),
                    pruned=not ends and index not in has_children,
                    hypothesis=ranks.get(index),
                )
            )
        return closed[index]

    for index, (piece, parent, *_) in enumerate(trace.choices):
        fresh = parent < 0 or piece == END or vocabulary.starts_word[piece]
        if not fresh and (so_far := text_of(runs[parent]).strip()):
            fresh = by_piece or bool(UNSPACED.match(so_far))
        runs.append((index,) if fresh else (*runs[parent], index))
        before.append(close(parent) if fresh else before[parent])
        if index not in has_children:
            close(index)
    return nodes


def notes(
    source: Encoded, cut: bool, vocabulary: Vocabulary, languages: list[str]
) -> Iterator[str]:
    """What a reader should know about the input."""
    unseen = dict.fromkeys(
        source.text[start:end]
        for piece, (start, end) in zip(source.ids, source.piece_spans, strict=True)
        if vocabulary.is_byte[piece]
    )
    if unseen:
        yield f"The model has hardly ever seen these characters: {' '.join(list(unseen)[:12])}"
    # Pieces that training saw far more often in the target language give that language away.
    as_source, as_target = vocabulary.counts[:, source.ids[:-1]] + 1
    evidence = np.log(as_target / as_source).clip(-3, 3)
    if evidence.sum() > 4 and evidence.mean() > 0.9 and (evidence < -2.5).mean() < 0.15:
        reads, writes = languages
        named = f"This looks like {writes}, but the model reads {reads}."
        yield named if reads.istitle() else "This looks like what the model writes, not reads."
    if cut:
        yield "The translation was cut at the length limit."
