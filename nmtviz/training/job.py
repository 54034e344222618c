"""Starts, watches and stops the app's one training run, which lives in a process of its own.

The worker holds a file lock, which the system releases however it dies, so no lock goes stale. It
also stops when its standard input closes, which happens however the app dies.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nmtviz.errors import UserError
from nmtviz.model.config import ModelConfig
from nmtviz.store import files
from nmtviz.store.card import UNNAMED
from nmtviz.training.recipe import Recipe

LONGEST_NAME = 40
PATIENCE_SECONDS = 60  # for another visitor's start to finish


@dataclass
class Status:
    learners: list[dict[str, Any]]  # each model's name, label and history
    running: bool = True
    languages: list[str] = field(default_factory=UNNAMED.copy)
    measure: str = "bleu"  # the score to show; built-in tasks have one right answer
    device: str = ""
    tokens: int = 0  # for each model, in all
    done: float = 0.0
    seconds_left: float = 0.0
    error: str = ""

    def write(self) -> None:
        with files.replacing(folder() / "status.json") as file:
            file.write(json.dumps(asdict(self)).encode())


def folder() -> Path:
    return files.data_folder() / "run"


def lock(name: str, timeout: float) -> FileLock:
    return FileLock(folder() / f"{name}.lock", timeout=timeout)


def _is_running() -> bool:
    """Call it holding the `start` lock, so that two callers do not see each other's test."""
    try:
        with lock("worker", 0):
            return False
    except Timeout:
        return True


def status() -> Status | None:
    """The run in progress, else the last one, else None."""
    path = folder() / "status.json"
    if not path.exists():
        return None
    with lock("start", PATIENCE_SECONDS):
        running = _is_running()
        found = Status(**json.loads(path.read_bytes()))
    if found.running and not running:
        found.error = "Training was cut short. What it last saved is kept."
    return replace(found, running=running)


def start(name: str, recipes: list[Recipe], length: float = 1.0) -> None:
    """Trains a model for each recipe, for `length` times the usual number of tokens."""
    with lock("start", PATIENCE_SECONDS):
        if _is_running():
            raise UserError("A run is already going. Stop it first.")
        (folder() / "stop").unlink(missing_ok=True)
        configs = [recipe.model for recipe in recipes]
        learners = [
            {"name": model, "label": label, "history": []}
            for model, label in zip(_free_names(name, configs), _labels(configs), strict=True)
        ]
        order = {
            "recipes": list(map(asdict, _with_own_files(recipes))),
            "length": length,
            "learners": learners,
        }
        worker = subprocess.Popen(
            [sys.executable, "-m", "nmtviz.training.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=files.PACKAGE.parent,
            env=os.environ | {"NMTVIZ_HOME": str(files.data_folder().resolve())},
            start_new_session=True,  # Ctrl-C ends the app, and the worker then saves and follows
        )
        assert worker.stdin and worker.stdout
        worker.stdin.write(json.dumps(order).encode() + b"\n")
        worker.stdin.flush()
        if not worker.stdout.readline():  # it answers once it holds the lock
            raise UserError("Training could not start. The terminal says why.")
        threading.Thread(target=worker.wait, daemon=True).start()  # also keeps its input open


def stop() -> None:
    (folder() / "stop").touch()


def _with_own_files(recipes: list[Recipe]) -> list[Recipe]:
    """Copies an uploaded corpus, which would go with the visitor's session."""
    data, corpus = recipes[0].data[0], folder() / "corpus"
    shutil.rmtree(corpus, ignore_errors=True)

    def copy(path: str, side: str) -> str:
        (corpus / side).mkdir(parents=True)
        return str(Path(shutil.copy(path, corpus / side)).resolve())

    if data.files:
        target = data.target_file and copy(data.target_file, "target")
        data = replace(data, files=[copy(data.files[0], "source")], target_file=target)
    return [replace(recipe, data=[data]) for recipe in recipes]


def _free_names(name: str, configs: list[ModelConfig]) -> list[str]:
    stem = re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:LONGEST_NAME] or "corpus"
    kinds: list[str] = [config.context for config in configs]
    if len(set(kinds)) < len(kinds):
        kinds = [f"{kind}{number}" for number, kind in enumerate(kinds, 1)]
    taken = [known.lower() for known in files.known_models()]
    number = next(n for n in count(1) if not any(t.startswith(f"{stem}-{n}-") for t in taken))
    return [f"{stem}-{number}-{kind}" for kind in kinds]


def _labels(configs: list[ModelConfig]) -> list[str]:
    if len({config.generation for config in configs}) == len(configs):
        return [config.generation.value for config in configs]
    return [f"Model {number + 1}" for number in range(len(configs))]
