"""From a search's pieces to results in words."""

from functools import cache

import numpy as np

from nmtviz.decoding import marks
from nmtviz.decoding.notes import notes
from nmtviz.decoding.trace import Ending, Trace
from nmtviz.decoding.tree import tree
from nmtviz.results import NO_EDITS, Alternative, Edits, Hypothesis, Translation
from nmtviz.store.checkpoint import Checkpoint
from nmtviz.text.labels import Encoded, Labels
from nmtviz.text.pieces import END
from nmtviz.text.vocabulary import Vocabulary
from nmtviz.text.words import END_MARK


def written(trace: Trace, ending: Ending, vocabulary: Vocabulary) -> Encoded:
    path = trace.path(ending.choice)
    return vocabulary.decode([trace.choices[i].piece for i in path], [trace.forms[i] for i in path])


def translation(
    model: Checkpoint,
    source: Encoded,
    trace: Trace | None,
    by_piece: bool = False,
    typed: Encoded | None = None,
    edits: Edits = NO_EDITS,
) -> Translation:
    """`trace` is None for an empty source. `typed` is the target, where a person wrote it."""
    columns, languages = Labels(source, by_piece), model.card.languages
    if trace is None:
        return Translation(source.text, columns.words, columns.spans, [], languages=languages)

    describer = _Describer(model, source, columns, trace, by_piece)
    hypotheses: dict[str, Hypothesis] = {}
    ranks: dict[int, int] = {}
    for ending in trace.endings:
        target = typed or written(trace, ending, model.vocabulary)
        if target.text not in hypotheses:
            ranks[ending.choice] = len(hypotheses)
            hypotheses[target.text] = describer.hypothesis(ending, target, typed is None)
    return Translation(
        source=source.text,
        source_words=columns.words,
        source_spans=columns.spans,
        hypotheses=list(hypotheses.values()),
        tree=[] if typed else tree(trace, ranks, model.vocabulary, by_piece),
        notes=list(notes(source, trace.endings[0].cut, model.vocabulary, languages)),
        languages=languages,
        source_marks=marks.of_source(describer.source_words, model.sightings),
        edits=edits,
    )


class _Describer:
    """Holds what the hypotheses of one search have in common."""

    def __init__(
        self, model: Checkpoint, source: Encoded, columns: Labels, trace: Trace, by_piece: bool
    ) -> None:
        self.model, self.columns, self.trace, self.by_piece = model, columns, trace, by_piece
        self.source_words = Labels(source) if by_piece else columns
        self._lower_case = {word.lower() for word in self.source_words.words}
        self._top = (
            trace.top_pieces.tolist(),
            trace.top_forms.tolist(),
            np.exp(trace.top_log_probabilities).tolist(),
        )
        self._alternatives_at = cache(self._alternatives)  # hypotheses share most choices

    def hypothesis(self, ending: Ending, target: Encoded, is_the_models: bool) -> Hypothesis:
        trace = self.trace
        path, rows = trace.path(ending.choice), Labels(target, self.by_piece)
        log_probabilities = np.array([trace.choices[i].log_probability for i in path])
        alignment = None
        if trace.weights is not None:
            # A word's row is the mean of its pieces' rows and its column their sum: rows sum to 1.
            alignment = self.columns.total(rows.mean(trace.weights[path]), axis=1).tolist()
        words = Labels(target) if self.by_piece else rows
        return Hypothesis(
            text=target.text,
            words=rows.words,
            score=ending.score,
            log_probability=trace.choices[ending.choice].total,
            alignment=alignment,
            probabilities=np.exp(rows.total(log_probabilities)).tolist(),
            alternatives=[self._alternatives_at(path[start]) for start in rows.starts],
            spans=rows.spans,
            starts=rows.starts,
            pieces=target.ids,
            cut=ending.cut,
            marks=marks.of_target(words, self._lower_case, self.model.sightings)
            if is_the_models
            else [],
        )

    def _alternatives(self, choice: int) -> list[Alternative]:
        spell = self.model.vocabulary.spell_one
        found = []
        for piece, form, probability in zip(*(part[choice] for part in self._top), strict=True):
            text = END_MARK if piece == END else spell(piece, form).strip()
            if text and probability:
                found.append(Alternative(text, probability, [piece]))
        return found
