"""The process that `job.start` runs. It trains the models in turn, and writes their status."""

import copy
import json
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from nmtviz.errors import UserError
from nmtviz.store import files
from nmtviz.training import job
from nmtviz.training.recipe import from_table

SAVE_SECONDS, STATUS_SECONDS = 15.0, 0.5
NICENESS = 5


def main() -> None:
    order = json.loads(sys.stdin.readline())
    with job.lock("worker", 5):
        status = job.Status(order["learners"])
        status.write()
        print("started", flush=True)
        app_alive = threading.Thread(target=os.read, args=(0, 1), daemon=True)
        app_alive.start()
        try:
            _train(order, status, app_alive)
        except (UserError, OSError) as error:
            status.error = str(error)
        finally:
            shutil.rmtree(job.folder() / "corpus", ignore_errors=True)
        status.running = False
        status.write()


def _train(order: dict[str, Any], status: job.Status, app_alive: threading.Thread) -> None:
    import torch

    from nmtviz.decoding.translator import Translator
    from nmtviz.evaluation.translation import translation_quality
    from nmtviz.runtime import devices
    from nmtviz.runtime.memory import keep_freed_memory
    from nmtviz.training.mix import Mix
    from nmtviz.training.trainer import Trainer, resume_file

    with suppress(AttributeError):  # typing comes first; Windows has no nice
        os.nice(NICENESS)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))
    keep_freed_memory()
    recipes = list(map(from_table, order["recipes"]))
    mix, device = Mix(recipes[0], Path()), devices.pick()
    status.languages = recipes[0].languages
    status.measure = "exact" if recipes[0].data[0].task else "bleu"
    status.tokens = round(mix.recipe.tokens * order["length"])
    trainers = []
    for recipe, learner in zip(recipes, status.learners, strict=True):
        own = copy.copy(mix)
        own.recipe = replace(recipe, tokens=status.tokens)
        out = files.user_models_folder() / f"{learner['name']}{files.SUFFIX}"
        trainers.append(Trainer(own, out, device))
        learner["history"] = trainers[-1].model.card.history

    def stop() -> bool:
        return not app_alive.is_alive() or (job.folder() / "stop").exists()

    began = written = time.monotonic()
    runs = [trainer.train(stop, SAVE_SECONDS) for trainer in trainers]
    while updates := [progress for run in runs if (progress := next(run, None))]:
        status.done = min(1.0, updates[0].tokens / status.tokens)
        if time.monotonic() - written > STATUS_SECONDS:
            status.device = devices.label(device)
            status.seconds_left = (time.monotonic() - began) * (1 / status.done - 1)
            status.write()
            written = time.monotonic()
    for trainer in trainers:
        if app_alive.is_alive():  # the Compare tab draws these
            with suppress(UserError):
                scores = translation_quality(Translator(trainer.model), mix.corpora.dev)
                trainer.model.card.scores["set aside"] = scores
                trainer.save()
        resume_file(trainer.out).unlink(missing_ok=True)


if __name__ == "__main__":
    main()
