"""A file, compressed or not, to its text."""

import gzip
import lzma
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import charset_normalizer

from nmtviz.errors import UserError

MAX_BYTES = 512 << 20  # for each file, once unpacked
_CHUNK = 4 << 20
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # given more, it misreads short UTF-8 texts
_NOT_TEXTS = {".xml", ".ids", ".scores", ".md", ".html"}


def unpack(path: Path) -> list[tuple[str, str]]:
    """The name and text of the file, or of each corpus file in a zip."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UserError(f"{path.name} is a workbook. Save the sheet as CSV and use that.")
    try:
        _check_size(path.name, path.stat().st_size)
        if suffix != ".zip":
            with _OPENERS.get(suffix, open)(path, "rb") as file:
                return [(path.name, decode(path.name, file))]
        with zipfile.ZipFile(path) as archive:
            members = sorted(filter(_is_corpus, archive.infolist()), key=lambda m: m.filename)
            if len(members) not in (1, 2):
                raise UserError(
                    f"{path.name} holds {len(members)} text files. "
                    "A zip needs one file of pairs, or two line-aligned files."
                )
            texts = []
            for member in members:
                _check_size(member.filename, member.file_size)
                with archive.open(member) as file:
                    texts.append((member.filename, decode(member.filename, file)))
            return texts
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, lzma.LZMAError, zlib.error) as e:
        raise UserError(f"Cannot read {path.name}: {getattr(e, 'strerror', None) or e}.") from e


def _is_corpus(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename.lower())
    aside = any(part.startswith(("_", ".", "readme", "licen")) for part in name.parts)
    return not (member.is_dir() or aside or name.suffix in _NOT_TEXTS)


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_BYTES >> 20} MiB of unpacked text.")


def decode(name: str, file: IO[bytes]) -> str:
    """The text of a binary file, with plain line ends."""
    with SpooledTemporaryFile(16 * _CHUNK) as spool:  # too much never reaches memory
        while chunk := file.read(_CHUNK):
            spool.write(chunk)
            _check_size(name, spool.tell())
        spool.seek(0)
        match = charset_normalizer.from_bytes(spool.read(), cp_isolation=_ENCODINGS).best()
    if match is None:
        raise UserError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
