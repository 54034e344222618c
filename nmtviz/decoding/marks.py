"""The words that a model hardly knows, made up or only copied, by what it saw in training."""

from collections.abc import Sequence

from nmtviz.results import Mark
from nmtviz.text.labels import Labels
from nmtviz.text.sightings import Sightings, key

RARE = 20  # sightings, below which a word is more often wrong than right
SPELT_OUT = 3  # pieces; without counts, only a word this long is surely not one that it knows well


def of_source(source: Labels, sightings: Sequence[Sightings]) -> list[Mark]:
    if not sightings:
        sized = zip(source.words[:-1], source.spans, source.sizes.tolist(), strict=False)
        return [
            Mark(w, span, "rare", None) for w, span, size in sized if size >= SPELT_OUT and key(w)
        ]
    counted = zip(source.words[:-1], source.spans, strict=False)
    return [
        Mark(word, span, "rare", seen)
        for word, span in counted
        if (seen := sightings[0].count(word)) is not None and seen < RARE
    ]


def of_target(target: Labels, source_words: set[str], sightings: Sequence[Sightings]) -> list[Mark]:
    """`source_words` are in lower case."""
    marks = []
    for word, span, size in zip(
        target.words[:-1], target.spans, target.sizes.tolist(), strict=False
    ):
        is_copy = word.lower() in source_words
        if not sightings:
            if is_copy and size >= SPELT_OUT and key(word):
                marks.append(Mark(word, span, "copied", None))
            continue
        seen = sightings[1].count(word)
        if seen is None or seen >= RARE:
            continue
        if is_copy:
            marks.append(Mark(word, span, "copied", seen))
        elif seen == 0 and not all(map(sightings[1].count, word.split("-"))):  # "jonglez-vous"
            marks.append(Mark(word, span, "made up", seen))
    return marks
