"""How each feature's time grows: from 10 to 120 words, and from 100,000 to 1,000,000 pairs."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import nmtviz
from benchmarks.serving import sentences
from nmtviz import Edits
from nmtviz.corpus.reading import read_corpus
from nmtviz.figures import alignment, compare, export, guesses, network, whatif
from nmtviz.lesson import tour
from nmtviz.lesson.contestant import Contestant


def milliseconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - began)

    return min(once() for _ in range(repeats))


def features(text: str) -> dict[str, float]:
    model, baseline, reader = map(
        nmtviz.load, ("en-fr-attention", "en-fr-baseline", "fr-en-attention")
    )
    result = model.translate(text)
    best = result.hypotheses[0]
    middle = best.starts[len(best.starts) // 2]
    prefix = tuple(best.pieces[:middle])

    def search() -> str:
        greedy = model.translate(text, 1).hypotheses[0]
        return guesses.view(
            result, 0, greedy, reader.texts([each.text for each in result.hypotheses])
        )

    stage = tour.Stage(Contestant(model, reader), Contestant(baseline, reader))
    work = {
        "Translate": lambda: model.translate(text),
        "Alignment tab": lambda: alignment.view(result, best),
        "Search tab": search,
        "Compare tab": lambda: compare.view(stage.attention(text), stage.fixed(text)),
        "How it works": lambda: network.view(model.internals(text), model.config, True),
        "Slowest tour step": lambda: tour.the_rescue(stage, text),
        "A word's alternatives": lambda: model.alternatives(
            text, best.pieces, middle, False, Edits()
        ),
        "Choose a word, or move attention": lambda: model.translate(
            text, edits=Edits(prefix, look=((middle, 0),))
        ),
        "Hide a word": lambda: model.translate(text, edits=Edits(hide=(1,))),
        "Your own translation": lambda: whatif.surprise(model.force(text, best.text)),
        "Pin and compare": lambda: whatif.pinned((result, best), (result, best)),
        "Export HTML": result.to_html,
        "Export JSON": result.to_json,
        "Export CSV": lambda: export.matrix_csv(result, best),
    }
    return {name: milliseconds(each) for name, each in work.items()}


def main() -> None:
    corpora = Path(sys.argv[1])
    words = " ".join(sentences(corpora, 10, 10)).split()
    short, long = features(" ".join(words[:10])), features(" ".join(words[:120]))
    print("| Feature | 10 words, ms | 120 words, ms |\n| --- | --- | --- |")
    print(*(f"| {name} | {short[name]:.0f} | {long[name]:.0f} |" for name in short), sep="\n")
    pairs = read_corpus(next((corpora / "train").glob("europarl*"))).pairs[:100_000]
    with TemporaryDirectory() as folder:
        for copies in (1, 10):
            path = Path(folder, "pairs.tsv")
            path.write_text("".join(f"{s}\t{t}\n" for s, t in pairs) * copies, encoding="utf-8")
            taken = milliseconds(lambda path=path: read_corpus(path), 1) / 1000
            print(f"Reading {len(pairs) * copies:,} pairs: {taken:.1f} s")


if __name__ == "__main__":
    main()
