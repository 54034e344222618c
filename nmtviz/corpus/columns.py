"""Which two columns of a table are the source and the target."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import StatisticsError, correlation, fmean

import regex

from nmtviz.corpus import headers
from nmtviz.corpus.delimited import Row
from nmtviz.errors import UserError

Column = int | str  # its number from 1, or its name
LINKS = re.compile(r"(?:\d+[-?psPS]\d+ ?)+")  # word links: 0-1 is a sure one, 0?1 a possible one
RUNNING_TEXT, FORMS, LABELS = range(3)  # what a column holds, from the likeliest side down
MOSTLY = 0.7
FEW_VALUES, REPEATS = 12, 3  # a column of so few values, each so often, is a category
SAME_START = 8  # characters, as in a credit that every row has
GO_TOGETHER, STAND_OUT = 0.6, 0.25  # a correlation of lengths, and its lead over any other
MOST_NAMED = 5  # columns, in a message
SENTENCE = 3  # words
_WORD = regex.compile(r"(?<!\S)\p{P}*\p{L}[\p{L}\p{M}'’\u200c-]*\p{P}*(?!\S)|\P{ASCII}\p{L}")


class AmbiguousColumns(UserError):
    def __init__(self, problem: str, names: Row, example: Sequence[int]) -> None:
        """`example` is a choice that would settle it, counted from 0."""
        super().__init__(
            f"{problem} Choose with --columns, as in {example[0] + 1},{example[1] + 1}."
        )
        self.problem, self.names = problem, names


def titled(names: Row, column: int) -> str:
    """`column` counts from 0."""
    return f"{column + 1} ({names[column]})" if names[column] else str(column + 1)


def given(chosen: Sequence[Column], names: Row) -> tuple[int, int]:
    """The places, from 0, of the columns that the user asked for."""
    places = [each - 1 if isinstance(each, int) else _named(each, names) for each in chosen]
    if len(places) != 2 or places[0] == places[1] or not set(places) <= set(range(len(names))):
        there = ", ".join(titled(names, place) for place in range(len(names)))
        raise UserError(f"Choose two different columns from: {there}.")
    return places[0], places[1]


def _named(wanted: str, names: Row) -> int:
    """The place of the one column of that name or language, else -1."""
    found = [place for place, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if not found and (language := headers.language(wanted)):
        found = [place for place, name in enumerate(names) if headers.language(name) == language]
    return found[0] if len(found) == 1 else -1


def chosen(
    table: str, names: Row, sample: Sequence[Row], languages: Sequence[str]
) -> tuple[int, int]:
    """By the header, then by what they hold, and last by position. `languages` may be empty."""
    wanted = [_named(language, names) for language in languages]
    if len(set(wanted) - {-1}) == 2:
        return wanted[0], wanted[1]
    rows = [row + [""] * (len(names) - len(row)) for row in sample]
    columns = {place: [row[place] for row in rows] for place in range(len(names))}
    kinds = {place: _kind(names[place], cells) for place, cells in columns.items() if any(cells)}
    if len(kinds) < 2:
        raise UserError(f"{table} has text in one column only.")
    for least in (RUNNING_TEXT, FORMS, LABELS):
        if len(places := [place for place, kind in kinds.items() if kind <= least]) > 1:
            break
    if least == LABELS and len(places) == 2:
        _check_both_are_sides(table, names, columns, places)
    if len(places) > 2:
        is_headed = all(names[place] for place in places)
        places = (
            _by_header(names, places) or (not is_headed and _by_length(columns, places)) or places
        )
    if len(places) > 2:
        readings = " or ".join(
            f"{titled(names, p)}, as in “{_first(columns[p])}”" for p in places[:MOST_NAMED]
        )
        problem = f"{table} has more than two columns that could be sides: {readings}."
        raise AmbiguousColumns(problem, names, places)
    first, second = places
    if wanted[:1] == [first] or wanted[1:] == [second]:
        return first, second
    here, there = headers.role(names[first]), headers.role(names[second])
    is_backwards = here != there and (here == headers.TARGET or there == headers.SOURCE)
    if is_backwards or wanted[:1] == [second] or wanted[1:] == [first]:
        return second, first
    return first, second


def _first(cells: Sequence[str]) -> str:
    return next(filter(None, cells))[:30]


def _kind(name: str, cells: Sequence[str]) -> int:
    filled = list(filter(None, cells))
    is_credit = len(filled) > REPEATS and len({cell[:SAME_START] for cell in filled}) == 1
    if (
        headers.role(name) == headers.ASIDE
        or len(filled) < MOSTLY * len(cells)
        or _is_category(filled)
        or is_numbering(filled)
        or all(map(LINKS.fullmatch, filled))
    ):
        return LABELS
    worded = [cell for cell in filled if _WORD.search(cell)]
    return RUNNING_TEXT if len(worded) >= MOSTLY * len(filled) and not is_credit else FORMS


def _is_category(cells: Sequence[str]) -> bool:
    return len(set(cells)) <= min(FEW_VALUES, len(cells) / REPEATS)


def is_numbering(cells: Sequence[str]) -> bool:
    """1, 2, 3, or s001, s002, s003."""
    found = [re.fullmatch(r"\S*?(\d{1,12})[.)]?", cell) for cell in cells]
    numbers = [int(each[1]) for each in found if each]
    steps = [after for before, after in pairwise(numbers) if after == before + 1]
    return len(cells) > 1 and len(steps) >= MOSTLY * (len(cells) - 1)


def _check_both_are_sides(
    table: str, names: Row, columns: dict[int, list[str]], places: list[int]
) -> None:
    """Numbers can be a side, as in "7, seven". Beside sentences they are only row numbers."""
    for place, other in (places, places[::-1]):
        cells, beside = columns[place], columns[other]
        if is_numbering(cells) and fmean(len(cell.split()) for cell in beside) >= SENTENCE:
            what = "numbers the rows"
        elif place < other and _is_category(cells) and len(set(beside)) > REPEATS * len(set(cells)):
            what = "only labels the rows"
        else:
            continue
        problem = f"{table} has text in one column only, if {titled(names, place)} {what}."
        raise AmbiguousColumns(problem, names, places)


def _by_header(names: Row, places: list[int]) -> list[int] | None:
    sides = [p for p in places if headers.role(names[p]) in (headers.SOURCE, headers.TARGET)]
    languages = [p for p in places if headers.language(names[p])]
    known = [p for p in places if p in languages or headers.role(names[p])]
    headed = [p for p in places if names[p]]
    if len(languages) > 2:
        return languages
    return next((found for found in (sides, languages, known, headed) if len(found) == 2), None)


def _by_length(columns: dict[int, list[str]], places: list[int]) -> list[int] | None:
    """A long sentence has a long translation, whatever the notes beside it are."""

    def together(pair: tuple[int, int]) -> float:
        try:
            return correlation(*([len(cell) for cell in columns[place]] for place in pair))
        except StatisticsError:  # every cell has one length
            return 0

    best, second, *_ = sorted(combinations(places, 2), key=together, reverse=True)
    clear = together(best) >= max(GO_TOGETHER, together(second) + STAND_OUT)
    return list(best) if clear else None
