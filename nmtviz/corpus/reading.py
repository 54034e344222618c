"""The reader's last stage: tables to pairs, with an account of every row that was left out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from nmtviz import limits
from nmtviz.corpus import columns as choosing
from nmtviz.corpus import headers
from nmtviz.corpus.columns import LINKS, Column
from nmtviz.corpus.delimited import Row
from nmtviz.corpus.tables import Table, tables, tidy
from nmtviz.errors import UserError

Pair = tuple[str, str]
MIN_PAIRS = 20
SAMPLE_ROWS = 500
NOT_DATA = ("empty", "a title or header")  # of the reasons to skip a row, those that lose nothing


@dataclass(frozen=True)
class Options:
    """What the user says about a file. Whatever is left out is worked out from the file."""

    columns: Sequence[Column] = ()
    encoding: str = ""
    header: int | None = None  # its row, from 1; 0 if there is none
    languages: Sequence[str] = ()  # the source's and the target's, to look for in the header


@dataclass
class Corpus:
    names: list[str]  # of the columns; empty where the file gives none
    columns: tuple[int, int]  # the source's and the target's, counted from 1
    encoding: str
    header: int  # its row, from 1, or 0
    pairs: list[Pair] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # for each pair, if a column holds word links
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # where

    @property
    def sides(self) -> list[str]:
        return [self.names[column - 1] for column in self.columns]

    @property
    def languages(self) -> list[str] | None:
        """In English, if the file names both."""
        found = list(filter(None, map(headers.language, self.sides)))
        return found if len(set(found)) == 2 else None

    def skips(self) -> Iterator[str]:
        for reason, rows in self.skipped.items():
            where = ", ".join(rows[:3]) + (" …" if len(rows) > 3 else "")
            yield f"Skipped {len(rows):,}: {reason} (row {where})."

    def summary(self) -> Iterator[str]:
        source, target = (choosing.titled(self.names, column - 1) for column in self.columns)
        read_as = f", read as {self.encoding}" if self.encoding else ""
        yield f"{len(self.pairs):,} pairs, from column {source} into column {target}{read_as}."
        yield from self.skips()


def read_corpus(*paths: Path, options: Options | None = None) -> Corpus:
    """Reads tables of pairs, or two line-aligned files."""
    options = options or Options()
    found = [_Opened(table, options.header) for table in tables(paths, options.encoding)]
    usable = [table for table in found if table.sample]
    if not usable:
        raise UserError(f"{paths[0].name} has text in one column only.")
    first = usable[0]
    source, target = first.places(options)
    corpus = Corpus(first.names, (source + 1, target + 1), first.table.encoding, first.header)
    # A later table may have the same columns in another order.
    later = replace(options, languages=corpus.sides if all(corpus.sides) else options.languages)
    for opened in found:
        places = opened.places(later) if opened.sample and opened is not first else (source, target)
        named = [headers.language(opened.names[place]) for place in places if opened.sample]
        if corpus.languages and named and all(named) and named != corpus.languages:
            raise UserError(
                f"{first.table.name} is {'–'.join(corpus.languages)}, and {opened.table.name} is "
                f"{named[0]}–{named[1]}. Give one of them."
            )
        _add(corpus, opened, places, f" of {opened.table.name}" if found[1:] else "")
    if not corpus.pairs:
        raise UserError(f"{paths[0].name} has no pairs. {' '.join(corpus.skips())}")
    return corpus


class _Opened:
    """A table whose first rows have been studied."""

    def __init__(self, table: Table, header: int | None) -> None:
        self.table, rest = table, iter(table.rows)
        raw = list(islice(rest, SAMPLE_ROWS))
        self.rows = chain(raw, rest)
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
            (row, self.is_split(written, 2))
            for row, written in zip(top[self.start :], raw[self.start :], strict=True)
            if len(list(filter(None, row))) > 1 and row != names
        ]
        whole = [row for row, is_split in body if not is_split]
        self.spaces_tell = len(whole) > len(body) / 2  # else this file spaces all its separators
        self.sample = [
            row for row, is_split in body if not (self.spaces_tell and is_split and len(row) > 2)
        ]
        widths = [_width(row) for row in self.sample]
        self.usual_width = max(set(widths), key=widths.count, default=0)
        width = max(_width(names), *widths, 0)
        self.names = (names + [""] * width)[:width]

    def places(self, options: Options) -> tuple[int, int]:
        if options.columns:
            return choosing.given(options.columns, self.names)
        return choosing.chosen(self.table.name, self.names, self.sample, options.languages)

    def has_extra_cell(self, row: Row, needed: int) -> bool:
        """Whether a cell past those `needed` is the rest of a sentence, and not a note."""
        if self.spaces_tell:
            return _width(row) > needed and self.is_split(row, needed)
        extra = row[max(needed, self.usual_width) : _width(row)]
        return any(cell.startswith(" ") for cell in extra)

    def is_split(self, row: Row, needed: int) -> bool:
        """Whether a separator seems to be part of a sentence: "Yes, please,Oui", or 1,250."""
        if not self.table.separator:
            return False
        written = self.table.separator.join(row[: needed + 1])
        in_a_number = self.table.separator == "," and re.search(r"\D \D?\d{1,3},\d{3}\b", written)
        return any(cell[:1] == " " and cell.strip() for cell in row[1 : needed + 1]) or bool(
            in_a_number
        )


def _add(corpus: Corpus, opened: _Opened, places: tuple[int, int], of_table: str) -> None:
    source_place, target_place = places
    needed, separator = max(places) + 1, opened.table.separator
    sides = [opened.names[place] for place in places] if opened.header else None
    links = next(
        (p for p in range(len(opened.names)) if p not in places and _has_links(opened, p)), None
    )
    for number, row in enumerate(opened.rows, 1):
        source = target = ""
        if len(row) >= needed:
            source, target = tidy(row[source_place]), tidy(row[target_place])
        if not (source and target) and not "".join(row).strip():
            reason = NOT_DATA[0]
        elif number <= opened.start or [source, target] == sides:
            reason = NOT_DATA[1]
        elif not (source and target):
            reason = "a side is missing"
        elif separator and len(row) > needed and opened.has_extra_cell(row, needed):
            reason = f"more cells than other rows, perhaps an unquoted {separator!r}"
        elif len(source) > limits.MAX_CHARACTERS or len(target) > limits.MAX_CHARACTERS:
            reason = f"over {limits.MAX_CHARACTERS:,} characters"
        else:
            corpus.pairs.append((source, target))
            if links is not None:
                corpus.links.append(tidy("".join(row[links : links + 1])))
            continue
        corpus.skipped[reason].append(f"{number}{of_table}")


def _has_links(opened: _Opened, place: int) -> bool:
    cells = [row[place] for row in opened.sample if row[place:] and row[place]]
    return bool(cells) and place >= 2 and all(map(LINKS.fullmatch, cells))


def _width(row: Row) -> int:
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width
