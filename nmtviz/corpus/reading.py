"""A user's corpus files to pairs, with an account of every line that was left out."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from nmtviz import limits
from nmtviz.corpus import table
from nmtviz.corpus.table import Row
from nmtviz.corpus.unpacking import unpack
from nmtviz.errors import UserError

Pair = tuple[str, str]
MIN_PAIRS = 20


@dataclass
class Corpus:
    names: list[str]  # of the columns; empty where the file gives none
    columns: tuple[int, int]  # the source's and the target's, counted from 1
    pairs: list[Pair] = field(default_factory=list)
    skipped: dict[str, list[int]] = field(default_factory=dict)  # row numbers, by reason

    def skips(self) -> Iterator[str]:
        for reason, numbers in self.skipped.items():
            where = ", ".join(map(str, numbers[:3])) + (" …" if len(numbers) > 3 else "")
            yield f"Skipped {len(numbers):,}: {reason} (row {where})."

    def summary(self) -> Iterator[str]:
        yield "{:,} pairs, from columns {} and {}.".format(len(self.pairs), *self.columns)
        yield from self.skips()
        if len(self.pairs) < MIN_PAIRS:
            yield f"Too few pairs to train on: at least {MIN_PAIRS} are needed."


def read_corpus(path: Path, second: Path | None = None, columns: Sequence[int] = ()) -> Corpus:
    """Reads a table of pairs, or two line-aligned files. `columns` picks the source and target."""
    unpacked = unpack(path) + (unpack(second) if second else [])
    files = [(name, unicodedata.normalize("NFC", text)) for name, text in unpacked]
    if len(files) > 2:
        raise UserError("Give a zip of two files on its own, without a second file.")
    for name, text in files:
        if not text or text.isspace():
            raise UserError(f"{name} is empty.")
    separator, raw = table.rows(*files[0]) if len(files) == 1 else ("\t", _side_by_side(files))
    rows = ([" ".join(cell.split()) for cell in row] for row in raw)
    top = list(islice(rows, table.SAMPLE_LINES))
    heading = table.header(top) if len(files) == 1 else None
    start = 0 if heading is None else heading + 1
    widths = Counter(width for row in top if (width := _width(row)) > 1)
    if not widths:
        raise UserError(f"{path.name} has text in one column only.")
    width = max(widths) if separator == "\t" else widths.most_common(1)[0][0]
    names = [] if heading is None else top[heading]
    width = max(width, _width(names))
    corpus = Corpus((names + [""] * width)[:width], _columns(columns, top[start:], width))

    source, target = (column - 1 for column in corpus.columns)
    needed, ragged = max(corpus.columns), separator != "\t"
    for number, row in enumerate(chain(top, rows), 1):
        if not any(row):
            reason = "empty"
        elif number <= start or row == names:
            reason = "a title or header"
        elif len(row) < needed or not (row[source] and row[target]):
            reason = "a side is missing"
        elif ragged and _width(row) > width:
            reason = f"more cells than other rows, perhaps an unquoted {separator!r}"
        elif len(row[source]) > limits.MAX_CHARACTERS or len(row[target]) > limits.MAX_CHARACTERS:
            reason = f"over {limits.MAX_CHARACTERS:,} characters"
        else:
            corpus.pairs.append((row[source], row[target]))
            continue
        corpus.skipped.setdefault(reason, []).append(number)
    if not corpus.pairs:
        raise UserError(f"{path.name} has no pairs. {' '.join(corpus.skips())}")
    return corpus


def _side_by_side(files: list[tuple[str, str]]) -> Iterator[Row]:
    sides = [text.removesuffix("\n").split("\n") for _, text in files]
    if len(sides[0]) != len(sides[1]):  # blank lines at the end do not count
        sides = [text.rstrip().split("\n") for _, text in files]
    if len(sides[0]) != len(sides[1]):
        raise UserError(
            f"{files[0][0]} has {len(sides[0]):,} lines and {files[1][0]} has {len(sides[1]):,}. "
            "Line-aligned files need the same number."
        )
    return map(list, zip(*sides, strict=True))


def _width(row: Row) -> int:
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width


def _columns(chosen: Sequence[int], rows: list[Row], width: int) -> tuple[int, int]:
    """The chosen columns, else the first two that are not empty and not just numbering."""
    if not chosen:
        rows = [row for row in rows if sum(map(bool, row)) > 1]
        cells = [[row[i] for row in rows if row[i:] and row[i]] for i in range(width)]
        filled = [i + 1 for i in range(width) if cells[i]]
        worded = [i for i in filled if not all(cell.isdecimal() for cell in cells[i - 1])]
        chosen = next(found for found in (worded, filled, [1, 2]) if len(found) > 1)[:2]
    if len(chosen) != 2 or chosen[0] == chosen[1] or not set(chosen) <= set(range(1, width + 1)):
        raise UserError(f"Choose two different columns from 1 to {width}.")
    return chosen[0], chosen[1]
