"""A look inside the RNN. This is the only decoding code that knows more than the protocol."""

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, encode
from nmtviz.model.encoder import mean
from nmtviz.model.network import Network
from nmtviz.results import Internals, Translation
from nmtviz.text.labels import Encoded, Labels


@torch.inference_mode()
def internals(network: Network, source: Encoded, translation: Translation) -> Internals:
    """What `network` computes on its way to the best hypothesis of a translation by piece."""
    best, columns = translation.hypotheses[0], Labels(source, by_piece=True)
    start = encode(network, [source])
    target = torch.tensor([best.pieces], device=device_of(network))
    states, attended = network.unroll(start, network.previous_pieces(target))

    def rows(steps: Tensor) -> np.ndarray:
        return steps[0].cpu().numpy()[best.starts]

    contexts, scores = start.context.expand(-1, len(best.pieces), -1), None
    if attended:
        contexts = attended.context
        # The bytes of one character share a label, whose score gives their summed weight.
        scores = np.logaddexp.reduceat(rows(attended.scores), columns.starts, 1).tolist()
    annotations = columns.mean(start.source.annotations[0].cpu().numpy())
    forward, *backward = np.split(annotations, network.config.directions, 1)
    return Internals(
        translation,
        forward=forward.tolist(),
        backward=backward[0].tolist() if backward else None,
        summary=summary(network, source),
        states=rows(states).tolist(),
        contexts=rows(contexts).tolist(),
        scores=scores,
    )


@torch.inference_mode()
def summary(network: Network, source: Encoded) -> list[float]:
    """All that a model without attention knows of `source`: c, and any shortcut's mean."""
    read = encode(network, [source]).source
    numbers: list[float] = read.summary[0, 0].tolist()
    if network.config.has_shortcut:
        numbers += mean(read.embedded, read.mask)[0, 0].tolist()
    return numbers
