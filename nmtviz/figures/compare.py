"""Models on the same sentence, judged by what another reads back from their translations."""

from collections.abc import Mapping, Sequence

from nmtviz.figures import alignment, links, marking, plots
from nmtviz.figures.funnel import funnel
from nmtviz.figures.markup import Html, edited, el, join
from nmtviz.lesson import findings, lengths
from nmtviz.lesson.comparison import Attempt, verdict
from nmtviz.lesson.wording import counted
from nmtviz.model.config import Generation
from nmtviz.store.card import Card
from nmtviz.text.words import Span

LONG_MEANINGS = 220  # characters across the page, from which meanings are set smaller
PICTURES = {2: (links.HALF_WIDTH, 264), 3: (570, 200)}  # width and height, by how many there are
HOW_JUDGED = (
    "Another model reads each translation back, with mistakes of its own. A word is lost if that "
    "model neither writes it nor finds it plausible. A word that was only copied is missed too."
)
KINDS = {
    Generation.FIXED_VECTOR: "fixed",
    Generation.ATTENTION: "attention",
    Generation.TRANSFORMER: "transformer",
}


def view(attempts: Sequence[Attempt], chart: Html | None = None) -> Html:
    """Under the meanings stands `chart`, or else how each model got there."""
    columns = "twin" if len(attempts) == 2 else "twin three"
    longest = max(len(own.reading.read_back) if own.reading else 0 for own in attempts)
    size = " long" if longest * len(attempts) > LONG_MEANINGS else ""
    # Without a reader, each is marked where it differs from the last, and the last from the first.
    cards = [_card(own, attempts[-1]) for own in attempts[:-1]] + [_card(attempts[-1], attempts[0])]
    pictures = (_drawing(own, *PICTURES[len(attempts)]) for own in attempts)
    return join(
        el("p", "verdict", verdict(*attempts)),
        el("div", f"{columns} meanings{size}", cards),
        el("div", f"{columns} pictures", pictures) if chart is None else chart,
        attempts[0].reading and el("p", "hint", HOW_JUDGED),
    )


def _card(own: Attempt, other: Attempt) -> Html:
    reading, guess = own.reading, own.guess
    guesses = own.translation.hypotheses
    chosen = guess != guesses[0] and f", guess {guesses.index(guess) + 1}"
    kind = KINDS[own.generation]
    name = el("span", "label name", own.name)
    heading = el("h3", "", own.label, chosen, " ", edited(findings.edits(own.translation)), name)
    cut = guess.cut and el("span", "label", " (cut at the length limit)")
    if not reading:
        marked = el("p", "target output meaning", marking.against(guess, other.guess), cut)
        return el("section", f"card {kind}", heading, marked)

    def words(label: str, spans: Sequence[Span]) -> Html | None:
        texts = [[el("del", "", own.translation.source[start:end]), " "] for start, end in spans]
        return el("p", "lost", el("span", "label", label), " ", texts) if texts else None

    count = el("span", "count", f"misses {reading.missed} of {counted(reading.words, 'word')}")
    return el(
        "section",
        f"card {kind}",
        el("div", "head", heading, count),
        el("p", "source read-back meaning", reading.read_back),
        words("Lost", reading.lost),
        words("Only copied", reading.copied),
        el(
            "p",
            "written",
            el("span", "label", "It wrote "),
            el("span", "target output", guess.text),
            cut,
        ),
    )


def _drawing(attempt: Attempt, width: float, height: float) -> Html:
    both = attempt.translation, attempt.guess
    if attempt.guess.alignment is None:
        return funnel(attempt, width)
    return alignment.pickable("", *both, links.links(*both, width, height))


def growth(rounds: Sequence[Sequence[Attempt]]) -> Html:
    """The words that each model missed, as one sentence grew."""
    series = {
        attempts[0].label: [
            (each.reading.words, each.reading.missed) for each in attempts if each.reading
        ]
        for attempts in zip(*rounds, strict=True)
    }
    if not (series and all(series.values())):
        return join()
    span = {"range": [0, 1.05 * max(points[-1][0] for points in series.values()) + 1]}
    axes = ("Words in the sentence", "Words missed")
    return plots.lines("growth", "Each stage so far.", axes, series, span, height=280)


def by_length(cards: Mapping[str, Card], words: int = 0, least_bands: int = 1) -> Html | None:
    """The models' scores by sentence length, on a test that all their cards have."""
    if not (test := lengths.shared_test(cards, least_bands)):
        return None
    key = plots.measure(band for bands in test.values() for band in bands)
    ends = " ".join(
        f"{name}: {bands[0][key]:.0f} on the shortest, {bands[-1][key]:.0f} on the longest."
        for name, bands in test.items()
        if bands[1:]
    )
    return join(el("p", "verdict", ends), plots.by_length(test, key, words))
