"""Rows from CSV and TSV: which separator a text uses, and whether its quotes are quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from nmtviz.errors import UserError

Row = list[str]
SAMPLE_CHARACTERS = 50_000
TYPED_SEPARATORS = (" = ", " - ", " – ", " — ")  # as in a word list
EVEN_ENOUGH = 0.6  # the share of lines that must have the same number of cells
_QUOTED_CELL = re.compile(r'(?<![^,;|\t\n])"(?:[^"]|"")*+"(?![^,;|\t\n])')


def separator(sample: str, prose: bool = False) -> str | None:
    """None for a text of one column. With `prose`, a mark before a space is only punctuation."""
    lines = [line for line in _QUOTED_CELL.sub("x", sample).split("\n") if line.strip()]
    if len([line for line in lines if "\t" in line.strip()]) >= len(lines) / 2:
        return "\t"

    def evenness(mark: str) -> tuple[int, int]:
        """The lines in which it looks like a separator, and the most with one number of cells."""
        rows = [_cells(line.strip(), mark) for line in lines]
        tight = [row for row in rows if any(cell[:1].strip() for cell in row[1:])]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return len(tight), max(widths.values(), default=0)

    enough = EVEN_ENOUGH * len(lines)
    counts = {mark: evenness(mark) for mark in ";,|"}
    marks = sorted(counts, key=lambda mark: -sum(counts[mark]))
    for mark in marks:
        if counts[mark][0] >= enough and counts[mark][1] >= enough / 2:
            return mark
    if prose:
        return None
    for mark in TYPED_SEPARATORS:
        if len([line for line in lines if line.count(mark) == 1]) >= enough:
            return mark
    for mark in marks:
        halves = [line.partition(mark) for line in lines]
        go_on = [rest for start, _, rest in halves if start[:1].isupper() and rest[1:2].islower()]
        if counts[mark][1] >= enough > len(go_on):  # "When I got home, the dog was asleep."
            return mark
    return None


def rows(name: str, text: str, separator: str) -> Iterator[Row]:
    if separator in TYPED_SEPARATORS:
        return (line.split(separator) for line in text.removesuffix("\n").split("\n"))
    if '"' in text and _is_quoted(text, separator):
        return _parse(name, text, separator)
    lines = text.removesuffix("\n").split("\n")
    if separator == "\t":
        return (line.split("\t") for line in lines)
    return (_cells(line, separator) for line in lines)


def _cells(line: str, separator: str) -> Row:
    """One line, where a quote that does not enclose a whole cell is only a character."""
    if '"' not in line:
        return line.split(separator)
    cell = rf'(?:^|[{separator}])(?: *"((?:[^"]|"")*)" *(?=[{separator}]|$)|([^{separator}]*))'
    found = re.findall(cell, f" {line}")
    return [quoted.replace('""', '"') or unquoted for quoted, unquoted in found]


def _is_quoted(text: str, separator: str) -> bool:
    """Whether every quote in the file is a spreadsheet's quoting."""
    edge = f"[^{separator}\\n]"
    cell = re.compile(f'"(?<!{edge}")(?:[^"]|"")*+"(?!{edge})')
    rest = cell.sub("", text)
    if '"' in rest:
        return False
    if separator != "\t":
        return True
    # Between tabs, "Hello." may be meant as written. A spreadsheet quotes all, or has a reason.
    cells = [quoted[1:-1] for quoted in cell.findall(text)]
    if any("\t" in quoted or "\n" in quoted for quoted in cells):
        return _is_even(rest) and not _is_even(text)
    return (
        not re.search(r"[^\W\d]", rest.partition("\n")[2])
        or any('""' in quoted for quoted in cells)
        or ("," not in rest and all("," in quoted for quoted in cells))
    )


def _is_even(text: str) -> bool:
    return len({line.count("\t") for line in text.split("\n") if line}) == 1


def _parse(name: str, text: str, separator: str) -> Iterator[Row]:
    try:
        yield from csv.reader(io.StringIO(text), delimiter=separator)
    except csv.Error as error:
        raise UserError(f"Cannot read {name}: {error}.") from error
