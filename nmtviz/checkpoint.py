"""A model as one safetensors file: weights, vocabulary, config, card and a format version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.torch
import torch
from torch import Tensor

from nmtviz.card import Card
from nmtviz.errors import UserError
from nmtviz.files import replacing
from nmtviz.model.config import ModelConfig
from nmtviz.model.network import Network
from nmtviz.vocabulary import Vocabulary

FORMAT = 1
MAX_HEADER_BYTES = 8 << 20
_KEY = "nmtviz"


@dataclass
class Checkpoint:
    network: Network
    vocabulary: Vocabulary
    card: Card
    run: dict[str, Any] = field(default_factory=dict)  # only in resume state: where training is,
    optimiser: dict[str, Tensor] = field(default_factory=dict)  # and the optimiser's memory


def save(checkpoint: Checkpoint, path: Path, storage: str = "float32") -> None:
    vocabulary = checkpoint.vocabulary
    tensors = {
        "vocabulary/proto": torch.from_numpy(np.frombuffer(vocabulary.proto, np.uint8).copy()),
        "vocabulary/counts": torch.from_numpy(vocabulary.counts),
    }
    for name, weight in checkpoint.network.state_dict().items():
        if storage == "int8" and weight.dim() == 2:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            tensors[f"scales/{name}"], weight = scale, (weight / scale).round().to(torch.int8)
        tensors[f"weights/{name}"] = weight
    tensors |= {f"optimiser/{name}": value for name, value in checkpoint.optimiser.items()}
    header = {
        "format": FORMAT,
        "config": asdict(checkpoint.network.config),
        "card": asdict(checkpoint.card),
        "run": checkpoint.run,
    }
    _write(path, tensors, header)


def load(path: Path) -> Checkpoint:
    with _opened(path) as (file, header):
        groups: dict[str, dict[str, Tensor]] = {"scales": {}, "optimiser": {}}
        for label in file.keys():  # noqa: SIM118 (not a dict)
            group, name = label.split("/", 1)
            groups.setdefault(group, {})[name] = file.get_tensor(label).clone()
        stored = groups["vocabulary"]
        vocabulary = Vocabulary(stored["proto"].numpy().tobytes(), stored["counts"].numpy())
        weights = {
            name: weight.float() * groups["scales"].get(name, 1)
            for name, weight in groups["weights"].items()
        }
        if not all(weight.sum().isfinite() for weight in weights.values()):
            raise ValueError("some weights are not numbers")
        config = ModelConfig(**header["config"])
        widths = ("embeddings", "encoder.readers.0.U.weight", "decoder.U.weight")
        if [weights[name].shape[-1] for name in widths] != list(config.sizes.values())[:3]:
            raise ValueError("its sizes do not match its weights")  # before they are allocated
        with torch.random.fork_rng(devices=[]):
            network = Network(config, len(vocabulary))
        network.load_state_dict(weights, assign=True)
        card = Card(**header["card"])
        return Checkpoint(network.eval(), vocabulary, card, header["run"], groups["optimiser"])


def read_card(path: Path) -> tuple[Card, ModelConfig]:
    """Reads the header alone."""
    with _opened(path) as (_, header):
        return Card(**header["card"]), ModelConfig(**header["config"])


def write_card(path: Path, card: Card) -> None:
    """Replaces the card and leaves every tensor as it is."""
    with _opened(path) as (_, header):
        tensors = safetensors.torch.load(path.read_bytes())
    _write(path, tensors, header | {"card": asdict(card)})


def _write(path: Path, tensors: dict[str, Tensor], header: dict[str, Any]) -> None:
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    metadata = {_KEY: json.dumps(header, ensure_ascii=False, separators=(",", ":"))}
    with replacing(path) as file:
        file.write(safetensors.torch.save(tensors, metadata))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    try:
        with path.open("rb") as raw:
            start = raw.read(9)
        if start[8:] != b"{":
            raise _Unusable("it is not a safetensors file")
        if int.from_bytes(start[:8], "little") > MAX_HEADER_BYTES:
            raise _Unusable(f"its header is over the limit of {MAX_HEADER_BYTES >> 20} MiB")
        with safetensors.safe_open(path, "pt") as file:
            if _KEY not in (file.metadata() or {}):
                raise _Unusable("it is not an nmtviz model")
            header = json.loads(file.metadata()[_KEY])
            if header["format"] > FORMAT:
                raise _Unusable(f"its format {header['format']} needs a newer nmtviz")
            yield file, header
            return
    except (_Unusable, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
    except safetensors.SafetensorError:
        cause = "it is truncated or damaged"
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        cause = f"it is damaged ({str(error).splitlines()[0].rstrip('.:')})"
    raise UserError(f"Cannot load {path}: {cause}.")


class _Unusable(Exception):
    """Its message is the cause."""
