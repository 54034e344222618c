"""Text in, Translation out: the one door for the app, the CLI and notebooks."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from nmtviz import describe, limits, search
from nmtviz.checkpoint import Checkpoint
from nmtviz.describe import Labels
from nmtviz.errors import UserError
from nmtviz.limits import DEFAULT_BEAM
from nmtviz.results import Alternative, Edits, Internals, Matrix, Translation
from nmtviz.trace import Trace
from nmtviz.vocabulary import END, Encoded

T = TypeVar("T")
BATCH_PIECES = 16_000  # source pieces times beam width, in one batch


class Translator:
    """A loaded model. It keeps nothing about a sentence, so threads can share it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.network, self.vocabulary = checkpoint.network, checkpoint.vocabulary
        self.card, self.config = checkpoint.card, checkpoint.network.config
        self.device = self.network.embeddings.device
        self.map: Callable[..., Iterable[Any]] = map  # an executor's runs batches side by side

    def translate(
        self,
        text: str,
        beam: int = DEFAULT_BEAM,
        length_penalty: float = 1.0,
        pieces: bool = False,
        edits: Edits | None = None,
    ) -> Translation:
        """Searches for translations of `text`. With `pieces`, results are by piece, not by word."""
        return self.translate_many([text], beam, length_penalty, pieces, edits)[0]

    def translate_many(
        self,
        texts: Sequence[str],
        beam: int = DEFAULT_BEAM,
        length_penalty: float = 1.0,
        pieces: bool = False,
        edits: Edits | None = None,
    ) -> list[Translation]:
        def result(source: Encoded, trace: Trace | None) -> Translation:
            return self._translation(source, trace, pieces)

        return self._search(texts, beam, length_penalty, result, edits or Edits(), pieces)

    def texts(
        self, texts: Sequence[str], beam: int = DEFAULT_BEAM, length_penalty: float = 1.0
    ) -> list[str]:
        """Only the best translation of each text, which is the fastest way."""

        def result(_: Encoded, trace: Trace | None) -> str:
            return describe.written(trace, trace.endings[0], self.vocabulary).text if trace else ""

        return self._search(texts, beam, length_penalty, result, Edits(), False)

    def force(
        self,
        text: str,
        translation: str | Sequence[int],
        length_penalty: float = 1.0,
        pieces: bool = False,
    ) -> Translation:
        """Makes the model write `translation`, given as text or as a hypothesis's pieces."""
        source = self.encode(text)
        if isinstance(translation, str):
            target = self.encode(translation)
        else:
            ids = [*self._checked([piece for piece in translation if piece != END]), END]
            target = Encoded("", ids)
        (trace,) = search.force(self.network, [source], [target], length_penalty)
        typed = target if isinstance(translation, str) else None
        return self._translation(source, trace, pieces, typed)

    def align(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        """Like `force`, but the words are whatever the spaces in each text make them."""
        if not self.config.attends:
            raise UserError("This model has no attention, so it has no alignment.")
        encoded = [[_by_spaces(self.encode(text)) for text in pair] for pair in pairs]
        lengths = {i: max(len(s.ids), len(t.ids)) for i, (s, t) in enumerate(encoded)}

        def run(places: list[int]) -> list[Translation]:
            sources, targets = zip(*(encoded[i] for i in places), strict=True)
            traces = search.force(self.network, sources, targets)
            return [
                self._translation(source, trace, False, target)
                for source, trace, target in zip(sources, traces, targets, strict=True)
            ]

        results = self._in_batches(run, lengths, DEFAULT_BEAM)
        return [results[i] for i in range(len(pairs))]

    def alternatives(
        self, text: str, chosen: Sequence[int], place: int, pieces: bool, edits: Edits
    ) -> list[Alternative]:
        """The likeliest whole words that could follow `chosen[:place]`, and the one that does."""
        source, before = self.encode(text), self._checked(chosen[:place])
        allowed = self._allowed(source, edits, pieces)

        def go_on(prefix: Sequence[int], steps: int) -> Trace:
            limit = len(prefix) + steps
            return search.beam_search(
                self.network, [source], 1, 1.0, prefix, allowed, lambda _: limit
            )[0]

        found: dict[str, Alternative] = {}
        rivals = go_on(before, 2).rivals[place].tolist()
        for start in [chosen[place:], *([piece] for piece in rivals if piece != chosen[place])]:
            trace = go_on([*before, *start[:12]], 6)
            target = describe.written(trace, trace.endings[0], self.vocabulary)
            labels = Labels.of(target, pieces)
            word = bisect_right(labels.starts, place) - 1
            end = labels.starts[word] + labels.sizes[word]
            probability = math.exp(sum(c.log_probability for c in trace.choices[place:end]))
            name = labels.words[word]
            found.setdefault(name, Alternative(name, probability, target.ids[place:end]))
        return sorted(found.values(), key=lambda option: -option.probability)

    @torch.inference_mode()
    def internals(self, text: str, beam: int = DEFAULT_BEAM) -> Internals:
        """What the network computes on its way to the best translation, piece by piece."""
        translation = self.translate(text, beam, pieces=True)
        if not translation.hypotheses:
            raise UserError("There is nothing to translate.")
        source, best = self.encode(text), translation.hypotheses[0]
        steps = search.read(self.network, [source])
        state, _ = self.network.follow(steps, torch.tensor([best.pieces], device=self.device))
        columns = Labels.of(source, by_piece=True)

        def rows(values: Tensor) -> np.ndarray:
            return values[0].float().cpu().numpy()[best.starts]

        annotations = columns.mean(steps.source.annotations[0].float().cpu().numpy())
        readers: list[Matrix] = [
            a.tolist() for a in np.split(annotations, self.config.directions, 1)
        ]
        # The bytes of one character share a label, whose score gives their summed weight.
        scores = np.logaddexp.reduceat(rows(state.scores), columns.starts, 1)
        return Internals(
            translation,
            forward=readers[0],
            backward=readers[1] if self.config.directions == 2 else None,
            summary=self.summary(text),
            states=rows(state.memory[0]).tolist(),
            contexts=rows(state.context).tolist(),
            scores=scores.tolist() if self.config.attends else None,
        )

    @torch.inference_mode()
    def summary(self, text: str) -> list[float]:
        """All that a model without attention knows of `text`: C, and any shortcut's mean."""
        first = search.read(self.network, [self.encode(text)]).first
        mean = first.looked_at[0, 0].tolist() if self.network.output.shortcut else []
        return first.context[0, 0].tolist() + mean

    def encode(self, text: str) -> Encoded:
        limits.check_text(text)
        encoded = self.vocabulary.encode(text)
        if len(encoded.ids) > limits.MAX_PIECES:
            raise UserError(f"That is too long: the limit is {limits.MAX_PIECES} word pieces.")
        return encoded

    def _checked(self, pieces: Sequence[int]) -> list[int]:
        if len(pieces) > 3 * limits.MAX_PIECES or not all(
            END <= piece < len(self.vocabulary) for piece in pieces
        ):
            raise UserError("These are not pieces of one of this model's translations.")
        return list(pieces)

    def _search(
        self,
        texts: Sequence[str],
        beam: int,
        length_penalty: float,
        result: Callable[[Encoded, Trace | None], T],
        edits: Edits,
        pieces: bool,
    ) -> list[T]:
        limits.check_search(beam, length_penalty)
        if isinstance(texts, str) or (edits != Edits() and len(texts) > 1):
            raise UserError("Give a list of texts, and edits for one text only.")
        sources = [self.encode(text) for text in texts]
        lengths = {i: len(source.ids) for i, source in enumerate(sources) if source.ids[1:]}
        prefix = self._checked(edits.prefix)
        if prefix[:1] == [END]:
            raise UserError("A translation cannot start with its end.")

        def run(places: list[int]) -> list[T]:
            batch = [sources[i] for i in places]
            allowed = self._allowed(batch[0], edits, pieces)
            traces = search.beam_search(self.network, batch, beam, length_penalty, prefix, allowed)
            return list(map(result, batch, traces))

        results = self._in_batches(run, lengths, beam)
        return [results[i] if i in results else result(s, None) for i, s in enumerate(sources)]

    def _in_batches(
        self, run: Callable[[list[int]], list[T]], lengths: dict[int, int], beam: int
    ) -> dict[int, T]:
        """A result for each key of `lengths`, from `run` on each batch of keys."""
        batches = list(_batches(lengths, beam))
        return dict(zip(chain(*batches), chain(*self.map(run, batches)), strict=True))

    def _allowed(
        self, source: Encoded, edits: Edits, pieces: bool
    ) -> Callable[[int], Tensor] | None:
        if not (edits.hide or edits.look):
            return None
        if not self.config.attends:
            raise UserError("This model has no attention to change.")
        sizes = torch.from_numpy(Labels.of(source, pieces).sizes)
        named = {*edits.hide, *(word for _, word in edits.look)}
        if not named <= set(range(len(sizes))) or len(set(edits.hide)) == len(sizes):
            raise UserError("An edit must name words of the source, and leave one to look at.")
        word_of_piece = torch.repeat_interleave(sizes)
        visible = ~torch.isin(word_of_piece, torch.tensor(edits.hide))
        look = dict(edits.look)
        return lambda step: word_of_piece == look[step] if step in look else visible

    def _translation(
        self, source: Encoded, trace: Trace | None, pieces: bool, typed: Encoded | None = None
    ) -> Translation:
        labels = Labels.of(source, pieces)
        result = Translation(
            source.text, labels.words, labels.spans, [], [], [], self.card.languages
        )
        if trace is None:
            return result
        ranks: dict[int, int] = {}
        columns = labels if self.config.attends else None
        rivals = describe.rivals(trace, self.vocabulary)
        for ending in trace.endings:
            target = typed or describe.written(trace, ending, self.vocabulary)
            if all(target.text != other.text for other in result.hypotheses):
                ranks[ending.node] = len(ranks)
                result.hypotheses.append(
                    describe.hypothesis(trace, ending, target, columns, rivals, pieces)
                )
        if not typed:
            result.tree.extend(describe.tree(trace, ranks, self.vocabulary, pieces))
        cut = result.hypotheses[0].cut
        result.notes.extend(describe.notes(source, cut, self.vocabulary, self.card.languages))
        return result


def _batches(lengths: dict[int, int], beam: int) -> Iterator[list[int]]:
    """The keys of `lengths`, in groups of similar length."""
    batch: list[int] = []
    for place in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * (lengths[place] + 20) * beam > BATCH_PIECES:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def _by_spaces(encoded: Encoded) -> Encoded:
    """Widens each word's span to the spaces around it."""
    text = encoded.text
    for i, (start, _) in enumerate(encoded.word_spans[:-1]):
        encoded.word_spans[i] = (text.rfind(" ", 0, start) + 1, (text + " ").index(" ", start))
    return encoded
