"""The model card: where a model came from and how good it is."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta

from nmtviz.validation import check_fields

Languages = Annotated[list[str], Meta(min_length=2, max_length=2)]  # it reads, and it writes
UNNAMED = ["source", "target"]


@dataclass
class Card:
    languages: Languages = field(default_factory=UNNAMED.copy)
    data: list[dict[str, Any]] = field(default_factory=list)  # each corpus: name, pairs, credit
    tokens: int = 0  # target pieces trained on, over all runs
    departures: list[str] = field(default_factory=list)  # from the paper of its design
    scores: dict[str, dict[str, Any]] = field(default_factory=dict)  # by test file
    examples: list[str] = field(default_factory=list)  # sources that it was not trained on
    history: list[dict[str, Any]] = field(default_factory=list)  # dev scores and probes over time
    licence: str = ""  # of the weights
    planned: int = 0  # what `tokens` will be when its last run ends; 0 in format 1
    date: str = ""  # when it was last trained, such as 2027-01-31
    run: str = ""  # shared by models that the Train page trained side by side

    def __post_init__(self) -> None:
        check_fields(self)

    @property
    def progress(self) -> float:
        return min(1.0, self.tokens / self.planned) if self.planned else 1.0

    @property
    def corpora(self) -> set[str]:
        return {entry["name"] for entry in self.data}

    @property
    def dev_scores(self) -> tuple[float, float]:
        """Its last BLEU, and percentage exactly right, on pairs that it was not trained on."""
        last = self.history[-1] if self.history else {}
        return last.get("bleu", 0.0), last.get("exact", 0.0)
