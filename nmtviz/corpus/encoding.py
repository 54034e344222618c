"""The reader's first stage: bytes to text."""

import codecs
import re

import chardet
import regex

from nmtviz.errors import UserError

_ADVICE = "Save it as UTF-8"
# Near twins of the encodings that people do save in. They would only make those look doubtful.
_SELDOM_SAVED = """iso8859-3 iso8859-4 iso8859-10 iso8859-13 iso8859-14 iso8859-15 iso8859-16
    hp-roman8 mac-iceland mac-turkish mac-latin2 cp437 cp720 cp858 cp860 cp861 cp863 cp865"""
_AS_LIKELY = 0.98  # times the best encoding's confidence
_LEAD_IN = 1000  # bytes
_ASCII = bytes(range(128))
# A capital inside a word, or a letter of another alphabet: "schlÑft", "Perchй".
_ODD_LETTER = regex.compile(r"(?<=[a-z])(?![A-Z])[\p{Lu}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]")
_MOSTLY = 0.3  # of the characters outside ASCII
_C1_CONTROL = re.compile("[\x80-\x9f]")  # in no text, but in many a wrong reading of one


def decode(name: str, data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, with a line feed at each line's end, and the name of its encoding."""
    found, *as_likely = [encoding] if encoding else _likeliest(name, data)
    try:
        text = data.decode(found)
    except LookupError:
        raise UserError(f"There is no encoding called {found!r}. Try utf-8 or cp1252.") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(found, "replace").count("\n") + 1
        raise UserError(f"Line {line:,} of {name} is not {found} text. {_ADVICE}.") from None
    is_plain = data.isascii() and len(data) == len(text)
    if not (is_plain or codecs.lookup(found).name.startswith("utf")):
        _check_not_garbled(name, data, text, found)
        for other in as_likely:
            _check_same(name, data, found, other)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    is_old_mac = "\r" in text and text.count("\n") <= 1 < text.count("\r")
    return text.replace("\r", "\n" if is_old_mac else " "), "ASCII" if is_plain else found


def _likeliest(name: str, data: bytes) -> list[str]:
    """chardet's best encoding, and any that it finds as likely."""
    telling = len(data) - len(data.lstrip(_ASCII))  # the first byte that could tell
    start = 0 if telling == len(data) else max(0, telling - telling % 4 - _LEAD_IN)
    sample = data[start : start + chardet.DEFAULT_MAX_BYTES]
    found = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, exclude_encodings=_SELDOM_SAVED.split()
    )
    if not found[0]["encoding"]:
        raise UserError(f"{name} is not a text file.")
    least = _AS_LIKELY * found[0]["confidence"]
    return [str(each["encoding"]) for each in found if each["confidence"] >= least]


def _check_same(name: str, data: bytes, first: str, second: str) -> None:
    texts = [data.decode(encoding, "replace") for encoding in (first, second)]
    if texts[0] == texts[1] or _first_garbled(texts[1]) is not None:
        return
    lines = zip(*(text.split("\n") for text in texts), strict=False)
    for number, (here, there) in enumerate(lines, 1):
        if here != there:
            raise UserError(
                f"Line {number:,} of {name} could be “{here.strip()[:60]}” ({first}) or "
                f"“{there.strip()[:60]}” ({second}). {_ADVICE}, or name its encoding."
            )


def _check_not_garbled(name: str, data: bytes, text: str, encoding: str) -> None:
    as_utf8 = data.decode("utf-8", "replace")
    stray = as_utf8.count("\ufffd")
    if not stray:
        raise UserError(f"{name} is UTF-8, and would be garbled as {encoding}.")
    if stray <= _beyond_ascii(as_utf8) / 2:
        line = as_utf8.count("\n", 0, as_utf8.find("\ufffd")) + 1
        raise UserError(f"{name} is UTF-8, but line {line:,} has a byte that is not. Retype it.")
    if (place := _first_garbled(text)) is not None:
        line = text.count("\n", 0, place) + 1
        raise UserError(f"Line {line:,} of {name} comes out garbled as {encoding}. {_ADVICE}.")


def _first_garbled(text: str) -> int | None:
    odd = list(_ODD_LETTER.finditer(text))
    found = odd[0] if len(odd) > _MOSTLY * _beyond_ascii(text) else _C1_CONTROL.search(text)
    return found.start() if found else None


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
