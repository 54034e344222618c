"""Words for models: what one is, and what sets two apart."""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

from nmtviz.lesson.wording import percent
from nmtviz.model.config import PRESETS, ModelConfig, unused_settings
from nmtviz.store.card import Card
from nmtviz.store.shelf import ModelFile

MOST_IN_A_LABEL = 3
EXACT_LEAD = 20  # whole answers are counted for short tasks; for real sentences that is too strict
_SPECS = {spec.name: spec for spec in fields(ModelConfig)}


def setting(config: ModelConfig, name: str) -> str:
    """One setting's value in words, such as "LSTM" or "dropout 0.2"."""
    about, value = _SPECS[name].metadata, getattr(config, name)
    label = about["label"].lower()
    if name in ("cell", "context"):
        return str(about["options"][value])
    if about["options"]:
        return f"{label}: {about['options'][value][0].lower()}{about['options'][value][1:]}"
    if isinstance(value, bool):
        return label if value else f"no {label}"
    return f"{label} {value:g}"


def differing(configs: Sequence[ModelConfig]) -> list[str]:
    """The settings that mean something for all of them, and are not the same."""
    unused = {name for config in configs for name in unused_settings(config.context)}
    names = [name for name in _SPECS if name not in unused]
    different = [name for name in names if len({getattr(config, name) for config in configs}) > 1]
    return sorted(different, key=lambda name: name != "context")


def labels(configs: Sequence[ModelConfig]) -> list[str]:
    """For each, the little that tells it from the others."""
    names = differing(configs)
    if not names:
        return [f"Model {number + 1}" for number in range(len(configs))]
    by_generation = len({config.generation for config in configs}) == len(configs)

    def label(config: ModelConfig) -> str:
        parts = [
            config.generation.value
            if name == "context" and by_generation
            else setting(config, name)
            for name in names[:MOST_IN_A_LABEL]
        ]
        text = ", ".join(parts) + (" …" if names[MOST_IN_A_LABEL:] else "")
        return text[0].upper() + text[1:]

    return list(map(label, configs))


def architecture(config: ModelConfig, in_detail: bool) -> str:
    """Its generation, and its preset or how it departs from the default."""
    usual = PRESETS["attention"].changed(context=config.context, **config.sizes)
    names = [name for name in differing([config, usual]) if name != "dropout"] if in_detail else []
    for preset in ("paper", "tutorial"):
        if not set(differing([config, PRESETS[preset].changed(**config.sizes)])) - {"dropout"}:
            return f"{config.generation.value}, {preset} preset"
    if config.context == "initial":
        names.insert(0, "context")
    parts = [setting(config, name) for name in names[:MOST_IN_A_LABEL]]
    return ", ".join([config.generation.value, *parts])


def score(card: Card) -> str:
    bleu, exact = card.dev_scores
    if not card.history:
        return ""
    return f"{exact:.0f}% exact" if exact > bleu / 2 + EXACT_LEAD else f"BLEU {bleu:.0f}"


class Listing(NamedTuple):
    """A model's row, on the Train page, in the picker and in `nmtviz models`."""

    name: str
    languages: str
    architecture: str
    progress: str
    score: str
    date: str


def listing(model: ModelFile) -> Listing:
    card = model.card
    done = percent(min(card.progress, 0.99)) if card.progress < 1 else "100%"
    if not (card.planned or model.is_bundled):  # format 1 does not say
        done = "stopped" if model.is_resumable else "unknown"
    date = "bundled" if model.is_bundled else model.date
    built = architecture(model.config, in_detail=not model.is_bundled)
    return Listing(model.name, " → ".join(card.languages), built, done, score(card), date)
