"""Pictures of a model card's history: the curves, and a probe's matrix as it sharpens."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nmtviz.figures import plots
from nmtviz.figures.markup import (
    Html,
    el,
    join,
    picture,
    source_word,
    stepper,
    table,
    target_word,
)
from nmtviz.lesson import masking
from nmtviz.lesson.exhibits import History
from nmtviz.lesson.wording import percent

LONGEST_ANSWER = 90  # characters; an untrained model rambles


def standing(histories: Mapping[str, History], measure: str, languages: list[str]) -> Html:
    """Each model's latest score, and its latest answer to the probe."""
    score = "{:.0f}% exactly right" if measure == "exact" else "{:.0f} of 100 for closeness"
    cards = (
        el(
            "section",
            "card",
            el("h3", "", f"{name}: {score.format(history[-1][measure])}"),
            (
                el(
                    "p",
                    "probe",
                    source_word(probe["source"]),
                    " → ",
                    target_word(_wrote(probe, languages)),
                )
                for probe in history[-1]["probes"][:1]
            ),
            style=f"border-top:4px solid {plots.colour(name)}",
        )
        for name, history in histories.items()
    )
    return el("div", "twin change", cards)


def _wrote(probe: Mapping[str, Any], languages: list[str]) -> str:
    if masking.is_needed(probe["source"], languages[0]):
        return masking.text(probe["wrote"], languages[1])
    return str(probe["wrote"])


def curves(histories: Mapping[str, History], total: int, measure: str) -> Html:
    charts = (
        ("loss", "Surprise (loss)", "Its surprise at new answers. Lower is better."),
        (measure, *plots.MEASURES[measure]),
    )
    return join(
        plots.lines(
            key,
            title,
            ("Word pieces practised on", axis),
            {name: [(e["tokens"], e[key]) for e in history] for name, history in histories.items()},
            x={"range": [-0.02 * total, 1.02 * total]},
            y={"range": [0, 104]} if key == "exact" else None,
            height=360,
        )
        for key, axis, title in charts
    )


def probe_matrix(history: History, probe: int = 0, height: int = 300, font: int = 16) -> Html:
    """The matrix at each entry of `history`. Outside a stepper, the last one shows."""
    last = history[-1]["probes"][probe]
    frames = [entry["probes"][probe]["alignment"] for entry in history]
    rows = (
        (word, last["source_words"][np.argmax(row)], percent(max(row)))
        for word, row in zip(last["words"], frames[-1], strict=True)
    )
    return picture(
        "learning",
        "Where it looks as it follows the right answer.",
        plots.heatmap(last["source_words"], last["words"], frames, height, font),
        table("Where it looks at the end", ["Word", "Looks most at", "Share"], rows),
    )


def replay(
    history: History,
    languages: list[str],
    start: int,
    height: int = 300,
    font: int = 16,
    planned: int = 0,
) -> Html:
    """A slider through training, for the first probe of the latest run. It may have stopped
    short of the tokens `planned`.
    """
    source = history[-1]["probes"][0]["source"]
    history = [
        entry for entry in history if entry["probes"] and entry["probes"][0]["source"] == source
    ]
    shares = [100 * entry["tokens"] / max(1, planned, history[-1]["tokens"]) for entry in history]
    captions = [
        f"After {share:.{2 if share < 1 else 0}f}% of its practice"
        if share
        else "Before any practice"
        for share in shares
    ]
    wrote = [_wrote(entry["probes"][0], languages)[:LONGEST_ANSWER] for entry in history]
    answer = el(
        "div",
        "",
        el("p", "label", "Given"),
        el("p", "source", source),
        el("p", "label", "it writes"),
        el("p", "target output", data_frames={"textContent": wrote}),
    )
    body = el("div", "twin", probe_matrix(history, 0, height, font), answer)
    return stepper("replay", "Training time", captions, start % len(history), body)
