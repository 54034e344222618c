"""Scores a model on a test file, in the way that suits what the file holds."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nmtviz.corpus.reading import read_corpus
from nmtviz.decoding.translator import Translator
from nmtviz.errors import UserError
from nmtviz.evaluation import Scores, alignment, robustness, translation, words
from nmtviz.limits import DEFAULT_BEAM


@dataclass(frozen=True)
class Options:
    beam: int = DEFAULT_BEAM
    reverse: bool = False  # the source is the second column
    typing: bool = False
    offensive: bool = False
    moses: str = ""  # the target's language code
    reader: Callable[[], Translator | None] = lambda: None  # only called for a test of words


def evaluate(translator: Translator, path: Path, options: Options) -> Scores:
    corpus, beam = read_corpus(path), options.beam
    pairs = [(t, s) for s, t in corpus.pairs] if options.reverse else corpus.pairs
    if len(corpus.names) > 2:
        links = [third for _, third in read_corpus(path, columns=(1, 3)).pairs]
        if all(map(alignment.LINKS.fullmatch, links)):
            if len(links) != len(pairs):
                raise UserError(f"Some rows of {path.name} have word links and some have none.")
            return alignment.alignment_quality(translator, pairs, links, options.reverse)

    sources, references = (list(side) for side in zip(*pairs, strict=True))
    if words.is_word_test(pairs):
        scores = words.word_quality(translator, options.reader(), pairs, beam)
    else:
        outputs = translator.texts(sources, beam)
        scores = translation.scored(pairs, outputs)
        if options.moses:
            scores["moses_bleu"] = translation.moses_bleu(outputs, references, options.moses)
        if options.typing:
            scores["typing"] = robustness.typing_quality(translator, pairs, outputs, beam)
    if options.offensive:
        scores["guesses"] = robustness.offensive_guesses(translator, sources, beam)
    return scores | {"beam": beam}
