"""Starts a Streamlit app on loopback, and a Chromium to look at it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from nmtviz.corpus.reading import read_corpus
from nmtviz.store.files import BUNDLE


class Server(NamedTuple):
    address: str
    pid: int
    log: Path


@contextmanager
def served(script: Path = BUNDLE / "app.py", **environment: str) -> Iterator[Server]:
    """Once it listens."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    command = [sys.executable, "-m", "streamlit", "run", script, *options]
    with (
        NamedTemporaryFile() as log,
        subprocess.Popen(command, stdout=log, env=os.environ | environment) as process,
    ):
        try:
            for _ in range(3000):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(f"127.0.0.1:{port}", process.pid, Path(log.name))
        finally:
            process.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


def sentences(corpora: Path, fewest: int, most: int) -> list[str]:
    """Test sentences of `fewest` to `most` words."""
    files = (corpora / "test" / name for name in ("everyday.tsv", "newstest2014.tsv"))
    sources = (source for file in files for source, _ in read_corpus(file).pairs)
    return [source for source in sources if fewest <= len(source.split()) <= most]
