"""Pictures of a model card's history: the curves, and a probe's matrix as it sharpens."""

from collections.abc import Mapping, Sequence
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
from nmtviz.lesson import recordings
from nmtviz.lesson.recordings import History
from nmtviz.lesson.wording import percent
from nmtviz.results import Matrix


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
                    target_word(recordings.wrote(probe, languages)),
                )
                for probe in history[-1]["probes"][:1]
            ),
            style=f"border-top:4px solid {plots.colour(name)}",
        )
        for name, history in histories.items()
    )
    return el("div", "twin change", cards)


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


def probe_matrix(last: Mapping[str, Any], frames: Sequence[Matrix], height: int = 300) -> Html:
    """A probe's matrices. Outside a stepper, the last one shows."""
    rows = (
        (word, last["source_words"][np.argmax(row)], percent(max(row)))
        for word, row in zip(last["words"], frames[-1], strict=True)
    )
    return picture(
        "learning",
        "Where it looks as it follows the right answer.",
        plots.heatmap(last["source_words"], last["words"], frames, height),
        table("Where it looks at the end", ["Word", "Looks most at", "Share"], rows),
    )


def replay(history: History, languages: list[str], planned: int = 0) -> Html:
    """A slider through training."""
    source, moments = (
        history[-1]["probes"][0]["source"],
        recordings.moments(history, languages, planned),
    )
    wrote = [moment.wrote for moment in moments]
    answer = el(
        "div",
        "",
        el("p", "label", "Given"),
        el("p", "source", source),
        el("p", "label", "it writes"),
        el("p", "target output", data_frames={"textContent": wrote}),
    )
    matrix = probe_matrix(history[-1]["probes"][0], [moment.alignment for moment in moments])
    captions, body = [moment.when for moment in moments], el("div", "twin", matrix, answer)
    return stepper("replay", "Training time", captions, len(moments) - 1, body)
