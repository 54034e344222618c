"""See how attention works in a real translation model."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any

from nmtviz.errors import UserError
from nmtviz.results import Edits, Hypothesis, Translation
from nmtviz.store.files import DEFAULT_MODEL, model_file

if TYPE_CHECKING:  # public signatures quote these, so that inspect.signature can read them
    from nmtviz.decoding.translator import Translator
    from nmtviz.screens.local import Comparison

__all__ = ["Edits", "Hypothesis", "Translation", "UserError", "compare", "load", "train"]

Translation.renderer = partial(import_module, "nmtviz.figures.export")


def load(
    model: str | PathLike[str] = DEFAULT_MODEL, device: str | None = None, exact: bool = False
) -> "Translator":  # noqa: UP037
    """Loads a model by name or path, on `device` or else the best one there is.

    Every number in a result is computed in float32. Only `texts`, given many texts, rounds some
    products on a CPU, unless `exact` is set.
    """
    from nmtviz.decoding.translator import Translator  # torch takes a second to import

    return Translator.load(model_file(model), device, exact)


def compare(text: str, *models: str | PathLike[str], device: str | None = None) -> "Comparison":  # noqa: UP037
    """`text` through two or three models, or else through each generation of one."""
    from nmtviz.screens import local

    studio = local.Studio(partial(load, device=device))
    return local.comparison(studio, text, models or [DEFAULT_MODEL])


def train(
    data: str | PathLike[str] | Sequence[tuple[str, str]],
    out: str | PathLike[str] | None = None,
    preset: str | None = None,
    device: str | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> "Translator":  # noqa: UP037
    """Trains on a built-in task, a recipe, a file of pairs or a list of pairs.

    `settings` are a recipe's keys and its model's, such as `tokens` and `cell`. The model is saved
    only if there is an `out`.
    """
    from nmtviz.training import direct

    return direct.train(data, out, preset, device, overwrite, settings)
