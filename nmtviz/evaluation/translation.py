"""Closeness to people's translations: BLEU, chrF, and BLEU by sentence length."""

from collections.abc import Sequence

import regex
from sacrebleu.metrics import BLEU, CHRF

from nmtviz.corpus.reading import Pair
from nmtviz.decoding.translator import Translator
from nmtviz.evaluation import Scores, percentage
from nmtviz.limits import DEFAULT_BEAM
from nmtviz.text.words import UNSPACED, length, plain

BAND = 10  # words
LONGEST_GRAM = 4
MEDIUM, LONG = (11, 30), (41, 60)


def translation_quality(
    translator: Translator, pairs: Sequence[Pair], beam: int = DEFAULT_BEAM
) -> Scores:
    pairs = [pair for pair in pairs if translator.fits(pair[0])]
    return scored(pairs, translator.texts([source for source, _ in pairs], beam)) | {"beam": beam}


def scored(pairs: Sequence[Pair], outputs: Sequence[str]) -> Scores:
    lengths = [length(source) for source, _ in pairs]
    references = [reference for _, reference in pairs]
    chrf = CHRF()
    scores = quality(outputs, references) | {
        "chrf": round(chrf.corpus_score(_plain(outputs), [_plain(references)]).score, 2),
        "chrf_signature": str(chrf.get_signature()),
    }

    def between(low: int, high: int) -> Scores:
        chosen = [i for i, length in enumerate(lengths) if low <= length <= high]
        if not chosen:
            return {}
        part = quality([outputs[i] for i in chosen], [references[i] for i in chosen])
        return {"from": low, "to": high} | {key: part[key] for key in ("pairs", "bleu", "exact")}

    bands = (between(low, low + BAND - 1) for low in range(1, max(lengths) + 1, BAND))
    scores["by_length"] = [band for band in bands if band]
    medium, long = between(*MEDIUM), between(*LONG)
    if medium and long and medium["bleu"]:
        scores["bleu_11_30"], scores["bleu_41_60"] = medium["bleu"], long["bleu"]
        scores["long_share"] = round(100 * long["bleu"] / medium["bleu"], 1)
    return scores


def quality(outputs: Sequence[str], references: Sequence[str]) -> Scores:
    outputs, references = _plain(outputs), _plain(references)
    tokenize = _tokeniser("".join(references))
    # Where no reference has four words, as in a word list, plain BLEU would always be 0.
    is_brief = tokenize == "13a" and all(len(text.split()) < LONGEST_GRAM for text in references)
    bleu = BLEU(tokenize=tokenize, force=True, effective_order=is_brief)
    return {
        "pairs": len(outputs),
        "bleu": round(bleu.corpus_score(outputs, [references]).score, 2),
        "bleu_signature": str(bleu.get_signature()),
        "exact": percentage([a == b for a, b in zip(outputs, references, strict=True)]),
    }


def _plain(texts: Sequence[str]) -> list[str]:
    """So that ’ matches ', as it does for the model."""
    return [" ".join(plain(text).split()) for text in texts]


def _tokeniser(text: str) -> str:
    """sacreBLEU's name for the one that suits `text`. Without spaces, characters are counted."""
    unspaced = len(UNSPACED.findall(text))
    if unspaced <= len(text) / 3:
        return "13a"
    return "zh" if len(regex.findall(r"\p{Han}", text)) > 0.9 * unspaced else "char"


def moses_bleu(outputs: Sequence[str], references: Sequence[str], language_code: str) -> float:
    """BLEU on the tokens of the Moses toolkit, as papers of 2015 measured it."""
    from sacremoses import MosesTokenizer  # slow to import

    tokenizer = MosesTokenizer(language_code)

    def tokenised(texts: Sequence[str]) -> list[str]:
        return [tokenizer.tokenize(text, return_str=True, escape=False) for text in _plain(texts)]

    bleu = BLEU(tokenize="none", force=True)
    return round(bleu.corpus_score(tokenised(outputs), [tokenised(references)]).score, 2)
