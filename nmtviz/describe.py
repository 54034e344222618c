"""From a search's pieces to results in words."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from nmtviz.results import END_MARK, Alternative, Hypothesis, Node
from nmtviz.search import Ending, Trace
from nmtviz.vocabulary import END, Encoded, Vocabulary
from nmtviz.words import UNSPACED, Span


class Labels:
    """A text's pieces, grouped into what is shown: runs of pieces with the same span."""

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        runs = [(span, len(list(run))) for span, run in groupby(spans)]
        self.spans = [span for span, _ in runs]
        self.sizes = np.array([size for _, size in runs])
        self.starts = self.sizes.cumsum() - self.sizes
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
    return vocabulary.decode(trace.piece[path].tolist(), trace.form[path].tolist())


def hypothesis(
    trace: Trace,
    ending: Ending,
    target: Encoded,
    source: Labels | None,
    vocabulary: Vocabulary,
    by_piece: bool,
) -> Hypothesis:
    """`source` is None for a model without attention, which has no matrix."""
    path = np.array(trace.path(ending.node))
    labels = Labels.of(target, by_piece)
    first = path[labels.starts]
    rivals = zip(
        trace.rivals[first].tolist(),
        trace.rival_forms[first].tolist(),
        np.exp(trace.rival_log_probability[first]).tolist(),
        strict=True,
    )
    return Hypothesis(
        text=target.text,
        words=labels.words,
        score=ending.score,
        log_probability=float(trace.log_probability[path].sum(dtype=float)),
        alignment=matrix(trace.weights[path], source, labels).tolist() if source else None,
        probabilities=np.exp(labels.total(trace.log_probability[path])).tolist(),
        alternatives=[
            [
                Alternative(text, probability, [piece])
                for piece, form, probability in zip(*step, strict=True)
                if probability
                and (
                    text := END_MARK if piece == END else vocabulary.spell_one(piece, form).strip()
                )
            ]
            for step in rivals
        ],
        spans=labels.spans,
        starts=labels.starts.tolist(),
        pieces=target.ids,
        cut=ending.cut,
    )


def tree(trace: Trace, ranks: dict[int, int], vocabulary: Vocabulary, by_piece: bool) -> list[Node]:
    """The beam as a tree of words. `ranks` gives the rank of each listed ending's node."""
    parents, steps = trace.parent.tolist(), trace.step.tolist()
    pieces, forms = trace.piece.tolist(), trace.form.tolist()
    probabilities = np.exp(trace.log_probability).tolist()
    has_children = set(parents)
    nodes: list[Node] = []
    runs: list[list[int]] = []  # for each piece, the pieces of its word so far
    before: list[int] = []  # for each piece, the node of the word before that one
    closed: dict[int, int] = {-1: -1}

    def text_of(run: list[int]) -> str:
        return "".join(vocabulary.spell([pieces[i] for i in run], [forms[i] for i in run]))

    def close(index: int) -> int:
        if index not in closed:
            closed[index] = len(nodes)
            text, ends = text_of(runs[index]), pieces[index] == END
            nodes.append(
                Node(
                    word=END_MARK if ends else text.strip() or "…",
                    spaced=ends or text.startswith(" "),
                    parent=before[index],
                    step=steps[index],
                    probability=math.prod([probabilities[i] for i in runs[index]]),
                    pruned=not ends and index not in has_children,
                    hypothesis=ranks.get(index),
                )
            )
        return closed[index]

    for index, (parent, piece) in enumerate(zip(parents, pieces, strict=True)):
        fresh = parent < 0 or piece == END or vocabulary.starts_word[piece]
        if not fresh and (so_far := text_of(runs[parent]).strip()):
            fresh = by_piece or bool(UNSPACED.match(so_far))
        runs.append([index] if fresh else [*runs[parent], index])
        before.append(close(parent) if fresh else before[parent])
        if index not in has_children:
            close(index)
    return nodes
