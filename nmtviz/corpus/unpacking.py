"""A file, compressed or not, to the bytes of each corpus file in it."""

import bz2
import gzip
import lzma
import mimetypes
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from nmtviz.errors import UserError

MAX_BYTES = 512 << 20  # for each file, once unpacked
_CHUNK = 4 << 20
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_NOT_CORPORA = {".xml", ".ids", ".scores", ".md", ".html", ".pdf"}


def unpack(path: Path) -> list[tuple[str, bytes]]:
    """Each file's name, without the ending of its compression, and its content."""
    suffix = path.suffix.lower()
    try:
        check_size(path.name, path.stat().st_size)
        if suffix != ".zip":
            with _OPENERS.get(suffix, open)(path, "rb") as file:
                return [(path.stem if suffix in _OPENERS else path.name, read(path.name, file))]
        with zipfile.ZipFile(path) as archive:
            members = sorted(filter(_is_corpus, archive.infolist()), key=lambda m: m.filename)
            if not members:
                raise UserError(f"{path.name} holds no corpus file.")
            for member in members:
                check_size(member.filename, member.file_size)
            check_size(path.name, sum(member.file_size for member in members) // 2)  # two sides
            return [(member.filename, archive.read(member)) for member in members]
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, lzma.LZMAError, zlib.error) as e:
        raise UserError(f"Cannot read {path.name}: {getattr(e, 'strerror', None) or e}.") from e


def _is_corpus(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename.lower())
    aside = any(part.startswith(("_", ".", "readme", "licen")) for part in name.parts)
    is_media = (mimetypes.guess_type(name.name)[0] or "").startswith(("image", "audio", "video"))
    is_media = is_media and len(name.suffix) > len(".fr")  # a side's ending is a language's code
    return not (member.is_dir() or aside or is_media or name.suffix in _NOT_CORPORA)


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_BYTES >> 20} MiB of unpacked text.")


def read(name: str, file: IO[bytes]) -> bytes:
    with SpooledTemporaryFile(16 * _CHUNK) as spool:  # too much never reaches memory
        while chunk := file.read(_CHUNK):
            spool.write(chunk)
            check_size(name, spool.tell())
        spool.seek(0)
        return spool.read()
