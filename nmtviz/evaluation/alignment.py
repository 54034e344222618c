"""Where a model looks, against word links that people made."""

import re
from collections.abc import Sequence

import numpy as np

from nmtviz.corpus.reading import Pair
from nmtviz.decoding.translator import Translator
from nmtviz.evaluation import Scores

LINKS = re.compile(r"(\d+[-?]\d+ ?)+")  # 0-1 is a sure link, and 0?1 a possible one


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
    for translation, line in zip(translator.align(pairs), gold, strict=True):
        matrix = translation.hypotheses[0].alignment or []
        guessed = {(j, i) if reverse else (i, j) for i, j in top_links(matrix)}
        possible = {(int(i), int(j)) for i, j in re.findall(r"(\d+)[-?](\d+)", line)}
        sure = {(int(i), int(j)) for i, j in re.findall(r"(\d+)-(\d+)", line)}
        right += len(guessed & sure) + len(guessed & possible)
        total += len(guessed) + len(sure)
        tops += map(max, matrix[:-1])
    return {
        "pairs": len(pairs),
        "alignment_error": round(100 * (1 - right / total), 1),
        "mean_top_weight": round(float(np.mean(tops)), 3),
    }
