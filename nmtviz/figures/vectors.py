"""A list of numbers as a square of dots: blue above zero, orange below, stronger when larger."""

import base64
import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor

from nmtviz.figures.markup import ATTENTION, NEUTRAL, SECOND, Html, el, join


def image(values: Sequence[float]) -> str:
    """A data URL. The colours are relative to the list's own spread, so that it always shows."""
    side = math.ceil(math.sqrt(len(values)))
    grid = np.pad(values, (0, side * side - len(values))).reshape(side, side, 1)
    colour = np.where(grid > 0, ImageColor.getrgb(ATTENTION), ImageColor.getrgb(SECOND))
    strength = np.clip(abs(grid) / (2 * np.sqrt(np.mean(np.square(values))) + 1e-9), 0, 1)
    file = io.BytesIO()
    Image.fromarray(np.dstack([colour, 255 * strength]).astype(np.uint8)).save(file, "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def tile(values: Sequence[float], x: float, y: float, size: float) -> Html:
    """The square inside an SVG drawing."""
    box = {"x": x, "y": y, "width": size, "height": size}
    return join(
        el("image", "", href=image(values), style="image-rendering:pixelated", **box),
        el("rect", "", fill="none", stroke=NEUTRAL, stroke_width=2, **box),
    )
