"""Words that do not belong on a classroom's projector. offensive.toml lists them."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path


@cache
def _pattern(language: str) -> re.Pattern[str]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    words = f"{lists['any']} {lists.get(language.strip().title(), '')}".split()
    return re.compile("|".join(words))


_LETTERS = re.compile(r"[^\W\d_]+")
MASK = "•"


@lru_cache(maxsize=50_000)
def is_offensive(word: str, language: str) -> bool:
    return bool(_pattern(language).fullmatch(word.lower()))


def found_in(text: str, language: str) -> bool:
    return any(is_offensive(word, language) for word in _LETTERS.findall(text))


def among(texts: Sequence[str], language: str) -> list[bool]:
    """`found_in` for each of many texts, judging each different word once."""
    chunks = {chunk for text in texts for chunk in text.split()}
    offensive = {chunk for chunk in chunks if found_in(chunk, language)}
    return [not offensive.isdisjoint(text.split()) for text in texts]


def masked(text: str, language: str) -> str:
    """`text` with a dot for each letter of an offensive word, so that every span stays right."""

    def mask(word: re.Match[str]) -> str:
        return MASK * len(word[0]) if is_offensive(word[0], language) else word[0]

    return _LETTERS.sub(mask, text)
