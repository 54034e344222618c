"""How good a model is: BLEU, chrF, BLEU by length, alignment error, and untidy typing."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from nmtviz.corpus import noise
from nmtviz.corpus.reading import Pair, read_corpus
from nmtviz.errors import UserError
from nmtviz.limits import DEFAULT_BEAM
from nmtviz.translator import Translator
from nmtviz.words import bare

Scores = dict[str, Any]
_LINKS = re.compile(r"(\d+[-?]\d+ ?)+")
TYPING: dict[str, Callable[[str], str]] = {
    "no capitals": str.lower,
    "all capitals": str.upper,
    "no final mark": lambda text: text.rstrip(".!? ") or text,
    "no capitals or final mark": lambda text: text.lower().rstrip(".!? ") or text,
}
NEW_NAMES = (
    *("Xiomara", "Oluwaseun", "Priyanka", "Takumi", "Siobhan", "Thandiwe", "Mateus", "Yasmin"),
    *("Kwabena", "Ingeborg", "Jayden", "Meiling", "Rashid", "Zainab", "Dmitri", "Aaliyah"),
    *("Huddersfield", "Albuquerque", "Wollongong", "Kisumu", "Tromsø", "Pune", "Rotorua", "Cuenca"),
)


def evaluate(
    translator: Translator,
    path: Path,
    beam: int = DEFAULT_BEAM,
    reverse: bool = False,
    typing: bool = False,
) -> Scores:
    """Scores on a file of pairs. A third column of word links makes it an alignment test."""
    corpus = read_corpus(path)
    pairs = [(t, s) for s, t in corpus.pairs] if reverse else corpus.pairs
    if len(corpus.names) > 2:
        links = [third for _, third in read_corpus(path, columns=(1, 3)).pairs]
        if all(map(_LINKS.fullmatch, links)):
            if len(links) != len(pairs):
                raise UserError(f"Some rows of {path.name} have word links and some have none.")
            return alignment_quality(translator, pairs, links, reverse)
    return translation_quality(translator, pairs, beam, typing)


def translation_quality(
    translator: Translator, pairs: Sequence[Pair], beam: int = DEFAULT_BEAM, typing: bool = False
) -> Scores:
    sources, references = (list(side) for side in zip(*pairs, strict=True))
    outputs = translator.texts(sources, beam)
    chrf = CHRF()
    scores = quality(outputs, references) | {
        "chrf": round(chrf.corpus_score(outputs, [references]).score, 2),
        "chrf_signature": str(chrf.get_signature()),
        "beam": beam,
    }

    def between(low: int, high: int) -> Scores:
        chosen = [i for i, source in enumerate(sources) if low <= len(source.split()) <= high]
        if not chosen:
            return {}
        part = quality([outputs[i] for i in chosen], [references[i] for i in chosen])
        return {"from": low, "to": high} | {key: part[key] for key in ("pairs", "bleu", "exact")}

    longest = max(len(source.split()) for source in sources)
    scores["by_length"] = [b for low in range(1, longest + 1, 10) if (b := between(low, low + 9))]
    if (medium := between(11, 30)) and (long := between(41, 60)) and medium["bleu"]:
        scores["bleu_11_30"], scores["bleu_41_60"] = medium["bleu"], long["bleu"]
        scores["long_share"] = round(100 * long["bleu"] / medium["bleu"], 1)
    if typing:
        scores["typing"] = typing_quality(translator, pairs, outputs, beam)
    return scores


def quality(outputs: Sequence[str], references: Sequence[str]) -> Scores:
    chinese = len(re.findall("[\u4e00-\u9fff]", text := "".join(references))) > len(text) / 3
    bleu = BLEU(tokenize="zh" if chinese else "13a", force=True)
    return {
        "pairs": len(outputs),
        "bleu": round(bleu.corpus_score(outputs, [references]).score, 2),
        "bleu_signature": str(bleu.get_signature()),
        "exact": round(100 * float(np.mean(list(map(str.__eq__, outputs, references)))), 1),
    }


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


def typing_quality(
    translator: Translator, pairs: Sequence[Pair], tidy_outputs: Sequence[str], beam: int
) -> Scores:
    """Percentages: of the tidy BLEU that each way of typing keeps, and of names that arrive."""
    sources, references = zip(*pairs, strict=True)

    def threes(texts: Sequence[str]) -> list[str]:
        return [" ".join(texts[i : i + 3]) for i in range(0, len(texts), 3)]

    def kept(typed: list[str], tidy: Sequence[str], wanted: Sequence[str]) -> float:
        new, old = (
            quality(list(map(bare, outputs)), list(map(bare, wanted)))["bleu"]
            for outputs in (translator.texts(typed, beam), tidy)
        )
        return round(100 * new / old, 1) if old else 0.0

    scores = {
        name: kept(list(map(retype, sources)), tidy_outputs, references)
        for name, retype in TYPING.items()
    }
    scores["three sentences"] = kept(threes(sources), threes(tidy_outputs), threes(references))

    # Sentences that carry a name or a number across get new ones, which must all arrive.
    swapper, random = noise.Swapper(pairs), Random(0)
    trials = [
        (noise.replaced(pair, new)[0], new.values())
        for pair in filter(swapper.applies, pairs)
        for new in (swapper.replacements(pair, random, NEW_NAMES) for _ in range(3))
    ]
    if trials:
        outputs = translator.texts([source for source, _ in trials], beam)
        arrived = [
            set(wanted) <= set(re.findall(r"\d+|[^\W\d]+", output))
            for output, (_, wanted) in zip(outputs, trials, strict=True)
        ]
        scores["new names and numbers"] = round(100 * float(np.mean(arrived)), 1)
    return scores
