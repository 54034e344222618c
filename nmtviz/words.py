"""What counts as a word, and its plain spelling."""

import unicodedata

import regex

Span = tuple[int, int]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_RUN = rf"{_LETTER}+(?:[\p{{M}}\xad]+{_LETTER}*)*"
_BLANK = r"\s\p{Cc}\p{Cf}\p{Cs}"
UNSPACED = regex.compile(f"[{_UNSPACED}]")
WORD = regex.compile(
    rf"""([{_BLANK}]*)(
        (?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’ʼ](?=\p{{L}}|$)   # a French elision
      | \d+(?:[.,]\d+)+                                              # 3.5
      | {_RUN}(?:(?<!\d)['’ʼ\-‐‑](?!\d){_RUN})*                      # don't, peut-être
      | [{_UNSPACED}][{_UNSPACED}\p{{M}}]*
      | (?![{_BLANK}])\X                                             # any other character
    )|[{_BLANK}]+""",
    regex.VERBOSE | regex.V1,
)
_RESPELLED = regex.compile("[^，？！：；（）]+")  # these are how Chinese is properly punctuated
_PLAIN = str.maketrans("’‘ʼ“”‐‑▁", "'''\"\"--_", "\xad")


def plain(text: str) -> str:
    """One spelling for what people type in several ways: … as ..., ’ as ', ﬁ as fi."""
    return _RESPELLED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text).translate(_PLAIN)


def split(text: str) -> list[str]:
    """The words of `text` as typed. Punctuation marks and elisions are words of their own."""
    return [word for _, word in WORD.findall(text) if word]


_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{N}]+")


def bare(text: str) -> str:
    """`text` without case or punctuation, to tell whether two sentences are the same one."""
    return _NOT_ALPHANUMERIC.sub(" ", unicodedata.normalize("NFKC", text).lower()).strip()
