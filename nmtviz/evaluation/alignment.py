"""Where a model looks, against word links that people made."""

import re
from collections.abc import Sequence

import numpy as np

from nmtviz.corpus.reading import Pair
from nmtviz.decoding.translator import Translator
from nmtviz.errors import UserError
from nmtviz.evaluation import Scores

Links = set[tuple[int, int]]
_LINK = re.compile(r"(\d+)([-?ps])(\d+)", re.IGNORECASE)  # - and s are sure, ? and p possible
ENOUGH_ROWS = 10  # for no link to a first word to mean that they count from 1


def top_links(matrix: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """(source word, target word): each target word with its top source word, end marks aside."""
    words = np.array(matrix)[:-1, :-1]
    return [(int(i), j) for j, i in enumerate(words.argmax(1))] if words.size else []


def alignment_quality(
    translator: Translator, pairs: Sequence[Pair], gold: Sequence[str], reverse: bool = False
) -> Scores:
    """The alignment error rate of Och and Ney (2003): 1 - (|A∩S| + |A∩P|) / (|A| + |S|)."""
    right = total = 0
    tops: list[float] = []
    sizes = [[len(side.split()) for side in (pair[::-1] if reverse else pair)] for pair in pairs]
    marked = _from_zero(gold, sizes)
    for translation, (sure, possible) in zip(translator.align(pairs), marked, strict=True):
        matrix = translation.hypotheses[0].alignment or []
        guessed = {(j, i) if reverse else (i, j) for i, j in top_links(matrix)}
        right += len(guessed & sure) + len(guessed & possible)
        total += len(guessed) + len(sure)
        tops += map(max, matrix[:-1])
    return {
        "pairs": len(pairs),
        "alignment_error": round(100 * (1 - right / total), 1),
        "mean_top_weight": round(float(np.mean(tops)), 3),
    }


def _from_zero(gold: Sequence[str], sizes: list[list[int]]) -> list[tuple[Links, Links]]:
    """Each row's sure links, and all its links. `sizes` has its two sentences' lengths in words."""
    rows = [[(int(i), int(j), kind) for i, kind, j in _LINK.findall(line)] for line in gold]

    def misfits(first: int) -> list[int]:
        return [
            number
            for number, (row, (n, m)) in enumerate(zip(rows, sizes, strict=True), 1)
            if not all(0 <= i - first < n and 0 <= j - first < m for i, j, _ in row)
        ]

    if misfits(0) and misfits(1):
        number = min(misfits(0), misfits(1), key=len)[0]
        raise UserError(
            f"The word links of pair {number} name words that it does not have. They must be "
            "source-target, and count the words between spaces from 0 or from 1."
        )
    first = 1 if not misfits(1) and (misfits(0) or len(rows) >= ENOUGH_ROWS) else 0
    return [
        (
            {(i - first, j - first) for i, j, kind in row if kind in "-sS"},
            {(i - first, j - first) for i, j, _ in row},
        )
        for row in rows
    ]
