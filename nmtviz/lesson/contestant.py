"""A model as the app presents it: masked, and with a second model that reads its output back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from nmtviz.errors import UserError
from nmtviz.lesson import masking
from nmtviz.lesson.comparison import Attempt
from nmtviz.lesson.reading import Reading, reading
from nmtviz.limits import DEFAULT_BEAM
from nmtviz.model.config import ModelConfig
from nmtviz.results import Alternative, Edits, Fading, Hypothesis, Internals, Mark, Translation
from nmtviz.store.card import Card
from nmtviz.text.words import is_word, split


class Translates(Protocol):
    """A `Translator`, or the app's shared stand-in for one."""

    @property
    def card(self) -> Card: ...

    @property
    def config(self) -> ModelConfig: ...

    @property
    def translate(self) -> Callable[..., Any]: ...

    @property
    def texts(self) -> Callable[..., Any]: ...

    @property
    def force(self) -> Callable[..., Any]: ...

    @property
    def alternatives(self) -> Callable[..., Any]: ...

    @property
    def internals(self) -> Callable[..., Any]: ...

    @property
    def unseen(self) -> Callable[..., Any]: ...

    @property
    def summary(self) -> Callable[..., Any]: ...

    @property
    def fading(self) -> Callable[..., Any]: ...

    @property
    def alike_words(self) -> Callable[..., Any]: ...


@dataclass(frozen=True)
class Contestant:
    model: Translates
    reader: Translates | None

    def translate(
        self,
        text: str,
        beam: int = DEFAULT_BEAM,
        length_penalty: float = 1.0,
        pieces: bool = False,
        edits: Edits | None = None,
        heads: bool = False,
    ) -> Translation:
        found = self.model.translate(text, beam, length_penalty, pieces, edits or Edits(), heads)
        if self.reader and self.model.unseen("") is None:
            guesses = [self._checked(text, guess, self.reader) for guess in found.hypotheses]
            found = replace(found, hypotheses=guesses)
        return masking.translation(found)

    @staticmethod
    def _checked(source: str, guess: Hypothesis, reader: Translates) -> Hypothesis:
        """A model that kept no word counts cannot tell what it made up, but its reader can."""
        typed, marked = set(split(source.lower())), {mark.span for mark in guess.marks}
        more = [
            Mark(mark.word, mark.span, "copied" if mark.word.lower() in typed else "made up", None)
            for mark in reader.unseen(guess.text) or ()
            if mark.span not in marked and "-" not in mark.word  # "jonglez-vous" is two words
        ]
        return replace(guess, marks=guess.marks + more)

    def force(
        self, text: str, typed: str, length_penalty: float, pieces: bool, hide: tuple[int, ...] = ()
    ) -> Translation:
        forced = self.model.force(text, typed, length_penalty, pieces, hide)
        return masking.translation(forced, by_the_model=False)

    def alternatives(
        self, text: str, guess: Hypothesis, word: int, pieces: bool, edits: Edits
    ) -> list[Alternative]:
        reads, writes = self.model.card.languages
        options: list[Alternative] = self.model.alternatives(
            text, tuple(guess.pieces), guess.starts[word], pieces, edits
        )
        return masking.alternatives(options, writes) if masking.is_needed(text, reads) else options

    def internals(self, text: str, beam: int) -> Internals:
        inside: Internals = self.model.internals(text, beam)
        return replace(inside, translation=masking.translation(inside.translation))

    def fading(self, text: str) -> Fading:
        found: Fading = self.model.fading(text)
        return found

    def alike_words(self, text: str) -> list[tuple[int, int]]:
        return list(self.model.alike_words(text))

    def read_back(self, typed: str, texts: Sequence[str]) -> list[str]:
        """Each text in the source language again, or nothing where that cannot be done."""
        if not (self.reader and texts):
            return []
        try:
            meanings: list[str] = self.reader.texts(tuple(map(masking.unmasked, texts)))
        except UserError:  # a translation can be over the limit that its source was under
            return []
        language = self.model.card.languages[0]
        if masking.is_needed(typed, language):
            return [masking.text(meaning, language) for meaning in meanings]
        return meanings

    def glosses(self, typed: str, text: str) -> list[tuple[str, str]]:
        """Each word of `text`, with the words of its read-back that looked at it most."""
        if not (self.reader and self.read_back(typed, [text])):
            return []
        back = self.reader.translate(masking.unmasked(text))
        guess = back.hypotheses[0]
        tops = [row.index(max(row)) for row in guess.alignment or []]
        found = []
        for place, (start, end) in enumerate(back.source_spans):
            said = [
                w for w, top in zip(guess.words, tops, strict=False) if top == place and is_word(w)
            ]
            if is_word(back.source_words[place]):
                found.append((text[start:end], " ".join(said)))
        if masking.is_needed(typed, self.model.card.languages[0]):
            return [(word, masking.text(said, back.languages[1])) for word, said in found]
        return found

    def reading(self, source: str, guess: Hypothesis) -> Reading | None:
        read = self.read_back(source, [guess.text])
        if not (self.reader and read):
            return None
        try:
            return reading(guess, read[0], self.reader.force(masking.unmasked(guess.text), source))
        except UserError:  # the reader may cut the source into more pieces than its limit
            return None

    def attempt(self, translation: Translation, guess: Hypothesis) -> Attempt:
        summary = self.model.summary(translation.source) if guess.alignment is None else ()
        config, read = self.model.config, self.reading(translation.source, guess)
        start_only, generation = not config.context_feeds_output, config.generation
        return Attempt(translation, guess, read, summary, start_only, generation.value, generation)

    def best_attempt(
        self, text: str, beam: int = DEFAULT_BEAM, length_penalty: float = 1.0, pieces: bool = False
    ) -> Attempt:
        translation = self.translate(text, beam, length_penalty, pieces)
        return self.attempt(translation, translation.hypotheses[0])
