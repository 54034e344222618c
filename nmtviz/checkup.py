"""`nmtviz check`: all that a GPU does in this product, tried and held against the CPU."""

import gc
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import torch

from nmtviz.decoding.translator import MANY_TEXTS, Translator
from nmtviz.lesson import examples
from nmtviz.model.config import ModelConfig
from nmtviz.results import Edits, Translation
from nmtviz.runtime import devices, selfcheck
from nmtviz.store import checkpoint, files
from nmtviz.store.shelf import Shelf
from nmtviz.training import batches, recipe
from nmtviz.training.mix import Mix
from nmtviz.training.trainer import Trainer

SENTENCES = list(examples.menu(["English", "French"]).values())
CLOSE = 0.002  # for a weight or a probability
ALIKE = 0.99  # the cosine of two gradients, of which one may be in bfloat16
MOST_GROWTH_MIB = 300
LEARNED = 90  # percent of dates exactly right
THREADS = 8


class Outcome(NamedTuple):
    name: str
    passed: bool
    said: str
    seconds: float


class Failed(Exception):
    """Its message is what was found."""


def _require(holds: object, found: str) -> str:
    if not holds:
        raise Failed(found)
    return found


def machine(device: torch.device) -> str:
    precision = "bfloat16" if devices.gains_from_bfloat16(device) else "float32"
    return (
        f"{devices.label(device)}, training in {precision}. torch {torch.__version__}, "
        f"Python {platform.python_version()}, {platform.platform()}"
    )


def outcomes(device: torch.device, folder: Path) -> Iterator[Outcome]:
    """`folder` is for the models that it trains. One check's failure does not stop the others."""
    for name, check in Checks(device, folder).by_name().items():
        began = time.monotonic()
        try:
            passed, said = True, check()
        except Exception as error:
            passed = False
            said = str(error) if isinstance(error, Failed) else f"{type(error).__name__}: {error}"
        yield Outcome(name, passed, said, time.monotonic() - began)


class Checks:
    """Each returns what it found, or raises."""

    def __init__(self, device: torch.device, folder: Path) -> None:
        self.device, self.folder = device, folder
        self.ours = cache(lambda name: _load(name, device))

    def by_name(self) -> dict[str, Callable[[], str]]:
        return {
            "Self-check": self.self_check,
            "Every bundled model": self.translations,
            "What-ifs and heads": self.views,
            "Many texts at once": self.many,
            "Several threads": self.threads,
            "Memory over many shapes": self.memory,
            "Gradients": self.gradients,
            "Training, stopped and resumed": self.training,
            "Two processes": self.two_processes,
        }

    def self_check(self) -> str:
        objection = selfcheck.objection(self.device)
        return _require(not objection, objection or "agrees with the CPU")

    def translations(self) -> str:
        gaps = []
        for name, model in Shelf(with_users=False).models.items():
            ours, cpus = _load(name, self.device), _load(name, devices.CPU)
            for text in model.card.examples[:3]:
                gaps.append(_gap(ours.translate(text), cpus.translate(text)))
        return _close(gaps)

    def views(self) -> str:
        text, gaps = examples.FIRST, []
        edits = Edits(hide=(1,), look=((0, 2),))
        for name in (files.DEFAULT_MODEL, "en-fr-transformer"):
            both = self.ours(name), _load(name, devices.CPU)
            gaps.append(_gap(*(model.translate(text, edits=edits) for model in both)))
            gaps.append(_gap(*(model.force(text, "Le chat dort.") for model in both)))
            for model in both:
                pieces = model.translate(text).hypotheses[0].pieces
                _require(model.alternatives(text, pieces, 1, False, edits), "no alternatives")
                _require(model.internals(text).translation.hypotheses, "no internals")
        heads = [model.translate(text, heads=True).hypotheses[0].heads for model in both]
        gaps.append(float(np.ptp([each.cross for each in heads if each], axis=0).max()))
        _require(self.ours("en-fr-baseline").fading(text), "no fading")
        return _close(gaps)

    def many(self) -> str:
        model, texts = self.ours(files.DEFAULT_MODEL), SENTENCES * MANY_TEXTS
        model.texts(texts)
        began = time.monotonic()
        together = model.texts(texts)
        speed = len(texts) / (time.monotonic() - began)
        alone = [model.translate(text).text for text in SENTENCES]
        same = sum(map(str.__eq__, alone, together, strict=False))  # rounding may swap a near tie
        found = f"{same} of {len(alone)} as when alone, {speed:.0f} sentences a second"
        return _require(same >= len(alone) - 2, found)

    def threads(self) -> str:
        model = self.ours(files.DEFAULT_MODEL)
        alone = list(map(model.translate, SENTENCES))
        with ThreadPoolExecutor(THREADS) as pool:
            together = list(pool.map(model.translate, SENTENCES * THREADS))
        return _close(list(map(_gap, together, alone * THREADS, strict=True)))

    def memory(self) -> str:
        model, words, held = self.ours(files.DEFAULT_MODEL), " ".join(SENTENCES).split(), []
        for first in (0, 1):  # each length is met in the first round
            for length in range(1, 41):
                model.translate(" ".join(words[first : first + length]), beam=1 + length % 5)
            held.append(self._mebibytes())
        growth = held[1] - held[0]
        return _require(growth < MOST_GROWTH_MIB, f"{held[0]:,} MiB, and then {held[1]:,}")

    def gradients(self) -> str:
        cosines = []
        for preset in ("attention", "baseline", "transformer"):
            config = recipe.redesigned(recipe.for_task("dates").model, preset, {})
            found = [self._gradient(config, device) for device in (self.device, devices.CPU)]
            cosines.append(float(torch.cosine_similarity(found[0], found[1], 0)))
        return _require(min(cosines) > ALIKE, f"their cosine with the CPU's is {min(cosines):.4f}")

    def training(self) -> str:
        mix, out = Mix(recipe.for_task("dates"), self.folder), self.folder / "dates.safetensors"
        first = Trainer(mix, out, self.device)
        list(first.train(stop=lambda: first.model.run["tokens"] > mix.recipe.tokens / 2))
        *_, last = Trainer(mix, out, self.device, resume=True).train()
        exact = checkpoint.load(out).card.dev_scores[1]
        found = f"{exact:.0f}% of dates right, {last.tokens_per_second:,.0f} tokens a second"
        return _require(exact >= LEARNED, found)

    def two_processes(self) -> str:
        if self.device.type == "mps" or not torch.distributed.is_available():
            return "not possible on this device"
        out = self.folder / "shared.safetensors"
        command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
        command += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        command += ["-m", "nmtviz", "train", "--task=dates", "--tokens=100000", f"--out={out}"]
        command += [f"--device={self.device.type}"]
        done = subprocess.run(command, capture_output=True, timeout=300)
        _require(not done.returncode, done.stderr.decode(errors="replace")[-2000:])
        first, *_, last = (record["loss"] for record in checkpoint.load(out).card.history)
        return _require(last < first / 2, f"the loss fell from {first:.2f} to {last:.2f}")

    def _gradient(self, config: ModelConfig, device: torch.device) -> torch.Tensor:
        """Of a few batches, each twice: on CUDA the second time is a replay."""
        mix = Mix(replace(recipe.for_task("dates"), model=config), self.folder)
        trainer = Trainer(mix, self.folder / "unsaved", device)
        drawn = list(islice(batches.stream(mix, trainer.model.vocabulary), 3))
        for each in drawn * 2:
            trainer.gradients.add(each.batch, 0.1, 0.001)
        return torch.cat([tensor.flatten().cpu() for tensor in trainer.gradients.tensors])

    def _mebibytes(self) -> int:
        gc.collect()
        held = psutil.Process().memory_info().rss
        if self.device.type == "cuda":
            held += torch.cuda.memory_reserved(self.device)
        elif self.device.type == "mps":
            held += torch.mps.driver_allocated_memory()
        return held >> 20


def _load(name: str, device: torch.device) -> Translator:
    """Even on a device that has failed its self-check, to show what else goes wrong there."""
    stored = checkpoint.load(files.model_file(name))
    stored.network.to(device)
    return Translator(stored, rounded=True)


def _gap(one: Translation, other: Translation) -> float:
    """The largest difference between their best guesses' numbers."""
    ours, theirs = one.hypotheses[0], other.hypotheses[0]
    _require(ours.text == theirs.text, f"it wrote {ours.text!r} in place of {theirs.text!r}")
    numbers = [[*each.probabilities, *np.ravel(each.alignment or [])] for each in (ours, theirs)]
    return float(np.ptp(numbers, axis=0).max())


def _close(gaps: list[float]) -> str:
    worst = float(np.max(gaps))  # NaN, if any is
    return _require(worst < CLOSE, f"{len(gaps)} results agree within {worst:.0e}")
