"""A look inside a network, which takes more than the protocol."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, encode, padded
from nmtviz.decoding.neighbours import Neighbours, spaces
from nmtviz.model.building import AnyNetwork
from nmtviz.model.encoder import mean
from nmtviz.model.network import Network
from nmtviz.model.transformer import Transformer
from nmtviz.results import Internals, Translation, Vector
from nmtviz.text.labels import Encoded, Labels


@torch.inference_mode()
def internals(
    network: AnyNetwork, neighbours: Neighbours, source: Encoded, translation: Translation
) -> Internals:
    """What `network` computes on its way to the best hypothesis of a translation by piece."""
    best, columns = translation.hypotheses[0], Labels(source, by_piece=True)
    sentence = padded([source], device_of(network))
    target = torch.tensor([best.pieces], device=device_of(network))
    read = {kind: own[0].cpu().numpy() for kind, own in spaces(network, *sentence).items()}

    def of_pieces(kind: str, own: Sequence[str] = ()) -> list[Vector]:
        return neighbours.explained(kind, columns.mean(read[kind]), source.ids, own)

    def of_steps(steps: Tensor) -> np.ndarray:
        return steps[0].cpu().numpy()[best.starts]

    readers = [of_pieces(kind) for kind in read if kind.startswith("reader")]
    inside = Internals(translation, of_pieces("embedding", columns.words), readers)
    if isinstance(network, Transformer):
        written = network.write(encode(network, [source]), target)
        looks = (layer.self_weights[0].mean(0).cpu().numpy() for layer in network.read(*sentence))
        mixing = [columns.total(columns.mean(weights), axis=1).tolist() for weights in looks]
        return replace(inside, states=of_steps(written[-1].y).tolist(), mixing=mixing)

    states, attended = network.unroll(encode(network, [source]), network.previous_pieces(target))
    inside = replace(inside, states=of_steps(states).tolist())
    if attended is None:
        return replace(
            inside, contexts=neighbours.explained("summary", read["summary"], source.ids)
        )
    # The bytes of one character share a label, whose score gives their summed weight.
    scores = np.logaddexp.reduceat(of_steps(attended.scores), columns.starts, 1).tolist()
    contexts = neighbours.explained("annotation", of_steps(attended.context), source.ids)
    return replace(inside, contexts=contexts, scores=scores)


@torch.inference_mode()
def summary(network: AnyNetwork, source: Encoded) -> list[float]:
    """All that a model without attention knows of `source`: c, and any shortcut's mean."""
    assert isinstance(network, Network)
    read = encode(network, [source]).source
    numbers: list[float] = read.summary[0, 0].tolist()
    if network.config.has_shortcut:
        numbers += mean(read.embedded, read.mask)[0, 0].tolist()
    return numbers
