"""Text to rows of cells: which separator it uses, whether quotes are quoting, where data starts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from nmtviz.errors import UserError
from nmtviz.text.words import bare

Row = list[str]
SAMPLE_LINES = 500
HEADER_ROWS = 10  # a header is looked for among this many
EVEN_ENOUGH = 0.6  # the share of lines that must have the same number of cells
_HEADER_WORDS = frozenset(
    """source target src tgt trg input output question answer text texts sentence sentences phrase
    translation translations translated original summary front back language lang from to id ids
    index credit credits attribution notes column col unnamed side words texte traduction cible
    quelle ziel satz übersetzung english french german spanish chinese mandarin italian portuguese
    dutch russian japanese korean arabic hindi turkish polish swedish greek ukrainian vietnamese
    anglais français francais allemand deutsch englisch französisch español inglés francés 中文 英文
    en fr de es zh it pt nl ru ja ko ar eng fra fre deu ger spa cmn zho ita por rus jpn""".split()  # noqa: SIM905
)


def rows(name: str, text: str) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows as written."""
    lines = text.removesuffix("\n").split("\n")
    sample = [line for line in lines[:SAMPLE_LINES] if line.strip()]
    separator = _separator(name, sample)
    if '"' in text and _is_quoted(text, separator):
        return separator, _parse(name, text, separator)
    if separator == "\t":
        return separator, (line.split("\t") for line in lines)
    return separator, (_cells(line, separator) for line in lines)


def _separator(name: str, sample: list[str]) -> str:
    if len([line for line in sample if "\t" in line]) >= len(sample) / 2:
        return "\t"

    def evenness(separator: str) -> int:
        widths = Counter(len(_cells(line, separator)) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(";,|", key=evenness)
    if evenness(best) < EVEN_ENOUGH * len(sample):
        raise UserError(
            f"{name} has one column, or uneven ones. Put a tab, comma or semicolon between a "
            "sentence and its translation, or give a second, line-aligned file."
        )
    return best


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


def header(top: list[Row]) -> int | None:
    """Which of the first rows names the columns, if any does."""
    first = True
    for place, row in enumerate(top[:HEADER_ROWS]):
        cells = [cell for cell in row if cell]
        if len(cells) < 2:
            continue
        named = [_names_a_column(cell) for cell in cells]
        brief = all(len(cell.split()) <= 3 and cell[-1] not in ".!?。" for cell in cells)
        if brief and (any(named) if first else all(named)):
            return place
        first = False
    return None


def _names_a_column(cell: str) -> bool:
    names = re.sub(r"\d", " ", bare(cell)).split()
    return bool(names) and _HEADER_WORDS.issuperset(names)
