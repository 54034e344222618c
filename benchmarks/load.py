"""A class of 30 on loopback, each sending a new sentence about every 5 seconds for two minutes."""

import asyncio
import json
import re
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.serving import sentences, served

VISITORS, SECONDS, PAUSE = 30, 120, 5.0


async def rerun(socket: websockets.ClientConnection, message: BackMsg) -> dict[str, str]:
    """Runs the page once, as a browser would. Returns each component's data by its id."""
    await socket.send(message.SerializeToString())
    shown = {}
    while True:
        answer = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 60))
        element = answer.delta.new_element
        assert not element.HasField("exception"), element.exception
        if element.HasField("bidi_component"):
            shown[element.bidi_component.id] = element.bidi_component.json
        if answer.WhichOneof("type") == "script_finished":
            return shown


async def visitor(
    address: str, tab: str, number: int, texts: Iterator[str], seconds: float, pause: float
) -> list[float]:
    random, waits = Random(number), []
    async with websockets.connect(
        f"ws://{address}/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        message = BackMsg()
        message.rerun_script.query_string = f"tab={tab}&text=Hello"
        box = next(key for key in await rerun(socket, message) if key.endswith("sentence"))
        typed = message.rerun_script.widget_states.widgets.add(id=box)
        await asyncio.sleep(random.uniform(0, pause))
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            sent = {"text": f"Guest{number}, {next(texts)}", "at": began}
            typed.json_value = json.dumps({"sent": sent})
            shown = await rerun(socket, message)
            waits.append(time.monotonic() - began)
            assert any(key.endswith(tab.lower()) for key in shown), "no picture came"
            assert set(re.findall(r"Guest(\d+),", shown[box])) == {str(number)}
            first_words = re.findall(r'data-s=\\"0\\".*?>Guest(\d+)<', " ".join(shown.values()))
            assert set(first_words) == {str(number)}, f"visitor {number} saw {first_words}"
            await asyncio.sleep(pause * random.uniform(0.7, 1.3) - waits[-1])
    return waits


async def measure(address: str, pid: int, tab: str, texts: Iterator[str]) -> None:
    alone = np.median(await visitor(address, tab, 0, texts, 15, 0.5))
    room = asyncio.gather(
        *(visitor(address, tab, n, texts, SECONDS, PAUSE) for n in range(VISITORS))
    )
    memory = []
    for _ in range(4):
        await asyncio.sleep(SECONDS / 4)
        memory.append(psutil.Process(pid).memory_info().rss >> 20)
    waits = np.concatenate(await room)
    middle, slow = np.percentile(waits, [50, 95])
    print(
        f"{tab}: {len(waits)} sentences, no errors. Alone {1000 * alone:.0f} ms; together, median "
        f"{1000 * middle:.0f} ms, 95th percentile {1000 * slow:.0f} ms ({slow / alone:.1f} times). "
        f"MiB at each quarter: {memory}",
        flush=True,
    )


def main() -> None:
    texts = cycle(sentences(Path(sys.argv[1]), 4, 14))  # and the visitor's name
    with served() as (address, pid):
        for tab in sys.argv[2:] or ("Alignment", "Compare"):
            asyncio.run(measure(address, pid, tab, texts))


if __name__ == "__main__":
    main()
