"""A picture's Play as a GIF.

Each part appears at one step, and settles into its last look at the same or a later one. What has
settled is drawn once and kept, so a frame costs no more in a long sentence than in a short one.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image, ImageChops

from nmtviz.figures.markup import TARGET
from nmtviz.figures.stills import MARGIN, Still

FRAME_WIDTH, FRAME_HEIGHT = 1280, 900  # the most pixels
STEP_MS, QUICK_STEP_MS, REST_MS = 750, 450, 3000
MANY_STEPS = 20
ALWAYS = (-1, -1)


class Play(NamedTuple):
    steps: Callable[[Mapping[str, str]], tuple[int, int]]  # when a part appears, and settles
    fresh: str  # the style of a part between the two
    settled: str
    least_zoom: float = 0  # if the picture is then too wide, the frames follow it along


def _word_steps(attributes: Mapping[str, str]) -> tuple[int, int]:
    row = attributes.get("data-t") or attributes.get("data-row")
    return (int(row), int(row) + 1) if row else ALWAYS


def _guess_steps(attributes: Mapping[str, str]) -> tuple[int, int]:
    """A guess is faded only once it has been dropped."""
    first = attributes.get("data-from")
    return (int(first), int(attributes.get("data-until", first))) if first else ALWAYS


WORD_BY_WORD = Play(_word_steps, f"rect{{fill:{TARGET};fill-opacity:0.2}}", ".link{opacity:0.2}")
STEP_BY_STEP = Play(_guess_steps, ".node{opacity:1}", ".lit rect{fill-opacity:0}", 0.8)


def gif(still: Still, play: Play) -> bytes:
    """A frame for each step, and then a rest on the whole picture."""
    frames = (_in_view(frame.convert("RGB"), still) for frame in _frames(still, play))
    first, *rest = (frame.quantize(method=Image.Quantize.FASTOCTREE) for frame in frames)
    pace = QUICK_STEP_MS if len(rest) > MANY_STEPS else STEP_MS
    durations = [pace] * len(rest) + [REST_MS]
    first.save(file := io.BytesIO(), "gif", append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _frames(still: Still, play: Play) -> Iterator[Image.Image]:
    zoom = min(max(FRAME_WIDTH / still.width, play.least_zoom), FRAME_HEIGHT / still.height)
    parts = {
        ElementTree.tostring(part, "unicode"): play.steps(part.attrib)
        for part in ElementTree.fromstring(f"<g>{still.drawing}</g>")
    }

    def over(image: Image.Image, chosen: Iterable[str], style: str) -> Image.Image:
        if not (drawing := "".join(chosen)):
            return image
        return Image.alpha_composite(image, _pixels(still.layer(drawing, style), zoom))

    kept = _pixels(still.svg("".join(p for p, steps in parts.items() if steps == ALWAYS)), zoom)
    for step in range(1 + max(appears for appears, _ in parts.values())):
        kept = over(kept, (p for p, (_, settles) in parts.items() if settles == step), play.settled)
        fresh = (p for p, (appears, settles) in parts.items() if appears <= step < settles)
        yield over(kept, fresh, play.fresh)
    yield _pixels(still.svg(), zoom)


def _in_view(frame: Image.Image, still: Still) -> Image.Image:
    """Of a frame that is too wide, the part up to the last thing drawn. The footnote stays put."""
    if frame.width <= FRAME_WIDTH:
        return frame
    drawing = frame.crop((0, 0, frame.width, round(frame.height * still.bottom / still.height)))
    _, _, drawn_to, _ = ImageChops.invert(drawing).getbbox() or (0, 0, 0, 0)
    right = min(frame.width, max(FRAME_WIDTH, drawn_to + MARGIN))
    view = frame.crop((0, 0, FRAME_WIDTH, frame.height))
    view.paste(drawing, (FRAME_WIDTH - right, 0))
    return view


def _pixels(svg: str, zoom: float) -> Image.Image:
    from resvg_py import svg_to_bytes

    return Image.open(io.BytesIO(svg_to_bytes(svg, zoom=zoom)))
