"""Whether single words are translated. A row is a sentence, then the accepted translations."""

from collections import defaultdict
from collections.abc import Sequence

import regex

from nmtviz.corpus.reading import Pair
from nmtviz.decoding.translator import Translator
from nmtviz.evaluation import Scores, percentage
from nmtviz.lesson.differences import missing
from nmtviz.text.words import UNSPACED, is_word, split

LONGEST_TRANSLATION = 4  # words
_SENTENCE_ENDS = tuple(".?!。？！")


def is_word_test(pairs: Sequence[Pair]) -> bool:
    """Whole sentences on one side, and on the other only lower-case words, split by commas."""
    return all(
        source.endswith(_SENTENCE_ENDS)
        and not accepted.endswith(_SENTENCE_ENDS)
        and accepted == accepted.lower()
        and not any(map(str.isdigit, accepted))
        and all(len(option.split()) <= LONGEST_TRANSLATION for option in accepted.split(","))
        for source, accepted in pairs
    )


def word_quality(
    translator: Translator, reader: Translator | None, pairs: Sequence[Pair], beam: int
) -> Scores:
    """`reader` translates the other way, for the round trip."""
    outputs = translator.texts([source for source, _ in pairs], beam)
    right = [_has(output, accepted) for output, (_, accepted) in zip(outputs, pairs, strict=True)]
    scores: Scores = {"pairs": len(pairs), "words_translated": percentage(right)}
    if reader:
        trips = zip(right, _tested_words(pairs), reader.texts(outputs, beam), strict=True)
        survived = [arrived and not missing([word], back) for arrived, word, back in trips]
        scores["words_back"] = percentage(survived)
    return scores


def _has(output: str, accepted: str) -> bool:
    """Whether an accepted translation starts a word of `output`."""
    for option in map(str.strip, accepted.split(",")):
        start = "" if UNSPACED.match(option) else r"\b"
        if option and regex.search(start + regex.escape(option), output.lower()):
            return True
    return False


def _tested_words(pairs: Sequence[Pair]) -> list[str]:
    """Each sentence's word that goes with the fewest different answers, and the most often."""
    sentences = [list(filter(is_word, split(source.lower()))) or [source] for source, _ in pairs]
    answers: defaultdict[str, list[str]] = defaultdict(list)
    for words, (_, accepted) in zip(sentences, pairs, strict=True):
        for word in words:
            answers[word].append(accepted)
    return [
        min(words, key=lambda word: (len(set(answers[word])), -len(answers[word]), -len(word)))
        for words in sentences
    ]
