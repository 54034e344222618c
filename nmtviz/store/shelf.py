"""The models that have names, and which of them belong together. No torch here."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nmtviz.errors import UserError
from nmtviz.model.config import ModelConfig
from nmtviz.store import files
from nmtviz.store.card import UNNAMED, Card
from nmtviz.store.container import read_card


@dataclass(frozen=True)
class ModelFile:
    """A model file as it is now: saving over it makes another ModelFile."""

    name: str
    path: Path
    saved: int

    @property
    def card(self) -> Card:
        return _header(self)[0]

    @property
    def config(self) -> ModelConfig:
        return _header(self)[1]


@lru_cache(maxsize=256)
def _header(model: ModelFile) -> tuple[Card, ModelConfig]:
    return read_card(model.path)


class Shelf:
    """The models that can be used, the default first, and why any others cannot."""

    def __init__(self, with_users: bool) -> None:
        self.models: dict[str, ModelFile] = {}
        self.problems: list[str] = []
        paths = files.known_models(with_users)
        for name in sorted(paths, key=lambda name: name != files.DEFAULT_MODEL):
            with suppress(OSError):  # it was removed just now
                self._add(ModelFile(name, paths[name], paths[name].stat().st_mtime_ns))

    def _add(self, model: ModelFile) -> None:
        try:
            _header(model)
        except UserError as error:
            self.problems.append(str(error).replace(str(model.path), model.path.name))
        else:
            self.models[model.name] = model

    def chosen(self, name: str) -> ModelFile:
        """The model of that name, else the first."""
        if not self.models:
            why = " ".join(self.problems) or "There is no model file in checkpoints/."
            raise UserError(f"No model could be loaded. {why}")
        return self.models.get(name) or next(iter(self.models.values()))

    def counterpart(self, model: ModelFile) -> ModelFile | None:
        """A model of another generation that was trained on the same data, best in the same run."""
        others = [
            other
            for other in self.models.values()
            if other.config.generation != model.config.generation
            and other.card.languages == model.card.languages
            and _corpora(other) == _corpora(model)
        ]
        return max(others, key=lambda other: _run(other) == _run(model), default=None)

    def reverse(self, card: Card) -> ModelFile | None:
        """A model that translates back what the model of this card writes."""
        if card.languages == UNNAMED:
            return None
        languages = card.languages[::-1]
        others = [other for other in self.models.values() if other.card.languages == languages]
        return max(others, key=lambda other: other.config.attends, default=None)


def _corpora(model: ModelFile) -> set[str]:
    return {entry["name"] for entry in model.card.data}


def _run(model: ModelFile) -> str:
    return model.name.rpartition("-")[0]
