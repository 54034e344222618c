"""A list of numbers as a square of dots: white above zero, black below, and grey near it."""

import base64
import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from nmtviz.figures.markup import FIXED_VECTOR, Html, el

FULL_AT = 2  # times the spread, from which a dot is pure white or black


def image(values: Sequence[float]) -> str:
    """A data URL. The greys are relative to the list's own spread, so that it always shows."""
    side = math.ceil(math.sqrt(len(values)))
    grid = np.pad(values, (0, side * side - len(values))).reshape(side, side)
    spread = np.sqrt(np.mean(np.square(values))) or 1
    brightness = np.clip(0.5 + grid / (2 * FULL_AT * spread), 0, 1)
    file = io.BytesIO()
    Image.fromarray((255 * brightness).astype(np.uint8)).save(file, "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def dots(values: Sequence[float]) -> Html:
    return el("img", "dots", src=image(values), alt=f"{len(values)} numbers")


def tile(values: Sequence[float], x: float, y: float, size: float) -> Html:
    """The fixed vector's square inside an SVG drawing."""
    box = {"x": x, "y": y, "width": size, "height": size}
    return el("image", "", href=image(values), style="image-rendering:pixelated", **box)


def frame(x: float, y: float, size: float) -> Html:
    box = {"x": x, "y": y, "width": size, "height": size}
    return el("rect", "", fill="none", stroke=FIXED_VECTOR, stroke_width=4, **box)
