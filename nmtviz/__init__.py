"""See how attention works in a real translation model."""

from functools import partial
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING

from nmtviz.errors import UserError
from nmtviz.results import Edits, Hypothesis, Translation
from nmtviz.store.files import DEFAULT_MODEL, model_file

if TYPE_CHECKING:
    from nmtviz.decoding.translator import Translator

__all__ = ["Edits", "Hypothesis", "Translation", "UserError", "load"]

Translation.renderer = partial(import_module, "nmtviz.figures.export")


def load(
    model: str | PathLike[str] = DEFAULT_MODEL, device: str | None = None, exact: bool = False
) -> "Translator":
    """Loads a model by name or path, on `device` or else the best one there is.

    Every number in a result is computed in float32. Only `texts`, given many texts, uses bfloat16
    on a CPU that multiplies it natively, unless `exact` is set.
    """
    from nmtviz.decoding.translator import Translator  # torch takes a second to import

    return Translator.load(model_file(model), device, exact)
