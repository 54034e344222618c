"""A hall of 100 on loopback, in every language, each typing a new sentence every 10 seconds."""

import argparse
import asyncio
import re
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
import psutil

from benchmarks.serving import served
from benchmarks.visitors import visiting
from nmtviz.corpus.reading import read_corpus
from nmtviz.text.words import length

CODES = ("fr", "es", "zh")
PAUSE = 10.0
READINGS = 5  # of memory
Texts = dict[str, Iterator[str]]  # for each model


def sentences(corpora: Path, reverse: bool) -> Texts:
    """Test sentences of 4 to 14 words. With the visitor's name, no two are alike."""
    texts = {}
    for code in CODES:
        pairs = read_corpus(corpora / f"en-{code}" / "test" / "everyday.tsv").pairs
        pairs = [pair for pair in pairs if 4 <= length(pair[0]) <= 14]
        texts[f"en-{code}-attention"] = cycle(english for english, _ in pairs)
        if reverse:
            texts[f"{code}-en-attention"] = cycle(other for _, other in pairs)
    return texts


async def typist(
    address: str, tab: str, number: int, texts: Texts, seconds: float, pause: float
) -> list[float]:
    """How long each of its sentences took."""
    random, waits, model = Random(number), [], list(texts)[number % len(texts)]
    await asyncio.sleep(random.uniform(0, pause))
    async with visiting(address, model=model, tab=tab, case="typed") as visitor:
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            text = f"Guest{number}, {next(texts[model])}"
            visitor.state["sentence"] = {"sent": {"text": text, "at": began}}
            await visitor.rerun()
            waits.append(time.monotonic() - began)
            drawn = visitor.shown[tab.lower()]["html"]
            first_words = re.findall(r'data-s="0".*?>Guest(\d+)<', drawn)
            assert set(first_words) == {str(number)}, f"visitor {number} saw {first_words}"
            await asyncio.sleep(pause * random.uniform(0.7, 1.3) - waits[-1])
    return waits


async def measure(address: str, pid: int, tab: str, given: argparse.Namespace) -> None:
    texts = sentences(given.corpora, reverse=tab != "Compare")  # those have nothing to compare with
    lone = [await typist(address, tab, n, texts, 24 / len(texts), 0.3) for n in range(len(texts))]
    alone, memory = np.median(np.concatenate(lone)), []
    processes = [psutil.Process(pid), *psutil.Process(pid).children()]
    typists = (typist(address, tab, n, texts, given.seconds, PAUSE) for n in range(given.visitors))
    hall = asyncio.gather(*typists)
    for process in processes:
        process.cpu_percent()  # from now on
    for _ in range(READINGS):
        await asyncio.sleep(given.seconds / READINGS)
        memory.append(sum(process.memory_info().rss for process in processes) >> 20)
    cores = sum(process.cpu_percent() for process in processes) / 100
    waits = np.concatenate(await hall)
    middle, slow = np.percentile(waits, [50, 95])
    print(
        f"{tab}: {len(waits)} sentences, no errors. Alone {1000 * alone:.0f} ms; together, median "
        f"{1000 * middle:.0f} ms, 95th percentile {1000 * slow:.0f} ms ({slow / alone:.1f} times). "
        f"{cores:.2f} cores. MiB at each fifth: {memory}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", type=Path, help="the folder with en-fr/, en-es/ and en-zh/")
    parser.add_argument("tabs", nargs="*", default=["Alignment", "Compare"])
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=300)
    given = parser.parse_args()
    with served() as server:
        for tab in given.tabs:
            asyncio.run(measure(server.address, server.pid, tab, given))


if __name__ == "__main__":
    main()
