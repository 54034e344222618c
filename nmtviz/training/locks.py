"""One writer at a time for each model file. The system frees a lock however its holder ends."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nmtviz.errors import UserError
from nmtviz.store.files import cache_folder


@contextmanager
def model(path: Path, refusal: str) -> Iterator[None]:
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()
    lock = FileLock(cache_folder() / "locks" / name, timeout=0)  # not left beside the model
    try:
        lock.acquire()
    except Timeout:
        raise UserError(refusal) from None
    try:
        yield
    finally:
        lock.release()
