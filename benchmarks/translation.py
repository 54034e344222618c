"""Beam search at width 5 against eole: one sentence with its full trace, and 1,000 by the CLI."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import nmtviz
from benchmarks import peer
from nmtviz.corpus.reading import read_corpus

LENGTHS = (10, 20, 60)
EACH = 12  # sentences of each length
BATCH_SIZES = (16, 64, 160)


def main() -> None:
    given, translator = peer.arguments(), nmtviz.load()
    vocabulary = translator.vocabulary
    pairs = read_corpus(given.corpora / "test" / "by-length.tsv").pairs[::2]
    pairs += read_corpus(given.corpora / "test" / "everyday.tsv").pairs[: 1000 - len(pairs)]
    sources = [source for source, _ in pairs]

    began = time.perf_counter()
    command = [sys.executable, "-m", "nmtviz", "translate"]
    output = subprocess.run(
        command, input="\n".join(sources).encode(), capture_output=True, check=True
    )
    command_seconds = time.perf_counter() - began
    sizes = [len(vocabulary.pieces(line)[0]) for line in output.stdout.decode().splitlines()]
    written = dict(zip(sources, sizes, strict=True))
    chosen = {n: sorted(sources, key=lambda s: abs(written[s] - n))[:EACH] for n in LENGTHS}

    def seconds(text: str) -> float:
        began = time.perf_counter()
        translator.translate(text)
        return time.perf_counter() - began

    def job(texts: list[str]) -> tuple[list[str], int]:
        """eole's model is barely trained, so it is made to write as many pieces as ours did."""
        return [peer.as_pieces(vocabulary, t) for t in texts], round(mean(map(written.get, texts)))

    with TemporaryDirectory() as name:
        folder = Path(name)
        parameters, _ = peer.train(given.python, folder, vocabulary, pairs, "fp32", 1)
        own = sum(parameter.numel() for parameter in translator.network.parameters())
        print(f"parameters: eole {parameters:,}, nmtviz {own:,}")
        singles = [job([text]) for texts in chosen.values() for text in texts]
        theirs = {p: peer.translate(given.python, folder, p, singles) for p in peer.PRECISIONS}
        precision = min(theirs, key=lambda p: sum(theirs[p]))
        seconds(sources[0])
        for place, (length, texts) in enumerate(chosen.items()):
            ours, eole = (
                median(map(seconds, texts)),
                median(theirs[precision][place * EACH :][:EACH]),
            )
            times = f"nmtviz {1000 * ours:.1f} ms, eole {precision} {1000 * eole:.1f} ms"
            print(f"{length} pieces: {times}, {eole / ours:.2f} times as fast", flush=True)

        ordered, totals = sorted(sources, key=written.get), {}
        for size in BATCH_SIZES:
            began = time.perf_counter()
            jobs = [job(ordered[at : at + size]) for at in range(0, len(ordered), size)]
            peer.translate(given.python, folder, precision, jobs)
            totals[size] = time.perf_counter() - began
        size = min(totals, key=totals.get)
        times = f"nmtviz {command_seconds:.1f} s, eole {totals[size]:.1f} s at batch size {size}"
        print(f"1,000 sentences: {times}, {totals[size] / command_seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
