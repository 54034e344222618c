"""Text to SentencePiece pieces and back, keeping each piece's place in the text.

Pieces are lower case, and the first piece of a word starts with ▁. Capitals and spacing travel
beside a piece as its *form*, so `Cat`, `CAT` and `"cat` are all one piece to the model.
"""

import codecs
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np
import regex
import sentencepiece

from nmtviz.words import UNSPACED, WORD, Span, plain, split

PAD, UNKNOWN, START, END = range(4)
LOWER, CAPITAL, UPPER = range(3)
GLUED = 3  # added to the case when no space comes before the piece's word
_CASE_CHANGE = regex.compile(r"(?<=\p{Ll})(?=['-]?\p{Lu})|(?<=\p{Lu}{2})(?=['-]?\p{Ll})")
_FIRST_LETTER = regex.compile(r"\p{L}")


@dataclass
class Encoded:
    """A text and its pieces. The lists have an entry for each piece, the last one being END.

    Pieces that are shown as one label (a word; the bytes of one character) have the same span.
    """

    text: str
    ids: list[int] = field(default_factory=list)
    forms: list[int] = field(default_factory=list)
    piece_spans: list[Span] = field(default_factory=list)
    word_spans: list[Span] = field(default_factory=list)


class Vocabulary:
    def __init__(self, proto: bytes, counts: np.ndarray) -> None:
        """`counts` (2, pieces) says how often each piece was seen in the source and the target."""
        self.proto, self.counts = proto, counts
        self._model = sentencepiece.SentencePieceProcessor(model_proto=proto)
        ids = list(range(len(self._model)))
        self.is_byte: list[bool] = self._model.is_byte(ids)
        names: list[str] = self._model.id_to_piece(ids)
        self.starts_word = [name.startswith("▁") for name in names]
        self._bytes = [
            bytes([int(name[1:-1], 16)]) if is_byte else name.removeprefix("▁").encode()
            for name, is_byte in zip(names, self.is_byte, strict=True)
        ]
        self._bytes[: END + 1] = [b""] * (END + 1)
        self._word = lru_cache(maxsize=200_000)(self._encode_word)
        self.spell_one = cache(self._written)

    def __len__(self) -> int:
        return len(self._bytes)

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]], size: int) -> "Vocabulary":
        """At most `size` pieces for both languages: fewer if the text is small."""
        sides: list[Counter[str]] = []
        for texts in zip(*pairs, strict=True):
            sides.append(Counter())
            for word, count in Counter(split(plain("\n".join(texts)))).items():
                for chunk in _CASE_CHANGE.split("▁" + word):
                    sides[-1][_lower(chunk)] += count
        chunks = sides[0] + sides[1]
        fixed = 300 + len(set("".join(chunks)))  # bytes, digits and single characters
        useful = sum(count >= 5 for count in chunks.values())
        proto = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{chunk}\t{count}" for chunk, count in sorted(chunks.items())),
            input_format="tsv",
            model_writer=proto,
            model_type="bpe",
            vocab_size=max(fixed, min(size, fixed + 3 * useful)),
            hard_vocab_limit=False,
            character_coverage=0.99995,
            byte_fallback=True,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            split_by_unicode_script=False,
            split_digits=True,
            user_defined_symbols=[f"▁{digit}" for digit in range(10)],
            pad_id=PAD,
            unk_id=UNKNOWN,
            bos_id=START,
            eos_id=END,
            minloglevel=2,
        )
        model = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
        counts = np.zeros((2, len(model)), np.float32)
        counts[:, END] = len(pairs)
        for row, side in zip(counts, sides, strict=True):
            for ids, count in zip(model.encode(list(side)), side.values(), strict=True):
                np.add.at(row, ids, count)
        return cls(proto.getvalue(), counts)

    def pieces(self, text: str) -> tuple[list[int], list[int]]:
        """The ids and forms of `encode`, without the spans, which training has no use for."""
        ids: list[int] = []
        forms: list[int] = []
        for gap, word in WORD.findall(" " + text):
            word_ids, word_forms, _ = self._word(word, not gap)
            ids += word_ids
            forms += word_forms
        return [*ids, END], [*forms, LOWER]

    def encode(self, text: str) -> Encoded:
        encoded = Encoded(text, *self.pieces(text))
        for match in WORD.finditer(" " + text):
            if word := match[2]:
                start = match.start(2) - 1
                spans = [(start + a, start + b) for a, b in self._word(word, not match[1])[2]]
                whole = [(start, start + len(word))] * len(spans)
                encoded.piece_spans += spans
                encoded.word_spans += spans if UNSPACED.match(word) else whole
        encoded.piece_spans.append((len(text), len(text)))
        encoded.word_spans.append((len(text), len(text)))
        return encoded

    def _encode_word(self, typed: str, glued: bool) -> tuple[list[int], list[int], list[Span]]:
        spelled = plain(typed)
        ids: list[int] = []
        forms: list[int] = []
        sizes: list[int] = []
        for word in split(spelled):  # a typed … is three plain full stops
            for number, chunk in enumerate(_CASE_CHANGE.split(word)):
                chunk_ids = self._model.encode(("" if number else "▁") + _lower(chunk))
                for piece, text in zip(chunk_ids, self._texts(chunk_ids), strict=True):
                    original, chunk = chunk[: len(text)], chunk[len(text) :]
                    case = LOWER if original == text else CAPITAL
                    case = case if original == _cased(text, case) else UPPER
                    tight = self.starts_word[piece] and (glued or bool(ids))
                    ids.append(piece)
                    forms.append(case + GLUED * tight)
                    sizes.append(len(text))
        if len(spelled) != len(typed) or sum(sizes) != len(typed) or not typed[:1].isalnum():
            return ids, forms, [(0, len(typed))] * len(ids)
        return ids, forms, _spans(sizes)

    def _texts(self, ids: Sequence[int]) -> list[str]:
        """What each piece adds to the text. Of a character's bytes, the last one carries it."""
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        return [decoder.decode(self._bytes[piece]) for piece in ids]

    def spell(self, ids: Sequence[int], forms: Sequence[int]) -> list[str]:
        """Each piece as it is written, with the space before it if there is one."""
        if any(map(self.is_byte.__getitem__, ids)):
            return list(map(self._written, ids, forms, self._texts(ids)))
        return list(map(self.spell_one, ids, forms))

    def _written(self, piece: int, form: int, text: str | None = None) -> str:
        text = self._bytes[piece].decode(errors="ignore") if text is None else text
        return " " * (self.starts_word[piece] and form < GLUED) + _cased(text, form % GLUED)

    def decode(self, ids: Sequence[int], forms: Sequence[int]) -> Encoded:
        """The text of these pieces, with the spans that `encode` would give."""
        text, spans, words = "", list[Span | None](), list[list[int]]()
        fresh = True
        for piece, written in zip(ids, self.spell(ids, forms), strict=True):
            label = written.strip()
            text += written if text and not text.endswith(" ") else label
            fresh = fresh or self.starts_word[piece]
            spans.append((len(text) - len(label), len(text)) if label else None)
            if label:
                if fresh or UNSPACED.match(label):
                    words.append([])
                words[-1].append(len(spans) - 1)
                fresh = False
        text = text.rstrip()
        known = [span or (0, 0) for span in spans]
        whole = {i: (known[word[0]][0], known[word[-1]][1]) for word in words for i in word}
        encoded = Encoded(text, list(ids), list(forms))
        piece_span = word_span = (len(text), len(text))
        for i in reversed(range(len(ids))):  # a piece that writes nothing joins the next one
            if spans[i]:
                piece_span, word_span = known[i], whole[i]
            encoded.piece_spans.append(piece_span)
            encoded.word_spans.append(word_span)
        encoded.piece_spans.reverse()
        encoded.word_spans.reverse()
        return encoded


def _lower(text: str) -> str:
    return "".join(c.lower() if len(c.lower()) == 1 else c for c in text)


def _cased(text: str, case: int) -> str:
    if case == CAPITAL:
        return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), text, count=1)
    return text.upper() if case == UPPER else text


def _spans(sizes: list[int]) -> list[Span]:
    """Consecutive spans of these sizes, where a piece of size 0 shares the next one's span."""
    spans, end = [], sum(sizes)
    span = (end, end)
    for size in reversed(sizes):
        if size:
            span, end = (end - size, end), end - size
        spans.append(span)
    return spans[::-1]
