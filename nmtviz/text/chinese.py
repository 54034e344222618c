"""Chinese has no spaces, two sets of characters, and a spelling in Latin letters, pinyin.

Each library takes a moment to load, so none is imported until Chinese is met.
"""

import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path

import regex

CHARACTERS = regex.compile(r"\p{Han}+")
_RUNS = regex.compile(r"\p{Han}+|\P{Han}+")
_EVERYDAY_BLOCK = range(0x4E00, 0xA000)
STRAY = 0.02  # a corpus that has a traditional form this seldom is in simplified characters


def words(characters: str) -> list[str]:
    """A run of characters, cut into the words of jieba's dictionary."""
    import rjieba

    found: list[str] = rjieba.cut(characters, hmm=False)
    return found


@lru_cache(maxsize=50_000)
def is_one_word(text: str) -> bool:
    return bool(CHARACTERS.fullmatch(text)) and len(words(text)) == 1


def pinyin(text: str) -> list[str]:
    """A syllable for each character of `text`, as it is read there. Empty for other scripts."""
    return list(_syllables(text)) if CHARACTERS.search(text) else [""] * len(text)


def pinyin_of_each(parts: Sequence[str]) -> list[str]:
    """For the words of one sentence, each read beside its neighbours."""
    syllables = iter(pinyin("".join(parts)))
    return ["".join(islice(syllables, len(part))) for part in parts]


@lru_cache(maxsize=1024)
def _syllables(text: str) -> tuple[str, ...]:
    cut: list[str] = []
    for run in _RUNS.findall(text.replace(" ", "_")):
        cut += words(run) if CHARACTERS.match(run) else [run]
    spaced, ruled = f" {' '.join(cut)} ", dict[int, str]()
    for pattern, syllable in _rules():
        for found in pattern.finditer(spaced):
            ruled.setdefault(found.start(), syllable)
    places = (place for place, character in enumerate(spaced) if character != " ")
    return tuple(
        ruled.get(place, readings[0]) if readings[1:] else readings[0]
        for place, readings in zip(places, chain(*map(_readings, cut)), strict=True)
    )


def _readings(word: str) -> list[list[str]]:
    """Those that each character can have in `word`, the commonest first."""
    found = _pypinyin()(word, heteronym=True, errors="ignore")
    return found if len(found) == len(word) else [[""]] * len(word)


@cache
def _pypinyin() -> Callable[..., list[list[str]]]:
    import pypinyin

    pypinyin.load_phrases_dict({"第一": [["dì"], ["yī"]]})  # else 第一个 is read as 第 and 一个
    return pypinyin.pinyin


@cache
def _rules() -> list[tuple[regex.Pattern[str], str]]:
    table = tomllib.loads(Path(__file__).with_name("pinyin.toml").read_text(encoding="utf-8"))
    return [(regex.compile(pattern), syllable) for pattern, syllable in table["rules"]]


def simplifications(word_counts: Counter[str]) -> dict[str, str]:
    """From the traditional characters that a corpus lacks, to the forms that it has."""
    seen: Counter[str] = Counter()
    for word, count in word_counts.items():
        for character in "".join(CHARACTERS.findall(word)):
            seen[character] += count
    if not seen:
        return {}
    import opencc

    characters = list(map(chr, _EVERYDAY_BLOCK))
    simplified = opencc.OpenCC("tw2s").convert("\n".join(characters)).split("\n")
    forms = dict(zip(characters, simplified, strict=True)) | {"妳": "你", "牠": "它"}
    return {old: new for old, new in forms.items() if seen[old] < STRAY * seen[new]}
