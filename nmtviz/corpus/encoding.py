"""The reader's first stage: bytes to text."""

import codecs
import re

import chardet

from nmtviz.errors import UserError

_ADVICE = "Save it as UTF-8"
_ASCII = bytes(range(128))
_C1_CONTROL = re.compile("[\x80-\x9f]")  # in no text, but in many a wrong reading of one


def decode(name: str, data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, with a line feed at each line's end, and the name of its encoding."""
    found = encoding or _detected(data)
    if not found:
        raise UserError(f"{name} is not a text file.")
    try:
        text = data.decode(found)
    except LookupError:
        raise UserError(f"There is no encoding called {found!r}. Try utf-8 or cp1252.") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(found, "replace").count("\n") + 1
        raise UserError(f"Line {line:,} of {name} is not {found} text. {_ADVICE}.") from None
    if not codecs.lookup(found).name.startswith("utf"):
        _check_not_garbled(name, data, text, found)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    is_old_mac = "\r" in text and text.count("\n") <= 1 < text.count("\r")
    return text.replace("\r", "\n" if is_old_mac else " "), found


def _detected(data: bytes) -> str | None:
    """It looks from a little before the first byte that could tell."""
    telling = len(data) - len(data.lstrip(_ASCII))
    start = 0 if telling == len(data) else max(0, telling - telling % 4 - 1000)
    return chardet.detect(data[start : start + chardet.DEFAULT_MAX_BYTES], prefer_superset=True)[
        "encoding"
    ]


def _check_not_garbled(name: str, data: bytes, text: str, encoding: str) -> None:
    if data.isascii():
        return
    as_utf8 = data.decode("utf-8", "replace")
    stray = as_utf8.count("\ufffd")
    proper = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - stray
    if proper >= stray:
        place = as_utf8.find("\ufffd")
        if place < 0:
            raise UserError(f"{name} is UTF-8, and would be garbled as {encoding}.")
        line = as_utf8.count("\n", 0, place) + 1
        raise UserError(f"{name} is UTF-8, but line {line:,} has a byte that is not. Retype it.")
    if control := _C1_CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise UserError(f"Line {line:,} of {name} comes out garbled as {encoding}. {_ADVICE}.")
