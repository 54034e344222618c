"""Reads word lists. A row is a word, its translation, and perhaps a part of speech and a gender."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nmtviz.corpus import headers
from nmtviz.corpus.tables import tables, tidy
from nmtviz.errors import UserError
from nmtviz.text.words import plain

NOUN, ADJECTIVE, VERB = "n", "adj", "v"
_PARTS = {"noun": NOUN, "adjective": ADJECTIVE, "verb": VERB}
_GENDERS = {"masculine": "m", "masc": "m", "feminine": "f", "fem": "f", "neuter": "n", "neut": "n"}
_PHRASE = re.compile(r"[^\W\d_]+(?:[-' \u200c][^\W\d_]+){0,3}")  # not a note or a suffix


class Entry(NamedTuple):
    word: str
    translation: str
    part: str  # of speech; empty where the list does not say
    gender: str  # the translation's
    list_number: int


def read_word_lists(paths: Sequence[Path]) -> list[Entry]:
    entries = []
    for number, path in enumerate(paths):
        found = list(_entries(path, number))
        if not found:
            raise UserError(f"{path.name} has no row with a word and its translation.")
        entries += found
    return entries


def _entries(path: Path, list_number: int) -> Iterator[Entry]:
    for table in tables([path]):
        rows = [list(map(tidy, row)) for row in table.rows]
        start = 0 if table.names is not None else headers.header(rows)[1]
        for row in rows[start:]:
            word, translation, part, gender = [*row, "", "", "", ""][:4]
            word, translation = plain(word), plain(translation)
            part, gender = part.lower().rstrip("."), gender.lower().rstrip(".")
            if _PHRASE.fullmatch(word) and _PHRASE.fullmatch(translation):
                part, gender = _PARTS.get(part, part), _GENDERS.get(gender, gender)
                yield Entry(word, translation, part, gender, list_number)
