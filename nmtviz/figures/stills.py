"""A picture as an SVG file, made with no browser."""

import re
import textwrap

from nmtviz.figures.markup import EM, FONT, Html, el, join
from nmtviz.figures.plain import without_plotly

MARGIN, NOTE_SIZE = 16, 14
_DRAWING = re.compile(r'<svg viewBox="0 0 (\d+) (\d+)"[^>]*>(.*?)</svg>', re.DOTALL)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COLOURS = ".source text{fill:#1559b3}.target text{fill:#9a4300}"  # as on a light page


class Still:
    """The first drawing in a picture's markup, on white, with `note` as a footnote."""

    def __init__(self, markup: str, note: str = "", pinyin: bool = False) -> None:
        found = _DRAWING.search(without_plotly(markup))
        assert found
        self.drawing, self.bottom = _for_xml(found[3]), int(found[2]) + MARGIN
        self._style = _COLOURS + (".pinyin{display:inline}" if pinyin else "")
        self.width = int(found[1]) + 2 * MARGIN
        self._note = textwrap.wrap(_for_xml(note), max(1, int(self.width / (0.6 * NOTE_SIZE))))
        self.height = self.bottom + MARGIN + round(1.5 * NOTE_SIZE * len(self._note))

    def svg(self, only: str | None = None) -> str:
        """With `only`, that part of the drawing stands for the whole."""
        note = (
            el("text", "", line, y=self.bottom + 1.5 * NOTE_SIZE * number, font_size=NOTE_SIZE)
            for number, line in enumerate(self._note, 1)
        )
        paper = el("rect", "", x=-MARGIN, y=-MARGIN, width="100%", height="100%", fill="white")
        return self.layer(join(paper, Html(self.drawing if only is None else only), note))

    def layer(self, parts: str, style: str = "") -> str:
        """Some of the drawing, in its place, on nothing."""
        return str(
            el(
                "svg",
                "",
                el("style", "", Html(self._style + style)),
                el("g", "", Html(parts), transform=f"translate({MARGIN} {MARGIN})"),
                xmlns="http://www.w3.org/2000/svg",
                width=self.width,
                height=self.height,
                viewBox=f"0 0 {self.width} {self.height}",
                font_size=EM,
                font_family=FONT,
                fill="#22252b",
            )
        )


def _for_xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
