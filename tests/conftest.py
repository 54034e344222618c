import io
import logging
import sys
from functools import cache, partial

import pytest
import torch
from hypothesis import settings
from support import needs_bfloat16

import nmtviz
from nmtviz.cli import main
from nmtviz.decoding.translator import Translator
from nmtviz.lesson.scene import Scene
from nmtviz.lesson.view import View
from nmtviz.store.shelf import Shelf
from nmtviz.ui.models import contestant

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)
logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("NMTVIZ_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NMTVIZ_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def bundled():
    return cache(nmtviz.load)


@pytest.fixture(scope="session")
def english(bundled):
    return bundled("en-fr-attention")


@pytest.fixture(scope="session", params=["float32", pytest.param("bfloat16", marks=needs_bfloat16)])
def in_each_precision(request, bundled):
    """Loads models that use one precision for everything, even for a lone sentence."""

    @cache
    def load(name):
        translator = Translator(bundled(name).stored, rounded=request.param == "bfloat16")
        translator.fast = translator.rounded
        return translator

    return load


@pytest.fixture(scope="session")
def scene():
    """Makes the explorer's scene for a view, on the bundled models, as the page does."""
    shelf = Shelf(with_users=False)
    return lambda view=None, **settings: Scene(
        view or View(**settings), shelf, partial(contestant, shelf)
    )


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process. Returns its exit code, stdout and stderr."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture
def refusal(cli):
    """Runs a command that must fail with one line, and returns that line."""

    def run(*arguments, stdin=""):
        code, out, err = cli(*arguments, stdin=stdin)
        assert (code, out, err.count("\n")) == (2, "", 1), err
        return err

    return run
