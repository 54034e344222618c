"""The model card: where a model came from and how good it is."""

from dataclasses import dataclass, field, fields
from typing import Any

from nmtviz.kinds import is_a
from nmtviz.model.config import ModelConfig


@dataclass
class Card:
    languages: list[str] = field(default_factory=lambda: ["source", "target"])
    data: list[dict[str, Any]] = field(default_factory=list)  # each corpus: name, pairs, credit
    tokens: int = 0  # target pieces trained on, over all runs
    departures: list[str] = field(default_factory=list)  # from Bahdanau et al. (2015)
    scores: dict[str, dict[str, Any]] = field(default_factory=dict)  # by test file
    examples: list[str] = field(default_factory=list)  # sources that it was not trained on
    history: list[dict[str, Any]] = field(default_factory=list)  # dev scores and probes over time

    def __post_init__(self) -> None:
        for spec in fields(self):
            if not is_a(getattr(self, spec.name), spec.type) or len(self.languages) != 2:
                raise ValueError(f"the card's {spec.name} is of the wrong kind")


def network_departures(config: ModelConfig) -> list[str]:
    """How a network differs from the paper's, in plain words."""
    attends, sees_context = config.attends, config.context != "initial"
    differences = {
        "It reads and writes lower-case word pieces from one shared vocabulary, not whole words. "
        "Capitals and spacing are predicted beside each piece.": True,
        "One table of embeddings serves the source, the target and the output layer; "
        "as inputs, they are normalised.": True,
        f"Its decoder state has {config.decoder_size} numbers and each reader's has "
        f"{config.encoder_size}; the paper's have 1,000.": True,
        f"Its cell is {'an LSTM' if config.cell == 'lstm' else 'a plain RNN'}, not a GRU.": (
            config.cell != "gru"
        ),
        "Its GRU applies the reset gate after the recurrent product.": config.cell == "gru",
        "Its encoder reads left to right only.": config.directions == 1,
        "It has no attention, like the paper's own baseline.": not attends,
        "The source reaches the decoder only through its first state.": not sees_context,
        "Its decoder starts from a vector made from every reader, not the backward one alone.": (
            config.directions == 2
        ),
        "Attention's score is bilinear, not additive.": attends and config.score == "bilinear",
        "It chooses where to look after taking in the last word written, not before.": (
            attends and config.query == "new"
        ),
        "The context only picks the next word, and does not enter the decoder's state.": (
            sees_context and config.feed == "output"
        ),
        "Attention's keys and query are normalised.": attends and config.norm,
        "The source's embeddings, blended like the context, go straight to the output.": (
            sees_context and config.shortcut
        ),
        "Training penalises attention that is spread thin.": attends and config.entropy_penalty > 0,
        "Training also has it guess each word from the source words it looks at, alone.": (
            attends and config.glance_loss > 0
        ),
        "Training uses dropout.": config.dropout > 0,
    }
    return [text for text, differs in differences.items() if differs]
