"""Target tokens a second: the bundled recipe against eole, on the same pairs and threads."""

import time
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import torch

from benchmarks import peer
from nmtviz.runtime.memory import keep_freed_memory
from nmtviz.store import checkpoint, files
from nmtviz.training import batches
from nmtviz.training.mix import Mix
from nmtviz.training.recipe import read_recipe
from nmtviz.training.trainer import Trainer

WARM_UP, TIMED = 12, 25  # updates


def ours(mix: Mix, folder: Path) -> tuple[int, float]:
    start = checkpoint.load(files.model_file(files.DEFAULT_MODEL))
    trainer = Trainer(mix, folder / "model.safetensors", torch.device("cpu"), start=start)
    stream = batches.stream(mix, start.vocabulary)
    tokens = 0
    for update in range(WARM_UP + TIMED):
        if update == WARM_UP:
            tokens, began = 0, time.perf_counter()
        tokens += trainer.update(
            [next(stream).batch for _ in range(mix.recipe.batches_per_update)]
        )[1]
    return sum(p.numel() for p in trainer.network.parameters()), tokens / (
        time.perf_counter() - began
    )


def main() -> None:
    given = peer.arguments()
    keep_freed_memory()
    recipe = read_recipe(files.BUNDLE / "checkpoints" / "en-fr-attention.toml")
    data = [replace(d, files=[d.files[0].replace("europarl*", "europarl-1*")]) for d in recipe.data]
    mix = Mix(replace(recipe, data=data), given.corpora)
    vocabulary = checkpoint.load(files.model_file(files.DEFAULT_MODEL)).vocabulary
    pairs = [
        p for p in mix.pool(0) if max(len(vocabulary.pieces(t)[0]) for t in p) <= recipe.max_pieces
    ]
    best = 0.0
    for precision in peer.PRECISIONS:
        with TemporaryDirectory() as folder:
            steps = 50 if precision == "bf16" else 20
            size, speeds = peer.train(
                given.python, Path(folder), vocabulary, pairs, precision, steps
            )
        best = max(best, speed := mean(speeds[1:]))  # the first report includes its start-up
        print(f"eole {precision}: {size:,} parameters, {speed:,.0f} tokens/s", flush=True)
    with TemporaryDirectory() as folder:
        size, speed = ours(mix, Path(folder))
    print(f"nmtviz: {size:,} parameters, {speed:,.0f} tokens/s, {speed / best:.2f} times eole")


if __name__ == "__main__":
    main()
