"""The reader's second stage: files to tables of rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nmtviz.corpus import delimited, headers, structured
from nmtviz.corpus.columns import is_numbering
from nmtviz.corpus.delimited import Row
from nmtviz.corpus.encoding import decode
from nmtviz.corpus.unpacking import unpack
from nmtviz.errors import UserError

_LINE_NUMBER = re.compile(r"^([\w.:#-]*\d[\w.:#-]*)\t", re.MULTILINE)
_SUBTITLE_TIMES = re.compile(r"^[\d:.,]+ --> [\d:.,]+(?: [a-z]+:\S+)*$", re.MULTILINE)
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*)"$', re.MULTILINE)
_STUDIED_ROWS = 50
_NUMBERED = 0.9  # of the lines


@dataclass
class Table:
    name: str
    rows: Iterable[Row]
    encoding: str = ""  # a workbook has none
    names: Row | None = None  # of the columns, where the format gives them; else a row may
    separator: str = ""  # where one inside a sentence could have been taken for a cell's end


class Lines(NamedTuple):
    """A file with one column: half of a line-aligned corpus."""

    name: str
    text: str
    encoding: str


def tables(paths: Sequence[Path], encoding: str = "") -> list[Table]:
    files = [file for path in paths for file in unpack(path)]
    found = [part for file in files for part in _parts(*file, encoding, alone=len(files) == 1)]
    if len(found) == 2:
        found = [_as_half(part) if isinstance(part, Table) else part for part in found]
    whole = [part for part in found if isinstance(part, Table)]
    halves = [part for part in found if isinstance(part, Lines)]
    groups = defaultdict(list)
    for half in halves:  # train.en goes with train.fr
        groups["" if len(halves) == 2 else PurePosixPath(half.name).with_suffix("")].append(half)
    for group in groups.values():
        if len(group) != 2:
            raise UserError(
                f"{group[0].name} has one column, or uneven ones. Put a tab, comma or semicolon "
                "between a sentence and its translation, or give two line-aligned files."
            )
    return whole + [_side_by_side(*group) for group in groups.values()]


def are_line_aligned(first: Path, second: Path, encoding: str = "") -> bool:
    files = unpack(first) + unpack(second)
    parts = [part for file in files for part in _parts(*file, encoding, alone=False)]
    return len(parts) == 2 and all(
        isinstance(part, Lines) or isinstance(_as_half(part), Lines) for part in parts
    )


def _as_half(table: Table) -> Table | Lines:
    """A sheet or table with one column of text, perhaps after a number, is one side of a corpus."""
    rest = iter(table.rows)
    top = list(islice(rest, _STUDIED_ROWS))
    table.rows = chain(top, rest)
    body = [row for row in top[1:] if any(row)]
    is_numbered = all(len(row) == 2 for row in body) and is_numbering([row[0] for row in body])
    if not (body and (is_numbered or all(len(row) == 1 for row in body))):
        return table
    lines = ["\t".join(map(tidy, row)) for row in table.rows]
    if is_numbered and not _LINE_NUMBER.match(lines[0]):
        del lines[0]  # a header
    return Lines(table.name, "\n".join(lines), table.encoding)


def _parts(name: str, data: bytes, encoding: str, alone: bool) -> Iterator[Table | Lines]:
    if name.lower().endswith(structured.WORKBOOKS):
        for sheet, rows in structured.sheets(name, data):
            yield Table(f"{name}, sheet {sheet}", rows)
        return
    if name.lower().endswith((".numbers", ".po", ".docx")):
        raise UserError(f"{name} is in a format that nmtviz does not read. Export it as CSV.")
    text, encoding = decode(name, data, encoding)
    if not text or text.isspace():
        raise UserError(f"{name} is empty.")
    if _SUBTITLE_TIMES.search(text[: delimited.SAMPLE_CHARACTERS]):
        raise UserError(f"{name} holds subtitles. Align their lines first, into a table of pairs.")
    if structured.XML_START.match(text):
        names, rows = structured.tmx_rows(name, text)
        yield Table(name, rows, encoding, names)
    elif structured.JSON_START.match(text) or name.lower().endswith((".json", ".jsonl")):
        names, rows = structured.json_rows(name, text)
        yield Table(name, rows, encoding, names)
    else:
        # Beside another file, lines may have numbers before them, and commas are likely prose.
        sample = text[: delimited.SAMPLE_CHARACTERS]
        separator = delimited.separator(sample if alone else _numbers(sample)[1], prose=not alone)
        if separator:
            doubtful = "" if separator == "\t" else separator
            yield Table(name, delimited.rows(name, text, separator), encoding, None, doubtful)
        elif name.lower().endswith(".csv") and not alone:  # one column, with a spreadsheet's quotes
            yield Lines(name, _QUOTED_LINE.sub(lambda q: q[1].replace('""', '"'), text), encoding)
        else:
            yield Lines(name, text, encoding)


def _numbers(text: str) -> tuple[list[str], str]:
    """The number before each line, if nearly all have one, and the text without them."""
    sample = text[: delimited.SAMPLE_CHARACTERS].strip()
    if len(_LINE_NUMBER.findall(sample)) < _NUMBERED * (sample.count("\n") + 1):
        return [], text
    return _LINE_NUMBER.findall(text), _LINE_NUMBER.sub("", text)


def _side_by_side(first: Lines, second: Lines) -> Table:
    numbers, texts = zip(*(_numbers(half.text) for half in (first, second)), strict=True)
    sides = [text.removesuffix("\n").split("\n") for text in texts]
    if len(sides[0]) != len(sides[1]):  # blank lines at the end do not count
        sides = [text.rstrip().split("\n") for text in texts]
    if len(sides[0]) != len(sides[1]):
        raise UserError(
            f"{first.name} has {len(sides[0]):,} lines and {second.name} has {len(sides[1]):,}. "
            "Line-aligned files need the same number."
        )
    for here, there in zip(*numbers, strict=False):
        if re.findall(r"\d+", here) != re.findall(r"\d+", there):
            raise UserError(
                f"The line numbered {here} in {first.name} is {there} in {second.name}."
            )
    is_headed = headers.names_both_sides([tidy(side[0]) for side in sides])
    return Table(
        f"{first.name} and {second.name}",
        map(list, zip(*sides, strict=True)),
        " and ".join(dict.fromkeys((first.encoding, second.encoding))),
        None if is_headed else [headers.in_file_name(half.name) for half in (first, second)],
    )


def tidy(cell: str) -> str:
    """With single spaces, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))
