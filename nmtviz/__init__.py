"""See how attention works in a real translation model."""

from os import PathLike
from typing import TYPE_CHECKING

from nmtviz.errors import UserError
from nmtviz.files import DEFAULT_MODEL, model_file
from nmtviz.results import Edits, Hypothesis, Translation

if TYPE_CHECKING:
    from nmtviz.translator import Translator

__all__ = ["Edits", "Hypothesis", "Translation", "UserError", "load"]


def load(model: str | PathLike[str] = DEFAULT_MODEL, device: str | None = None) -> "Translator":
    """Loads a model by name or path, on `device` or else the best one there is."""
    from nmtviz import checkpoint, devices  # torch takes a second to import
    from nmtviz.translator import Translator

    loaded = checkpoint.load(model_file(model))
    with devices.enough_memory("Use the CPU."):
        loaded.network.requires_grad_(False).to(devices.pick(device))
    return Translator(loaded)
