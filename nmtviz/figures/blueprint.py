"""A network that has not been trained yet, as a diagram of its parts."""

from collections.abc import Sequence

from nmtviz.figures import layout, plots
from nmtviz.figures.layout import LINE, Box, Layout
from nmtviz.figures.markup import ATTENTION, FIXED_VECTOR, NEUTRAL, Html, el, join, svg
from nmtviz.lesson.naming import setting
from nmtviz.lesson.wording import counted
from nmtviz.model.config import ModelConfig
from nmtviz.text.chinese import pinyin_of_each

MOST_WORDS = 5
WIDTH, CAPTIONS = 400, 190  # of the network, and of the words beside it
CELL, CELL_HEIGHT = 44, 22
GAP, SQUARE = 86, 30


def view(label: str, config: ModelConfig, source: Sequence[str], target: Sequence[str]) -> Html:
    """`source` and `target` are the words of one of the task's pairs."""
    readers = 1 if config.is_transformer else config.directions
    reader_ys = [LINE + 18 + 30 * number for number in range(readers)]
    top = reader_ys[-1] + CELL_HEIGHT / 2
    middle, bottom = top + GAP / 2, top + GAP
    writer_y = bottom + CELL_HEIGHT / 2
    sources = _spaced(source, LINE / 2, top)
    targets = _spaced(target, writer_y + LINE, bottom)
    places = Layout(sources, targets, WIDTH, writer_y + 1.5 * LINE, True)

    def curve(start: layout.Point, end: layout.Point, colour: str) -> Html:
        style = {"stroke": colour, "stroke_width": 2, "stroke_opacity": 0.45, "fill": "none"}
        return el("path", "wire", d=places.path(start, end), **style)

    if config.attends:
        between = "Looks at any word"
        wires = join(curve(a.anchor, b.anchor, ATTENTION) for a in sources for b in targets)
    else:
        between = "One vector" if config.context_feeds_output else "One vector, once"
        last = [sources[-1], sources[0]][: config.directions]  # where each reader ends
        box = {"x": (WIDTH - SQUARE) / 2, "y": middle - SQUARE / 2, "rx": 4}
        wires = join(
            (
                curve(each.anchor, (WIDTH / 2, middle - SQUARE / 2), FIXED_VECTOR)
                for each in (sources if config.summary == "all" else last)
            ),
            (
                curve((WIDTH / 2, middle + SQUARE / 2), each.anchor, FIXED_VECTOR)
                for each in (targets if config.context_feeds_output else targets[:1])
            ),
            el("rect", "", width=SQUARE, height=SQUARE, fill=FIXED_VECTOR, **box),
        )
    if config.is_transformer:  # no memory passes from cell to cell; each looks at the others
        reader, writer = (
            counted(n, "layer") for n in (config.encoder_layers, config.decoder_layers)
        )
        reads, writes = "↔", "←"
    else:
        reader = writer = setting(config, "cell")
        reads, writes = "→←", "→"
    captions = [
        *zip((f"Reads ({reader})", "Reads backwards"), reader_ys, strict=False),
        (between, middle),
        (f"Writes ({writer})", writer_y),
    ]
    drawing = svg(
        "blueprint",
        WIDTH + CAPTIONS,
        places.height,
        wires,
        (_cells(sources, y, arrow) for y, arrow in zip(reader_ys, reads, strict=False)),
        _cells(targets, writer_y, writes),
        (box.drawn("source") for box in sources),
        (box.drawn("target") for box in targets),
        (el("text", "label", text, x=WIDTH + 10, y=y + 6) for text, y in captions),
    )
    border = f"border-top:4px solid {plots.colour(label)}"
    return el("section", "card", el("h3", "", label), drawing, style=border)


def _spaced(words: Sequence[str], y: float, anchor_y: float) -> list[Box]:
    """Equal columns, since each word has a cell of its own."""
    shown = [*words[: MOST_WORDS - 1], "…"] if len(words) > MOST_WORDS else words
    step = WIDTH / len(shown)
    boxes, said = [], pinyin_of_each(shown)
    for place, word in enumerate(shown):
        while layout.width_of(word) > step and len(word) > 2:
            word = word[:-2] + "…"
        x = step * (place + 0.5)
        boxes.append(Box(word, x, y, step, (x, anchor_y), said[place]))
    return boxes


def _cells(boxes: Sequence[Box], y: float, arrow: str) -> Html:
    size = {"width": CELL, "height": CELL_HEIGHT, "rx": 5, "fill": NEUTRAL, "fill_opacity": 0.25}
    return join(
        [
            el("rect", "cell", x=box.x - CELL / 2, y=y - CELL_HEIGHT / 2, **size),
            el("text", "", arrow, x=box.x, y=y + 6, text_anchor="middle"),
        ]
        for box in boxes
    )
