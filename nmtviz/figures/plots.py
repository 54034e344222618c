"""The Plotly pictures, as plain specifications that plotly.js draws in the browser."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import cycle
from typing import Any

import numpy as np

from nmtviz.figures.markup import (
    ATTENTION,
    FIXED_VECTOR,
    FONT,
    NEUTRAL,
    TRANSFORMER,
    Html,
    el,
    picture,
    table,
    text_width,
)
from nmtviz.lesson.wording import counted
from nmtviz.model.config import Generation
from nmtviz.results import Matrix

Spec = dict[str, Any]
STRENGTHS = ((0, 0.2, 1), (0, 0.27, 1))  # weights, and how strong each one's colour is
MEASURES = {
    "exact": ("Exactly right (%)", "How often its whole answer is right."),
    "bleu": ("Closeness (BLEU)", "How close it comes to a person's answer. 100 is word for word."),
}
_COLOURS = {
    Generation.FIXED_VECTOR.value: FIXED_VECTOR,
    Generation.ATTENTION.value: ATTENTION,
    Generation.TRANSFORMER.value: TRANSFORMER,
}
_STYLES = (("solid", "circle"), ("dash", "square"), ("dot", "diamond"))
_GRID = "rgba(138,143,152,0.25)"


def colour(label: str) -> str:
    """A model's, from its label. It has one only where its generation sets it apart."""
    return _COLOURS.get(label.partition(",")[0], NEUTRAL)


def _styled(traces: list[Spec], layout: Spec, font: int) -> Spec:
    for axis in ("xaxis", "yaxis"):
        layout[axis] = {
            "fixedrange": True,
            "zeroline": False,
            "ticks": "",
            "ticklabeloverflow": "allow",  # the margins have room, and measuring labels is slow
            "gridcolor": _GRID,
        } | layout[axis]
    layout |= {
        "font": {"family": FONT, "size": font, "color": "#22252b"},
        "hoverlabel": {"bgcolor": "#22252b", "font": {"size": font + 1, "color": "white"}},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "dragmode": False,
    }
    return {"data": traces, "layout": layout}


def _plot(spec: Spec, **attributes: Any) -> Html:
    height = f"height:{spec['layout']['height']}px"
    return el("div", "plot", data_plot=spec, style=height, aria_hidden="true", **attributes)


def _labelled(labels: Sequence[str], **more: Any) -> dict[str, Any]:
    """Numbered ticks with text on them. As categories, repeats would merge and 1E1 become 10."""
    text = [escape(label, quote=False) for label in labels]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": text,
        "showgrid": False,
        "ticklabelstandoff": 4,
        **more,
    }


def matrix(source_words: Sequence[str], words: Sequence[str], weights: Matrix, height: int) -> Spec:
    rows, columns = len(words), len(source_words)
    font = 16 if max(rows, columns) <= 17 else 14
    left = round(font * min(9, max(map(text_width, words)))) + 10
    top = round(0.82 * font * min(9, max(map(text_width, source_words)))) + font + 4
    cell = int(np.clip((height - top) / rows, 1.15 * font, 2.6 * font))
    right = 2 * font
    trace = {
        "type": "heatmap",
        "z": np.round(weights, 3).tolist(),
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "showscale": False,
        "colorscale": [
            [0, "rgba(138,143,152,0.09)"],
            [STRENGTHS[0][1], f"rgba(148,85,232,{STRENGTHS[1][1]})"],
            [1, ATTENTION],
        ],
        "hovertemplate": "To write <b>%{y}</b>, it looked at <b>%{x}</b>: %{z:.0%}<extra></extra>",
    }
    layout = {
        "height": top + rows * cell + 2,
        "margin": {"l": left, "r": right, "t": top, "b": 2},
        "xaxis": _labelled(source_words, side="top", tickangle=-55, range=[-0.5, columns - 0.5]),
        "yaxis": _labelled(words, range=[rows - 0.5, -0.5]),
    }
    return _styled([trace], layout, font)


def widths(layout: Spec) -> tuple[int, int]:
    """The least and the most that a matrix should have."""
    margins, columns = layout["margin"], len(layout["xaxis"]["tickvals"])
    narrow, wide = (round(columns * ems * layout["font"]["size"]) for ems in (1.2, 2.6))
    return margins["l"] + margins["r"] + narrow, margins["l"] + margins["r"] + wide


def heatmap(
    source_words: Sequence[str],
    words: Sequence[str],
    frames: Sequence[Matrix],
    height: int = 420,
) -> Html:
    """The alignment matrix. With several `frames`, a stepper around it chooses one."""
    spec = matrix(source_words, words, frames[-1], height)
    layout, margins = spec["layout"], spec["layout"]["margin"]
    cell = (layout["height"] - margins["t"] - margins["b"]) // len(words)
    narrow, wide = widths(layout)
    style = (
        f"min-width:{narrow}px;max-width:{wide}px;--left:{margins['l']}px;--right:{margins['r']}px;"
        f"--top:{margins['t']}px;--cell:{cell}px;--columns:{len(source_words)}"
    )
    plot = _plot(spec, data_z=np.round(frames, 3).tolist() if frames[1:] else None)
    marked = el("div", "matrix", plot, el("i", "row"), el("i", "column"), style=style)
    return el("div", "scroll grid", marked)


def lines(
    name: str,
    title: str,
    axes: tuple[str, str],
    series: Mapping[str, Sequence[tuple[float, float]]],
    x: Mapping[str, Any] | None = None,
    y: Mapping[str, Any] | None = None,
    marker: tuple[float, str, str] | None = None,
    height: int = 330,
    thickness: int = 3,
) -> Html:
    """A curve for each series, told apart by colour, dashes and shape. `marker` is upright."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": escape(label, quote=False),
            "x": [point[0] for point in points],
            "y": [point[1] for point in points],
            "line": {"color": colour(label), "dash": dash, "width": thickness},
            "marker": {"symbol": symbol, "size": 2 * thickness + 2},
            "cliponaxis": False,
            "hovertemplate": "%{fullData.name}: %{y:.3~g}<extra></extra>",
        }
        for (label, points), (dash, symbol) in zip(series.items(), cycle(_STYLES))
    ]
    layout: dict[str, Any] = {
        "height": height,
        "margin": {"l": 56, "r": 16, "t": 36, "b": 50},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "xaxis": {"title": {"text": axes[0]}, "showgrid": False, "automargin": True, **(x or {})},
        "yaxis": {
            "title": {"text": axes[1]},
            "rangemode": "tozero",
            "automargin": True,
            **(y or {}),
        },
    }
    if marker:
        place, text, side = marker
        line = {"color": NEUTRAL, "width": 2, "dash": "dot"}
        upright = {"x0": place, "x1": place, "y0": 0, "y1": 0.92, "yref": "paper"}
        layout["shapes"] = [{"type": "line", "line": line, **upright}]
        note = {"x": place, "y": 1, "yref": "paper", "text": text, "showarrow": False}
        layout["annotations"] = [note | {"xanchor": side}]
    rows = ((label, *point) for label, points in series.items() for point in points)
    return picture(
        name, title, _plot(_styled(traces, layout, 16)), table(title, ["Model", *axes], rows)
    )


def by_length(
    bands: Mapping[str, Sequence[Mapping[str, Any]]], key: str, words: int = 0, large: bool = False
) -> Html:
    """Figure 2 of Bahdanau et al., from model cards. `key` is one of MEASURES."""
    first = next(iter(bands.values()))

    def middle(band: Mapping[str, Any]) -> float:
        return (band["from"] + band["to"]) / 2

    tick = "{from}–{to}" if large else "{from}–{to}<br>({pairs})"
    ticks = {
        "tickvals": list(map(middle, first)),
        "ticktext": [tick.format(**band) for band in first],
        "range": [0, end := max(first[-1]["to"], words) + 1],
    }
    highest = max(band[key] for own in bands.values() for band in own)
    unit = (
        "Words, in sentences joined together" if first[0].get("joined") else "Words in the sentence"
    )
    label = f"Your sentence: {counted(words, 'word')}"
    return lines(
        "by-length",
        MEASURES[key][1],
        (unit + ("" if large else " (number tested)"), MEASURES[key][0]),
        {name: [(middle(band), band[key]) for band in own] for name, own in bands.items()},
        x=ticks,
        y={"range": [0, 1.2 * highest + 1]},  # room for the label above the curves
        marker=(words, label, "left" if words < end / 2 else "right") if words else None,
        height=350,
        thickness=6 if large else 3,
    )


def measure(scores: Iterable[Mapping[str, Any]]) -> str:
    """Whole answers are counted for short tasks. For real sentences that is too strict: BLEU."""
    exact, bleu = map(max, zip(*((each["exact"], each["bleu"]) for each in scores), strict=True))
    return "exact" if exact > bleu / 2 else "bleu"
