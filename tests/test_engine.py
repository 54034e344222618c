"""The process in which the app's models run."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import TOP, has_ended, wait_for

import nmtviz
from nmtviz.store.shelf import ModelFile
from nmtviz.ui import engine

TINY = ModelFile("tiny", TOP / "tests/fixtures/format-1.safetensors", 0)


@pytest.fixture(scope="module")
def running():
    started = engine.Engine()
    yield started
    started.stop()


def loads():
    return engine._loaded.cache_info().misses


def test_thirty_visitors_at_once_load_a_model_once_and_get_their_own_results(running):
    texts, before = [f"{day} May 2001" for day in range(1, 31)], running.run(loads)
    with ThreadPoolExecutor(30) as pool:
        found = pool.map(lambda text: running.run(engine.answer, TINY, "translate", text), texts)
    assert running.run(loads) == before + 1
    for ours, expected in zip(found, map(nmtviz.load(TINY.path).translate, texts), strict=True):
        assert (ours.source, ours.text) == (expected.source, expected.text)


def test_bad_input_is_still_the_users_error(running):
    with pytest.raises(nmtviz.UserError, match="too long"):
        running.run(engine.answer, TINY, "translate", "word " * 500)


def test_a_process_that_dies_is_replaced_and_one_that_keeps_dying_is_reported(running):
    with pytest.raises(nmtviz.UserError, match="The model stopped"):
        running.run(os._exit, 1)
    first = running.run(os.getpid)
    psutil.Process(first).kill()
    assert running.run(os.getpid) not in (first, os.getpid())


def test_it_ends_when_the_server_is_killed():
    script = "import os; from nmtviz.ui.engine import Engine; e = Engine(); "
    script += "print(e.run(os.getpid), flush=True); input()"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as server:
        child = psutil.Process(int(server.stdout.readline()))
        child.parent().kill()
    wait_for(lambda: has_ended(child))
