"""The designs that How it works can draw, and a model on the shelf for each."""

from typing import Literal

from nmtviz.model.config import PRESETS, ModelConfig
from nmtviz.store.shelf import ModelFile, Shelf

Design = Literal["initial", "fixed", "attention", "transformer"]
Summary = Literal["transform", "last", "all"]
DESIGNS: dict[Design, str] = {
    "initial": "One vector, at the start",
    "fixed": "One vector, at every step",
    "attention": "Attention",
    "transformer": "Transformer",
}
SUMMARIES: dict[Summary, str] = {
    "last": "The last notes",
    "transform": "Last notes, reworked",
    "all": "All notes, reworked",
}


def design_of(config: ModelConfig) -> Design:
    return "transformer" if config.is_transformer else config.context


def configured(design: Design, summary: Summary, like: ModelConfig) -> ModelConfig:
    """A model of that design, with the sizes and the dropout of `like`."""
    if design == "transformer":
        return PRESETS["transformer"].at_size_of(like).changed(dropout=like.dropout)
    return like.changed(context=design, summary="transform" if design == "attention" else summary)


def model_of(design: Design, summary: Summary, shelf: Shelf, chosen: ModelFile) -> ModelFile | None:
    """The chosen model if it fits, else the finished model that is most like it."""
    finished = [model for model in shelf.models.values() if model.card.progress == 1]
    for model in [chosen, *shelf.line_up(chosen), *shelf.of_its_task(chosen), *finished]:
        config = model.config
        if design_of(config) == design and (config.attends or config.summary == summary):
            return model
    return None
