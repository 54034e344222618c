"""Where each of a Transformer's heads looks while it writes one translation."""

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, encode, padded
from nmtviz.decoding.edits import Constraints
from nmtviz.model.building import AnyNetwork
from nmtviz.model.transformer import Transformer
from nmtviz.results import Heads, Hypothesis, Matrix
from nmtviz.text.labels import Encoded, Labels


@torch.inference_mode()
def heads(
    model: AnyNetwork, source: Encoded, guess: Hypothesis, by_piece: bool, rules: Constraints
) -> Heads:
    """As in the alignment, a word's row is the mean of its pieces' and its column their sum."""
    assert isinstance(model, Transformer)
    device, steps = device_of(model), range(len(guess.pieces))
    everything = torch.ones(len(source.ids), dtype=torch.bool, device=device)
    allowed = [everything if mask is None else mask for mask in map(rules.allowed, steps)]
    read = model.read(*padded([source], device))
    target = torch.tensor([guess.pieces], device=device)
    written = model.write(encode(model, [source]), target, torch.stack(allowed))

    words = Labels(source, by_piece).starts
    # Step 0 takes in the start mark, and each later step the piece written before it.
    earlier = [0, *(start + 1 for start in guess.starts[:-1])]
    return Heads(
        source=[_by_word(layer.self_weights, words, words) for layer in read],
        target=[_by_word(layer.self_weights, guess.starts, earlier) for layer in written],
        cross=[_by_word(layer.cross_weights, guess.starts, words) for layer in written],
    )


def _by_word(weights: Tensor, rows: list[int], columns: list[int]) -> list[Matrix]:
    """A matrix for each of one layer's heads. `rows` and `columns` have each word's first piece."""
    totals = np.add.reduceat(weights[0].cpu().numpy().astype(float), rows, 1)
    totals = np.add.reduceat(totals, columns, 2)
    matrices: list[Matrix] = (totals / totals.sum(2, keepdims=True)).tolist()
    return matrices
