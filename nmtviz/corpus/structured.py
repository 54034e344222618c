"""Rows from files that have a structure of their own: workbooks, JSON and TMX."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from nmtviz.corpus.delimited import Row
from nmtviz.corpus.unpacking import check_size
from nmtviz.errors import UserError

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON_START = re.compile(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:[\[{]|"[^"\n]*"\s*,))')
XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|tmx)")
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = ("bpt", "ept", "it", "ph", "ut")  # TMX elements that hold codes, not text
Named = tuple[Row | None, list[Row]]  # the columns' names if the format gives them, and the rows


def sheets(name: str, data: bytes) -> Iterator[tuple[str, list[Row]]]:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_size(name, sum(part.file_size for part in parts))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
            yield sheet, [list(map(_cell, row)) for row in rows.to_python(skip_empty_area=False)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UserError(f"Cannot read {name} as a workbook: {str(error).rstrip('.')}.") from error


def _cell(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def json_rows(name: str, text: str) -> Named:
    values, decoder, place = [], json.JSONDecoder(), 0
    blank = re.compile(r"\s*")
    try:
        while (place := blank.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, place = decoder.raw_decode(text, place)
            values.append(value)
    except json.JSONDecodeError as error:
        raise UserError(f"Line {error.lineno:,} of {name} is not JSON: {error.msg}.") from error
    except RecursionError:
        raise UserError(f"{name} is nested too deeply.") from None
    records = list(_innermost(_records(values[0]) if len(values) == 1 else values))
    if all(isinstance(record, list) for record in records):
        return None, [list(map(_cell, record)) for record in records]
    return _table([dict(_flat(record)) for record in records])


def _records(document: Any) -> list[Any]:
    """Of a document that is a list of records, holds one, is whole columns, or is a dictionary."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    if _inner_records(document):
        return [document]
    if all(isinstance(member, list) for member in document.values()):
        document = {key: dict(enumerate(column)) for key, column in document.items()}
    if not all(isinstance(member, dict) for member in document.values()):
        return [list(entry) for entry in document.items()]
    first: dict[Any, Any] = next(iter(document.values()), {})
    if len(first) <= len(document):  # a record for each id
        return list(document.values())
    return [{key: column.get(row) for key, column in document.items()} for row in first]


def _innermost(records: list[Any]) -> Iterator[Any]:
    """A record that holds lists of records, as a lesson holds its cards, gives way to them."""
    for record in records:
        inner = _inner_records(record)
        yield from _innermost(inner) if inner else [record]


def _inner_records(record: Any) -> list[Any]:
    members = record.values() if isinstance(record, dict) else ()
    lists = (member for member in members if isinstance(member, list))
    return [each for member in lists for each in member if isinstance(each, dict | list)]


def _flat(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flat(inner, f"{path}.{key}" if path else str(key))
    else:
        yield path, _cell(value).encode(errors="replace").decode()  # JSON can hold half a character


def tmx_rows(name: str, text: str) -> Named:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise UserError(f"Cannot read {name} as TMX: {error}.") from error
    if root.tag.rpartition("}")[2] != "tmx":
        raise UserError(f"{name} is XML, but not TMX.")
    units = [
        {
            (variant.get(_XML_LANGUAGE) or variant.get("lang", "")).lower(): _segment(segment)
            for variant in unit.iterfind("{*}tuv")
            for segment in variant.iterfind("{*}seg")
        }
        for unit in root.iterfind(".//{*}tu")
    ]
    tags = {tag for unit in units for tag in unit}
    if all(len({tag[:2] for tag in unit}) == len(unit) for unit in units) and len(tags) > 2:
        units = [{tag.split("-")[0]: text for tag, text in unit.items()} for unit in units]  # en-GB
    source = next((header.get("srclang", "") for header in root.iterfind("{*}header")), "")
    return _table(units, first=source.lower())


def _segment(element: ElementTree.Element) -> str:
    parts = [element.text or ""]
    for child in element:
        if child.tag.rpartition("}")[2] not in _FORMATTING:
            parts.append(_segment(child))
        parts.append(child.tail or "")
    return "".join(parts)


def _table(records: list[dict[str, str]], first: str = "") -> Named:
    in_order = {
        key: None for record in [max(records, key=len, default={}), *records] for key in record
    }
    keys = sorted(in_order, key=lambda key: key not in (first, first.split("-")[0]))
    ends = [key.rpartition(".")[2] for key in keys]  # "translation.en" is known as "en"
    names = [end if ends.count(end) == 1 else key for key, end in zip(keys, ends, strict=True)]
    return names, [[record.get(key, "") for key in keys] for record in records]
