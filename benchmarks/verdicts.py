"""Whether Compare can be trusted: on people's translations, and against chrF. Needs only dev/."""

import sys
from collections import Counter
from itertools import batched
from pathlib import Path

from sacrebleu import sentence_chrf

import nmtviz
from nmtviz.corpus import noise
from nmtviz.corpus.reading import read_corpus
from nmtviz.lesson.comparison import Verdict, judged, ranked
from nmtviz.lesson.contestant import Contestant

LONGER = slice(None, None, 7)  # of the parliament sentences, which are up to 70 words long


def main() -> None:
    folder = Path(sys.argv[1])
    code, dev = folder.resolve().name.removeprefix("en-"), folder / "dev"
    tests = {"everyday": read_corpus(dev / "everyday.tsv").pairs}
    if (dev / "by-length.tsv").exists():
        tests["longer"] = read_corpus(dev / "by-length.tsv").pairs[LONGER]
    else:
        fours = batched(tests["everyday"], 4, strict=False)
        tests["four joined"] = [noise.join(each) for each in fours]
    reader = nmtviz.load(f"{code}-en-attention")
    attention, fixed = (
        Contestant(nmtviz.load(f"en-{code}-{kind}"), reader) for kind in ("attention", "baseline")
    )
    readings = [
        attention.reading(source, attention.model.force(source, human).hypotheses[0])
        for source, human in tests["everyday"]
    ]
    losing = [reading for reading in readings if reading and reading.missed]
    print(f"people's everyday translations that lose a word: {len(losing) / len(readings):.1%}")

    for name, pairs in tests.items():
        verdicts, agreeing = Counter(), 0
        for source, human in pairs:
            attempts = attention.best_attempt(source), fixed.best_attempt(source)
            verdict = judged(*attempts)
            verdicts[verdict] += 1
            better, worse = (sentence_chrf(a.guess.text, [human]).score for a in ranked(attempts))
            if verdict is Verdict.WINNER and better > worse:
                agreeing += 1
        winners = verdicts[Verdict.WINNER]
        counts = ", ".join(f"{verdict.name.lower()} {n}" for verdict, n in verdicts.most_common())
        print(f"{name}: {agreeing} of {winners} winners agree with chrF ({counts})")


if __name__ == "__main__":
    main()
