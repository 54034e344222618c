"""Every architectural choice, in one frozen dataclass. No torch here."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from nmtviz.errors import UserError
from nmtviz.kinds import is_a


def _choice(label: str, explanation: str, **options: str) -> Any:
    metadata = {"label": label, "help": explanation, "options": options}
    return field(default=next(iter(options)), metadata=metadata)


def _setting(default: float, label: str, explanation: str, low: float = 0, high: float = 1) -> Any:
    return field(
        default=default, metadata={"label": label, "help": explanation, "range": (low, high)}
    )


@dataclass(frozen=True)
class ModelConfig:
    """The defaults are the bundled attention model. The CLI and the Train page read the labels."""

    cell: str = _choice(
        "Cell",
        "The unit that carries memory from word to word.",
        gru="GRU",
        lstm="LSTM",
        rnn="Plain RNN",
    )
    encoder: str = _choice(
        "Encoder",
        "Read the source in both directions, or left to right only.",
        bidirectional="Two-way",
        forward="One-way",
    )
    context: str = _choice(
        "Context",
        "Look back at every step, get one fixed vector at every step, or get it once.",
        attention="Attention",
        fixed="Fixed vector at every step",
        initial="Fixed vector as first state",
    )
    summary: str = _choice(
        "Fixed vector",
        "How the whole source is squeezed into one vector.",
        transform="Transform of the last state",
        last="The last state itself",
        all="Transform of all states",
    )
    score: str = _choice(
        "Score",
        "How attention rates a source word: a small network, or one product.",
        additive="Additive (Bahdanau)",
        bilinear="Bilinear (Luong)",
    )
    query: str = _choice(
        "Query",
        "Choose where to look after taking in the last word written, or before.",
        new="The new state",
        previous="The previous state",
    )
    feed: str = _choice(
        "Context feeds",
        "Whether the context enters the decoder's memory or only picks the next word.",
        recurrence="Recurrence and output",
        output="Output only",
    )
    norm: bool = _setting(True, "Norm", "Normalise attention's keys and query.")
    shortcut: bool = _setting(
        True, "Embedding shortcut", "Pass the source words it looks at straight to the output."
    )
    dropout: float = _setting(
        0.1, "Dropout", "The share of units switched off at random in training.", high=0.9
    )
    entropy_penalty: float = _setting(
        0.1, "Entropy penalty", "A cost in training for spreading attention thin."
    )
    glance_loss: float = _setting(
        0.3, "Glance loss", "In training, also guess each word from the words looked at alone."
    )
    embedding_size: int = _setting(256, "Embedding size", "Numbers for each piece.", 2, 2048)
    encoder_size: int = _setting(256, "Encoder size", "Numbers in each reader's state.", 2, 2048)
    decoder_size: int = _setting(384, "Decoder size", "Numbers in the writer's state.", 2, 4096)
    attention_size: int = _setting(128, "Attention size", "Units in the additive score.", 2, 2048)

    def __post_init__(self) -> None:
        for spec in fields(self):
            value = getattr(self, spec.name)
            if options := spec.metadata.get("options"):
                if not isinstance(value, str) or value not in options:
                    raise UserError(f"{spec.name} is one of {', '.join(options)}, not {value!r}.")
                continue
            low, high = spec.metadata["range"]
            if not is_a(value, spec.type) or not low <= value <= high:
                wanted = "true or false" if spec.type is bool else f"a number from {low} to {high}"
                raise UserError(f"{spec.name} is {wanted}, not {value!r}.")
        for name in unused_settings(self.context):
            if (value := getattr(self, name)) and value != getattr(ModelConfig, name):
                raise UserError(f"{name} = {value} means nothing with context = {self.context}.")

    @property
    def attends(self) -> bool:
        return self.context == "attention"

    @property
    def directions(self) -> int:
        return 2 if self.encoder == "bidirectional" else 1

    @property
    def annotation_size(self) -> int:
        return self.directions * self.encoder_size

    @property
    def sizes(self) -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if name.endswith("_size")}

    def changed(self, **changes: Any) -> "ModelConfig":
        """A copy with `changes`, where settings that lose their meaning go back to the default."""
        if unknown := changes.keys() - {spec.name for spec in fields(self)}:
            raise UserError(f"The model has no setting called {min(unknown)!r}.")
        unused = unused_settings(changes.get("context", self.context))
        return replace(self, **{name: getattr(ModelConfig, name) for name in unused} | changes)


def unused_settings(context: str) -> tuple[str, ...]:
    """The settings that have no effect under this kind of context."""
    of_attention = ("score", "query", "norm", "entropy_penalty", "glance_loss")
    if context == "attention":
        return ()
    return of_attention if context == "fixed" else (*of_attention, "feed", "shortcut")


_PLAIN = ModelConfig(norm=False, shortcut=False, dropout=0.0, entropy_penalty=0.0, glance_loss=0.0)
PRESETS = {
    "attention": ModelConfig(),
    "baseline": ModelConfig(context="fixed"),
    "paper": _PLAIN.changed(query="previous"),
    "tutorial": _PLAIN.changed(cell="rnn", encoder="forward", score="bilinear", feed="output"),
}
