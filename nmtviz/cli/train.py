"""`nmtviz train`."""

import inspect
import sys
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from nmtviz.cli.options import Columns, Device, column_numbers
from nmtviz.errors import UserError
from nmtviz.model.config import PRESETS, ModelConfig
from nmtviz.store.files import model_file, user_models_folder
from nmtviz.training import recipe as recipes

if TYPE_CHECKING:
    from collections.abc import Callable

    from nmtviz.training.trainer import Trainer


def train(
    out: Annotated[Path, Option(help="The model file to write.")],
    files: Annotated[
        list[Path] | None,
        Argument(help="A recipe (.toml), a file of pairs, or two line-aligned files."),
    ] = None,
    task: Annotated[str, Option(help="dates, reverse, questions or summary.")] = "",
    data: Annotated[
        Path | None, Option(help="The folder of a recipe's corpora. Default: the recipe's.")
    ] = None,
    columns: Columns = "",
    languages: Annotated[str, Option(help="Names to show, such as English,German.")] = "",
    tokens: Annotated[int | None, Option(min=1, help="Target pieces to train on.")] = None,
    seed: Annotated[int | None, Option(min=0, help="Decides every random choice.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last save.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing --out.")] = False,
    start: Annotated[str | None, Option("--from", help="A model to train further.")] = None,
    device: Device = None,
    preset: Annotated[str | None, Option(help=f"Architecture: {', '.join(PRESETS)}.")] = None,
    **architecture: Any,
) -> None:
    """Train a model from a recipe, a built-in task or your own corpus."""
    files = files or []
    from_recipe = len(files) == 1 and files[0].suffix == ".toml"
    if bool(task) == bool(files) or len(files) > 2:
        raise UserError("Give one of: a recipe, --task, a file of pairs, two line-aligned files.")
    if from_recipe:
        recipe, folder = recipes.read_recipe(files[0]), data or files[0].parent
    else:
        recipe = (
            recipes.for_task(task) if task else recipes.for_files(files, column_numbers(columns))
        )
        folder = data or Path()

    from nmtviz.runtime import devices
    from nmtviz.store import checkpoint
    from nmtviz.training import session

    earlier = checkpoint.load(model_file(start)) if start else None
    config = earlier.network.config if earlier and not from_recipe else recipe.model
    if preset:
        config = recipes.preset(preset).changed(**config.sizes)
    config = config.changed(**{k: v for k, v in architecture.items() if v is not None})
    given = {
        "tokens": tokens,
        "seed": seed,
        "languages": languages.split(",") if languages else None,
    }
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    recipe = replace(recipe, model=config, **changes)
    chosen = devices.pick(device)
    with session.opened(recipe, folder, out, chosen, resume, overwrite, earlier) as (trainer, stop):
        _watch(trainer, stop, devices.label(chosen))
    if stop():
        print(f"Stopped and saved {out}. Add --resume to go on.", file=sys.stderr)
        raise Exit(130)


def _watch(trainer: "Trainer", stop: "Callable[[], bool]", device: str) -> None:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, quiet=not trainer.team.leads, markup=False, soft_wrap=True)
    size = sum(parameter.numel() for parameter in trainer.network.parameters())
    pairs = sum(map(len, trainer.mix.corpora.pairs))
    console.print(f"Training {size:,} parameters on {pairs:,} pairs, on the {device}.")
    for line in trainer.mix.corpora.skipped:
        console.print(line)
    with Progress(console=console, disable=not console.is_terminal) as bar:
        row = bar.add_task("Training", total=trainer.recipe.tokens)
        for progress in trainer.train(stop):
            speed = f"{progress.tokens_per_second:,.0f} tokens/s"
            bar.update(row, completed=progress.tokens, description=f"{progress.loss:.2f}, {speed}")
            if progress.record:
                scores = "dev loss {loss:.3f}, BLEU {bleu:.1f}, exact {exact:.1f}%"
                console.print(
                    f"{progress.tokens:,} tokens, {speed}: {scores.format(**progress.record)}"
                )
    if not stop():
        console.print(f"Saved {trainer.out}. The app lists the models in {user_models_folder()}.")


def _architecture_options() -> list[inspect.Parameter]:
    """An option for each field of ModelConfig, so that the two cannot drift apart."""
    parameters = []
    for spec in fields(ModelConfig):
        choices = " | ".join(spec.metadata["options"])
        option = Option(help=spec.metadata["help"], metavar=choices or None)
        kind = type(spec.default)  # ModelConfig checks the rest
        parameters.append(
            inspect.Parameter(
                spec.name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[kind | None, option],
            )
        )
    return parameters


_named = list(inspect.signature(train).parameters.values())[:-1]
train.__signature__ = inspect.Signature(_named + _architecture_options())  # type: ignore[attr-defined]
