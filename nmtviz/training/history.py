"""Dev scores and the probes' matrices at points through a run, kept in the model card."""

from typing import Any

import numpy as np

from nmtviz import limits, search
from nmtviz.checkpoint import Checkpoint
from nmtviz.errors import UserError
from nmtviz.evaluation import quality
from nmtviz.training.mix import DEV_PAIRS, Mix
from nmtviz.translator import Translator

POINTS = 24


def is_due(before: int, after: int, total: int) -> bool:
    """Whether an update passed a recording point. They are closest early, where change is fast."""

    def passed(tokens: int) -> int:
        return int(POINTS * min(1, tokens / total) ** 0.4)

    return passed(after) > passed(before)


class Recorder:
    def __init__(self, model: Checkpoint, mix: Mix) -> None:
        self.translator = Translator(model)
        self.dev = [pair for pair in mix.dev if self._fits(pair)][:DEV_PAIRS]
        self.probes = list(filter(self._fits, mix.probes))
        if not self.dev:
            raise UserError(f"Every dev pair is over the limit of {limits.MAX_WORDS} words.")

    def _fits(self, pair: tuple[str, str]) -> bool:
        try:
            return all(map(self.translator.encode, pair))
        except UserError:
            return False

    def record(self) -> dict[str, Any]:
        translator = self.translator
        translator.network.eval()
        sources, references = (list(side) for side in zip(*self.dev, strict=True))
        surprises = [
            -choice.log_probability
            for at in range(0, len(sources), 50)
            for trace in search.force(
                translator.network,
                [translator.encode(text) for text in sources[at : at + 50]],
                [translator.encode(text) for text in references[at : at + 50]],
            )
            for choice in trace.choices
        ]
        scores = quality(translator.texts(sources, beam=1), references)
        entry = {
            "tokens": translator.card.tokens,
            "loss": round(float(np.mean(surprises)), 4),
            "bleu": scores["bleu"],
            "exact": scores["exact"],
            "probes": [self._probe(*pair) for pair in self.probes],
        }
        translator.card.history.append(entry)
        return entry

    def _probe(self, source: str, target: str) -> dict[str, Any]:
        """The matrix is for the right translation, so that its rows stay the same throughout."""
        forced = self.translator.force(source, target)
        matrix = forced.hypotheses[0].alignment
        return {
            "source": source,
            "source_words": forced.source_words,
            "words": forced.hypotheses[0].words,
            "alignment": matrix and np.round(matrix, 3).tolist(),
            "wrote": self.translator.texts([source], beam=1)[0],
        }
