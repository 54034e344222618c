"""The process in which the app's models run, on another core than the one that draws pages.

Threads would not do: Python runs one at a time, and a search is thousands of short steps.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import nmtviz
from nmtviz.errors import UserError
from nmtviz.store.files import DEFAULT_MODEL
from nmtviz.store.shelf import ModelFile, Shelf

if TYPE_CHECKING:
    from nmtviz.decoding.translator import Translator

MOST_MODELS = 12


class Engine:
    """Runs functions in the other process, one at a time, in the order asked."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._changing = threading.Lock()

    def start(self) -> ProcessPoolExecutor:
        with self._changing:
            if not self._pool:
                self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle)
                self._pool.submit(_warm_up)
            return self._pool

    def stop(self) -> None:
        with self._changing:
            if self._pool:
                self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        for _ in range(2):  # a process that has died, as for want of memory, is started again
            pool = self.start()
            try:
                return pool.submit(function, *arguments).result()
            except BrokenExecutor:
                self._forget(pool)
        raise UserError("The model stopped, perhaps for want of memory. Try a shorter text.")

    def _forget(self, pool: ProcessPoolExecutor) -> None:
        with self._changing:
            if pool is self._pool:  # else another visitor has already started the next
                self._pool = None


# The rest runs in the other process.


def answer(file: ModelFile, method: str, *arguments: Any) -> Any:
    return getattr(_loaded(file), method)(*arguments)


def device(file: ModelFile) -> tuple[str, str]:
    """What the model runs on, and why not on the GPU if one was turned down."""
    from nmtviz.runtime import devices

    return devices.label(_loaded(file).device), devices.why_not_the_gpu()


@lru_cache(maxsize=MOST_MODELS)
def _loaded(file: ModelFile) -> Translator:
    return nmtviz.load(file.path, exact=True)


def _settle() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """Even if that is killed, and cannot say so."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _warm_up() -> None:
    import torch

    torch.set_num_threads(1)  # a search's steps are too small to share out
    shelf = Shelf(with_users=False)
    with suppress(UserError):
        first = shelf.chosen(DEFAULT_MODEL)
        for file in filter(None, (first, shelf.reverse(first.card))):
            _loaded(file).translate("Hello.")
    gc.freeze()  # torch's many objects never become garbage, so collections can skip them
