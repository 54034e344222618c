"""What surrounds a training run in its process: the lock on its file, and signals."""

import hashlib
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import torch
from filelock import FileLock, Timeout

from nmtviz.errors import UserError
from nmtviz.runtime.memory import keep_freed_memory
from nmtviz.store.checkpoint import Checkpoint
from nmtviz.store.files import cache_folder
from nmtviz.training import team
from nmtviz.training.mix import Mix
from nmtviz.training.recipe import Recipe
from nmtviz.training.trainer import Trainer, resume_file


@contextmanager
def opened(
    recipe: Recipe,
    folder: Path,
    out: Path,
    device: torch.device,
    resume: bool = False,
    overwrite: bool = False,
    start: Checkpoint | None = None,
) -> Iterator[tuple[Trainer, Callable[[], bool]]]:
    """A trainer that has `out` to itself, and a function that says if it was asked to stop."""
    with ExitStack() as stack:
        _check_out(out, resume, overwrite)
        if team.leads():
            try:  # kept with the user's cache, so that it leaves nothing beside the model
                name = hashlib.sha256(bytes(out.resolve())).hexdigest()
                stack.enter_context(FileLock(cache_folder() / "locks" / name, timeout=0))
            except Timeout:
                raise UserError(f"Another run is training {out}.") from None
            out.parent.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=out.parent).close()  # fail now, not at the first save
        stack.callback(team.disband)
        keep_freed_memory()
        trainer = Trainer(Mix(recipe, folder), out, device, resume, start)
        asked = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: asked.set()))
        yield trainer, asked.is_set


def _check_out(out: Path, resume: bool, overwrite: bool) -> None:
    if out.is_dir():
        raise UserError(f"{out} is a folder. Give the model's file name.")
    if resume_file(out).exists():
        if not (resume or overwrite):
            raise UserError(f"{out} is a run in progress. Add --resume, or --overwrite to restart.")
    elif out.exists() and not overwrite:
        hint = "Its run has finished: train it further with --from" if resume else "Add --overwrite"
        raise UserError(f"{out} exists. {hint}, or choose another --out.")
