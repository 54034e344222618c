"""Text in, Translation out: the one door for the app, the CLI and notebooks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from nmtviz import limits
from nmtviz.decoding import describe, internals, marks, probing
from nmtviz.decoding.alternatives import alternatives
from nmtviz.decoding.batching import batches, device_of
from nmtviz.decoding.edits import UNCONSTRAINED, Constraints, checked_pieces, constraints
from nmtviz.decoding.forcing import force
from nmtviz.decoding.heads import heads as heads_of
from nmtviz.decoding.neighbours import Neighbours
from nmtviz.decoding.notes import notes
from nmtviz.decoding.search import beam_search
from nmtviz.decoding.trace import Trace
from nmtviz.errors import UserError
from nmtviz.limits import DEFAULT_BEAM
from nmtviz.model.protocol import Model
from nmtviz.results import NO_EDITS, Alternative, Edits, Fading, Internals, Mark, Translation
from nmtviz.runtime import apple, devices
from nmtviz.runtime.inference import for_inference
from nmtviz.store import checkpoint
from nmtviz.store.checkpoint import Checkpoint
from nmtviz.text.labels import Encoded, Labels, split_at_spaces
from nmtviz.text.pieces import END

MANY_TEXTS = 16  # from which arithmetic is the cost and rounding pays


class Translator:
    """A loaded model. It keeps nothing about a sentence, so threads can share it."""

    def __init__(self, stored: Checkpoint, rounded: bool = False) -> None:
        self.stored, self.vocabulary, self.card = stored, stored.vocabulary, stored.card
        self.network = stored.network  # the plain model, to read and to copy
        self.config = stored.network.config
        self.device = device_of(self.network)
        with apple.turn(self.device):
            self.fast = for_inference(self.network)  # its twin, which does the work in float32
            bfloat16 = devices.gains_from_bfloat16(self.device)
            self.rounded = for_inference(self.network, rounded, bfloat16) if rounded else self.fast
        self.map: Callable[..., Iterable[Any]] = map  # an executor's runs batches side by side

    @classmethod
    def load(cls, path: Path, device: str | None, exact: bool) -> Translator:
        stored, chosen = checkpoint.load(path), devices.pick(device)
        with apple.turn(chosen), devices.enough_memory("Use the CPU."):
            stored.network.to(chosen)
        return cls(stored, rounded=not exact)

    def translate(
        self,
        text: str,
        beam: int = DEFAULT_BEAM,
        length_penalty: float = 1.0,
        pieces: bool = False,
        edits: Edits | None = None,
        heads: bool = False,
    ) -> Translation:
        """Searches for translations of `text`. With `pieces`, results are by piece, not by word.

        With `heads`, each hypothesis of a Transformer says where all its heads looked.
        """
        return self.translate_many([text], beam, length_penalty, pieces, edits, heads)[0]

    @apple.in_turn
    def translate_many(
        self,
        texts: Sequence[str],
        beam: int = DEFAULT_BEAM,
        length_penalty: float = 1.0,
        pieces: bool = False,
        edits: Edits | None = None,
        heads: bool = False,
    ) -> list[Translation]:
        if heads and not self.config.is_transformer:
            raise UserError("Only a Transformer has heads, and this model is not one.")

        def result(source: Encoded, trace: Trace | None) -> Translation:
            found = describe.translation(
                self.stored, source, trace, pieces, edits=edits or NO_EDITS
            )
            return self._with_heads(found, source, pieces) if heads and trace else found

        search = partial(beam_search, self.fast)
        return self._search(search, texts, beam, length_penalty, result, edits or NO_EDITS, pieces)

    def texts(
        self, texts: Sequence[str], beam: int = DEFAULT_BEAM, length_penalty: float = 1.0
    ) -> list[str]:
        """Only the best translation of each text, which is the fastest way."""

        return [text for text, _ in self.noted_texts(texts, beam, length_penalty)]

    @apple.in_turn
    def noted_texts(
        self, texts: Sequence[str], beam: int = DEFAULT_BEAM, length_penalty: float = 1.0
    ) -> list[tuple[str, list[str]]]:
        """`texts`, each with its notes."""

        def result(source: Encoded, trace: Trace | None) -> tuple[str, list[str]]:
            if not trace:
                return "", []
            best, languages = trace.endings[0], self.card.languages
            text = describe.written(trace, best, self.vocabulary).text
            return text, list(notes(source, best.cut, self.vocabulary, languages))

        model: Model[Any] = self.rounded if len(texts) >= MANY_TEXTS else self.fast
        search = partial(beam_search, model, only_best=True)
        return self._search(search, texts, beam, length_penalty, result, NO_EDITS, False)

    @apple.in_turn
    def force(
        self,
        text: str,
        translation: str | Sequence[int],
        length_penalty: float = 1.0,
        pieces: bool = False,
        hide: Sequence[int] = (),
    ) -> Translation:
        """Makes the model write `translation`, given as text or as a hypothesis's pieces."""
        source, typed = self.encode(text), None
        if isinstance(translation, str):
            target = typed = self.encode(translation, is_target=True)
        else:
            ids = checked_pieces([piece for piece in translation if piece != END], self.vocabulary)
            target = Encoded("", [*ids, END])
        edits = Edits(hide=tuple(hide))
        visible = self._constraints(source, edits, pieces).visible
        (trace,) = force(self.fast, [source], [target], length_penalty, visible)
        return describe.translation(self.stored, source, trace, pieces, typed, edits)

    @apple.in_turn
    def align(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        """Like `force`, but the words are whatever the spaces in each text make them."""
        if not self.config.attends:
            raise UserError("This model has no attention, so it has no alignment.")
        sources = [split_at_spaces(self.encode(source)) for source, _ in pairs]
        targets = [split_at_spaces(self.encode(target, is_target=True)) for _, target in pairs]
        lengths = {i: max(len(sources[i].ids), len(targets[i].ids)) for i in range(len(pairs))}

        def run(places: list[int]) -> list[Translation]:
            traces = force(self.fast, [sources[i] for i in places], [targets[i] for i in places])
            return [
                describe.translation(self.stored, sources[i], trace, typed=targets[i])
                for i, trace in zip(places, traces, strict=True)
            ]

        results = self._in_batches(run, lengths, DEFAULT_BEAM)
        return [results[i] for i in range(len(pairs))]

    @apple.in_turn
    def alternatives(
        self, text: str, chosen: Sequence[int], place: int, pieces: bool, edits: Edits
    ) -> list[Alternative]:
        """The likeliest whole words that could follow `chosen[:place]`, and the one that does."""
        source, chosen = self.encode(text), checked_pieces(chosen, self.vocabulary)
        rules = self._constraints(source, edits, pieces)
        return alternatives(self.fast, self.vocabulary, source, chosen, place, pieces, rules)

    @apple.in_turn
    def internals(self, text: str, beam: int = DEFAULT_BEAM) -> Internals:
        translation = self.translate(text, beam, pieces=True)
        if not translation.hypotheses:
            raise UserError("There is nothing to translate.")
        return internals.internals(self.fast, self._neighbours, self.encode(text), translation)

    @apple.in_turn
    def summary(self, text: str) -> list[float]:
        return internals.summary(self.fast, self.encode(text))

    @apple.in_turn
    def fading(self, text: str) -> Fading:
        return probing.fading(self.fast, self.encode(text))

    @apple.in_turn
    def alike_words(self, text: str) -> list[tuple[int, int]]:
        return probing.alike_words(self.fast, self.vocabulary, self.encode(text))

    def encode(self, text: str, is_target: bool = False) -> Encoded:
        limits.check_text(text)
        encoded = self.vocabulary.encode(text, is_target)
        if len(encoded.ids) > limits.MAX_PIECES:
            raise UserError(f"That is too long: the limit is {limits.MAX_PIECES} word pieces.")
        return encoded

    def unseen(self, text: str) -> list[Mark] | None:
        """The words of a source that training never showed it. None if its file has no counts."""
        if not self.stored.sightings:
            return None
        rare = marks.of_source(Labels(self.vocabulary.encode(text)), self.stored.sightings)
        return [mark for mark in rare if mark.seen == 0]

    def fits(self, text: str) -> bool:
        """Whether `text` is within the limits."""
        try:
            self.encode(text)
        except UserError:
            return False
        return True

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.stored)

    def _with_heads(self, found: Translation, source: Encoded, pieces: bool) -> Translation:
        rules = self._constraints(source, found.edits, pieces)
        guesses = [
            replace(guess, heads=heads_of(self.fast, source, guess, pieces, rules))
            for guess in found.hypotheses
        ]
        return replace(found, hypotheses=guesses)

    def _constraints(self, source: Encoded, edits: Edits, pieces: bool) -> Constraints:
        if edits == NO_EDITS:
            return UNCONSTRAINED
        if (edits.hide or edits.look) and not self.config.attends:
            raise UserError("This model has no attention to change.")
        return constraints(edits, Labels(source, pieces), self.vocabulary, self.device)

    def _search[T](
        self,
        search: Callable[..., list[Trace]],
        texts: Sequence[str],
        beam: int,
        length_penalty: float,
        result: Callable[[Encoded, Trace | None], T],
        edits: Edits,
        pieces: bool,
    ) -> list[T]:
        beam, length_penalty = limits.checked_search(beam, length_penalty)
        if isinstance(texts, str) or (edits != NO_EDITS and len(texts) > 1):
            raise UserError("Give a list of texts, and edits for one text only.")
        sources = [self.encode(text) for text in texts]
        lengths = {i: len(source.ids) for i, source in enumerate(sources) if source.ids != [END]}

        def run(places: list[int]) -> list[T]:
            batch = [sources[i] for i in places]
            rules = self._constraints(batch[0], edits, pieces)
            traces = search(batch, beam, length_penalty, rules)
            return list(map(result, batch, traces, strict=True))

        results = self._in_batches(run, lengths, beam)
        return [results[i] if i in results else result(s, None) for i, s in enumerate(sources)]

    def _in_batches[T](
        self, run: Callable[[list[int]], list[T]], lengths: dict[int, int], beam: int
    ) -> dict[int, T]:
        """A result for each key of `lengths`, from `run` on each batch of keys."""
        groups = list(batches(lengths, beam))[::-1]  # the slowest first, so that none ends alone
        return dict(zip(chain(*groups), chain(*self.map(run, groups)), strict=True))
