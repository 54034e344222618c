"""The training loop, with its saves and its resuming."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from nmtviz import checkpoint, devices
from nmtviz.card import Card, network_departures
from nmtviz.checkpoint import Checkpoint
from nmtviz.errors import UserError
from nmtviz.model.network import Network
from nmtviz.training import batches, history
from nmtviz.training.gradients import Gradients
from nmtviz.training.mix import COOLDOWN_POOL, Mix
from nmtviz.training.optimiser import Optimiser
from nmtviz.training.team import Team
from nmtviz.vocabulary import Vocabulary

VOCABULARY_SAMPLE = 330_000  # pairs


@dataclass(frozen=True)
class Progress:
    tokens: int
    total: int
    loss: float
    tokens_per_second: float
    record: dict[str, Any] | None  # the entry that this update added to the card's history

    @property
    def seconds_left(self) -> float:
        return max(0, self.total - self.tokens) / self.tokens_per_second


def resume_file(out: Path) -> Path:
    return out.with_name(out.name + ".resume")


class Trainer:
    def __init__(
        self,
        mix: Mix,
        out: Path,
        device: torch.device,
        resume: bool = False,
        start: Checkpoint | None = None,
    ) -> None:
        """Goes on from the last save if `resume` and there is one, else from `start` or nothing."""
        self.mix, self.recipe, self.out, self.device = mix, mix.recipe, out, device
        self.team = Team(device)
        settings = asdict(self.recipe)
        identity = settings.pop("model") | settings | {"corpus": mix.fingerprint}
        if resume and resume_file(out).exists():
            self.model = checkpoint.load(resume_file(out))
            _check_same("Cannot resume", self.model.run["identity"], identity)
        else:
            self.model = self._continued(start) if start else self._untrained()
            self.model.run = {"identity": identity, "tokens": 0, "batches": 0, "position": (0, 0)}
            self._describe(self.model.card)
        self.network = self.model.network.to(device)
        self.optimiser = Optimiser(self.network, self.recipe)
        self.optimiser.restore(self.model.optimiser)
        self.gradients = Gradients(self.network, self.model.vocabulary, self.recipe)

    def _untrained(self) -> Checkpoint:
        vocabulary = Vocabulary.learn(
            self.mix.sample(VOCABULARY_SAMPLE), self.recipe.vocabulary_size
        )
        torch.manual_seed(self.recipe.seed)
        network = Network(self.recipe.model, len(vocabulary))
        # It starts out knowing how common each piece is, which it would spend its first steps on.
        network.output.bias.data = torch.from_numpy(vocabulary.counts[1] + 0.1).log().log_softmax(0)
        return Checkpoint(network, vocabulary, Card(self.recipe.languages))

    def _continued(self, start: Checkpoint) -> Checkpoint:
        config = self.recipe.model
        free = {"dropout": config.dropout, "entropy_penalty": config.entropy_penalty}
        _check_same(
            "Cannot continue that model", asdict(start.network.config) | free, asdict(config)
        )
        network = Network(config, len(start.vocabulary))
        network.load_state_dict(start.network.state_dict())
        start.card.scores = {}  # they were the earlier weights'
        return Checkpoint(network, start.vocabulary, start.card)

    def _describe(self, card: Card) -> None:
        for data, pairs in zip(self.recipe.data, self.mix.corpora, strict=True):
            name = data.task or ", ".join(Path(file).name for file in data.files)
            entry = {"name": name, "pairs": len(pairs), "credit": data.credit}
            card.data += [entry] * (entry not in card.data)
        card.departures = network_departures(self.recipe.model) + self.recipe.departures()
        card.examples = [source for source, _ in self.mix.probes + self.mix.dev[:4]]

    def train(
        self, stop: Callable[[], bool] = lambda: False, save_seconds: float = 120
    ) -> Iterator[Progress]:
        """Yields after each update. When `stop()` says so, it saves and ends."""
        recipe, run, card = self.recipe, self.model.run, self.model.card
        stream = batches.stream(self.mix, self.model.vocabulary, run["position"])
        remixes = any(data.cooldown_share for data in recipe.data)
        per_update = max(recipe.batches_per_update, self.team.size)
        recorder = history.Recorder(self.model, self.mix)
        if not card.history and self.team.leads:
            recorder.record()
        began = saved = time.monotonic()
        tokens_before = run["tokens"]
        while run["tokens"] < recipe.tokens and not self.team.any(stop()):
            cooling = run["tokens"] >= (1 - recipe.cooldown) * recipe.tokens
            if cooling and remixes and run["position"][0] < COOLDOWN_POOL:
                stream = batches.stream(self.mix, self.model.vocabulary, (COOLDOWN_POOL, 0))
            drawn = list(islice(stream, per_update))
            with devices.enough_memory("Lower batch_tokens in the recipe, or use --device cpu."):
                loss, tokens = self.update([batch for batch, _ in drawn])
            due = history.is_due(run["tokens"], run["tokens"] + tokens, recipe.tokens)
            card.tokens += tokens
            run["tokens"] += tokens
            run["batches"] += per_update
            run["position"] = drawn[-1][1]
            record = recorder.record() if due and self.team.leads else None
            if time.monotonic() - saved > save_seconds:
                self.save()
                saved = time.monotonic()
            speed = (run["tokens"] - tokens_before) / (time.monotonic() - began)
            yield Progress(run["tokens"], recipe.tokens, loss, speed, record)
        self.save()

    def update(self, drawn: list[batches.Batch]) -> tuple[float, int]:
        """One step of the optimiser. Returns the mean surprise and the number of tokens."""
        recipe, run = self.recipe, self.model.run
        tokens = sum(batch.tokens for batch in drawn)
        # The penalty comes in slowly, so that attention does not harden before it means anything.
        ramp = max(1, recipe.penalty_ramp * recipe.tokens)
        penalty = recipe.model.entropy_penalty * min(1, self.model.card.tokens / ramp)
        self.network.train()
        surprise = torch.zeros((), device=self.device)
        for number in range(self.team.rank, len(drawn), self.team.size):
            torch.manual_seed(hash((recipe.seed, run["batches"] + number)))
            surprise += self.gradients.add(drawn[number], penalty, 1 / tokens)
        self.team.add_up([surprise, *self.gradients.tensors])
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        if not math.isfinite(surprise + norm):
            raise UserError(
                f"Training stopped after {run['tokens']:,} tokens: the loss is not a number (NaN). "
                "The last good save stays. Try a lower learning rate."
            )
        self.optimiser.step((run["tokens"] + tokens / 2) / recipe.tokens)
        return float(surprise) / tokens, tokens

    def save(self) -> None:
        model = self.model
        if not self.team.leads:
            return
        if not all(parameter.sum().isfinite() for parameter in self.network.parameters()):
            raise UserError("Training stopped: weights are NaN. The last good save stays.")
        finished = model.run["tokens"] >= self.recipe.tokens
        if not finished:
            model.optimiser = self.optimiser.state()
            checkpoint.save(model, resume_file(self.out))
        weights = Checkpoint(self.network, model.vocabulary, model.card)
        checkpoint.save(weights, self.out, self.recipe.storage)
        if finished:
            resume_file(self.out).unlink(missing_ok=True)


def _check_same(refusal: str, saved: dict[str, Any], given: dict[str, Any]) -> None:
    differences = [
        f"the {name} differs"
        if name in ("corpus", "data")
        else f"{name} was {saved[name]} and is now {value}"
        for name, value in given.items()
        if saved.get(name, value) != value
    ]
    if differences:
        raise UserError(f"{refusal}: {'; '.join(differences)}.")
