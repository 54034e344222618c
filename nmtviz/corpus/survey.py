"""What a table's first rows show: where its data starts, and what has to come off its cells."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from nmtviz.corpus import columns, headers
from nmtviz.corpus.delimited import Row
from nmtviz.corpus.headers import filled
from nmtviz.corpus.tables import Table, tidy
from nmtviz.errors import UserError

SAMPLE_ROWS = 500
_LIST_NUMBER = re.compile(r"\s*(\d+[.)])\s+")
_ANKI_MARKUP = re.compile(r"<[^<>]*>|\[sound:[^\]]*\]")


class Survey:
    def __init__(self, table: Table, header: int | None) -> None:
        """`header` is its row if the user gave one, or 0 for none."""
        self.table, rest = table, iter(table.rows)
        raw = list(islice(rest, SAMPLE_ROWS))
        self.rows: Iterable[Row] = chain(raw, rest)
        for repair in _repairs(raw):
            raw, self.rows = list(map(repair, raw)), map(repair, self.rows)
        top = [list(map(tidy, row)) for row in raw]
        if table.names is not None or header == 0:
            place, self.start = None, 0
        elif header is None:
            place, self.start = headers.header(top)
        elif header < len(top):
            place, self.start = header - 1, header
        else:
            raise UserError(f"{table.name} has no rows under row {header}.")
        self.header = 0 if place is None else place + 1
        names = (table.names or []) if place is None else top[place]

        body = [
            (row, self._is_split(written, 2))
            for row, written in zip(top[self.start :], raw[self.start :], strict=True)
            if len(filled(row)) > 1 and row != names
        ]
        whole = [row for row, is_split in body if not is_split]
        self._spaces_tell = len(whole) > len(body) / 2  # else this file spaces all its separators
        self.sample = [
            row for row, is_split in body if not (self._spaces_tell and is_split and len(row) > 2)
        ]
        widths = list(map(_width, self.sample))
        self.usual_width = max(set(widths), key=widths.count, default=0)
        width = max(_width(names), *widths, 0)
        self.names = (names + [""] * width)[:width]

    def cells(self, place: int) -> list[str]:
        return [row[place] for row in self.sample if row[place:] and row[place]]

    def has_extra_cell(self, row: Row, needed: int) -> bool:
        """Whether a cell past those `needed` is the rest of a sentence, and not a note."""
        if self._spaces_tell:
            return _width(row) > needed and self._is_split(row, needed)
        extra = row[max(needed, self.usual_width) : _width(row)]
        return any(cell.startswith(" ") for cell in extra)

    def _is_split(self, row: Row, needed: int) -> bool:
        """Whether a separator seems to be part of a sentence: "Yes, please,Oui", or 1,250."""
        separator = self.table.separator
        if separator == "," and re.search(r"\D \D?\d{1,3},\d{3}\b", ",".join(row[: needed + 1])):
            return True
        return bool(separator) and any(c[:1] == " " and c.strip() for c in row[1 : needed + 1])


def _repairs(top: list[Row]) -> Iterator[Callable[[Row], Row]]:
    rows = [row for row in top if len(filled(row)) > 1]
    if ["#html:true"] in top:  # as Anki exports its cards
        yield lambda row: [html.unescape(_ANKI_MARKUP.sub(" ", cell)) for cell in row]
    if all(len(filled(row)) == 2 and row[0] for row in rows) and len(set(map(_width, rows))) > 1:
        yield filled  # two columns, lined up by eye with as many tabs as it took
    for place in (0, 1):
        starts = [_LIST_NUMBER.match("".join(row[place : place + 1])) for row in rows]
        if columns.is_numbering([start[1] if start else "" for start in starts]):
            yield partial(_without_number, place)


def _without_number(place: int, row: Row) -> Row:
    number = _LIST_NUMBER.match(row[place]) if row[place:] else None
    return [*row[:place], row[place][number.end() :], *row[place + 1 :]] if number else row


def _width(row: Row) -> int:
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width
