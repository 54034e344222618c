"""A look inside a network. Only this and `heads` know more of a model than the protocol."""

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, encode, padded
from nmtviz.model.encoder import mean
from nmtviz.model.network import Network
from nmtviz.model.transformer import Transformer
from nmtviz.results import Internals, Layers, Translation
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
def layers(model: Transformer, source: Encoded, translation: Translation) -> Layers:
    """The same for a Transformer."""
    best, columns = translation.hypotheses[0], Labels(source, by_piece=True)
    device = device_of(model)
    read = model.read(*padded([source], device))
    written = model.write(encode(model, [source]), torch.tensor([best.pieces], device=device))
    return Layers(
        translation,
        encoder=[columns.mean(layer.x[0].cpu().numpy()).tolist() for layer in read],
        decoder=[layer.y[0].cpu().numpy()[best.starts].tolist() for layer in written],
    )


@torch.inference_mode()
def summary(network: Network, source: Encoded) -> list[float]:
    """All that a model without attention knows of `source`: c, and any shortcut's mean."""
    read = encode(network, [source]).source
    numbers: list[float] = read.summary[0, 0].tolist()
    if network.config.has_shortcut:
        numbers += mean(read.embedded, read.mask)[0, 0].tolist()
    return numbers
