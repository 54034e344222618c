"""The Train page's run: only one, never an orphan, never a stale lock."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from support import TOP, has_ended, small_recipe, wait_for

from nmtviz.errors import UserError
from nmtviz.store import checkpoint, files
from nmtviz.store.shelf import Shelf
from nmtviz.training import job, keeping

pytestmark = pytest.mark.slow

ENDLESS = [small_recipe(tokens=10**8)]


def workers(parent):
    children = psutil.Process(parent).children()
    return [
        c for c in children if c.status() != "zombie" and "nmtviz.training.worker" in c.cmdline()
    ]


def test_a_relative_home_is_the_same_folder_for_the_worker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NMTVIZ_HOME", "here")
    job.start("dates", [small_recipe(tokens=300)])
    wait_for(lambda: not workers(None))
    assert "dates-1-attention" in files.known_models()


def test_two_starts_make_one_run_and_a_killed_one_blocks_nothing():
    with ThreadPoolExecutor() as pool:
        starts = [pool.submit(job.start, "dates", ENDLESS) for _ in range(2)]
    (worker,) = workers(None)
    worker.kill()
    assert sorted(isinstance(start.exception(), UserError) for start in starts) == [False, True]
    wait_for(lambda: not job.status().running)
    assert "cut short" in job.status().error

    taken = files.user_models_folder() / "dates-1-attention.safetensors"
    taken.parent.mkdir()
    taken.write_bytes(b"mine")
    job.start("dates", ENDLESS)
    try:
        wait_for(lambda: job.status().done)
    finally:
        job.stop()
    wait_for(lambda: not job.status().running)
    assert not job.status().error
    assert checkpoint.load(files.model_file("dates-2-attention")).card.tokens > 0
    assert taken.read_bytes() == b"mine"


def test_the_worker_saves_and_ends_when_the_app_is_killed():
    script = (
        "import time, support; from nmtviz.training import job;"
        "job.start('dates', [support.small_recipe(tokens=10**8)]); time.sleep(100)"
    )
    command = [sys.executable, "-c", f"import sys; sys.path.append('tests'); {script}"]
    with subprocess.Popen(command, cwd=TOP) as app:
        try:
            wait_for(lambda: job.status() and job.status().done)
            (worker,) = workers(app.pid)
        finally:
            app.kill()
    wait_for(lambda: has_ended(worker))
    assert checkpoint.load(files.model_file("dates-1-attention")).card.tokens > 0


def test_a_stopped_run_continues_under_new_names_and_a_finished_one_into_new_models():
    recipes = [small_recipe(tokens=25_000), small_recipe(tokens=25_000)]
    recipes[1] = replace(recipes[1], model=recipes[1].model.changed(cell="rnn"))

    def ended():
        wait_for(lambda: not job.status().running)
        assert not job.status().error
        shelf = Shelf(with_users=True)
        return [shelf.models[learner["name"]] for learner in job.status().learners]

    job.start("dates", recipes)
    job.stop()
    first, _ = ended()
    assert [learner["label"] for learner in job.status().learners] == ["GRU", "Plain RNN"]
    assert first.card.progress < 1
    keeping.rename(first.name, "mine")
    shelf = Shelf(with_users=True)
    job.go_on([shelf.models["mine"], *shelf.mates(shelf.models["mine"])])
    done = ended()
    assert [(model.card.progress, model.is_resumable) for model in done] == [(1, False)] * 2
    job.go_on(done)
    job.stop()
    further = ended()
    assert {model.name for model in further}.isdisjoint(model.name for model in done)
    assert [model.card.planned for model in further] == [m.card.tokens + 25_000 for m in done]
