"""See how attention works in a real translation model."""

from os import PathLike
from typing import TYPE_CHECKING

from nmtviz.errors import UserError
from nmtviz.files import DEFAULT_MODEL, model_file
from nmtviz.results import Edits, Hypothesis, Translation

if TYPE_CHECKING:
    from nmtviz.translator import Translator

__all__ = ["Edits", "Hypothesis", "Translation", "UserError", "load"]


def load(
    model: str | PathLike[str] = DEFAULT_MODEL, device: str | None = None, exact: bool = False
) -> "Translator":
    """Loads a model by name or path, on `device` or else the best one there is.

    A CPU that multiplies bfloat16 itself runs in that precision, unless `exact` asks for float32.
    """
    from nmtviz import checkpoint, devices  # torch takes a second to import
    from nmtviz.translator import Translator

    loaded, chosen = checkpoint.load(model_file(model)), devices.pick(device)
    with devices.enough_memory("Use the CPU."):
        loaded.network.to(chosen)
    loaded.network.freeze(
        not exact and chosen.type == "cpu" and devices.gains_from_bfloat16(chosen)
    )
    return Translator(loaded)
