"""Experiments on an RNN's encoder and embeddings, for the tour."""

from itertools import permutations
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, padded
from nmtviz.errors import UserError
from nmtviz.model.network import Network
from nmtviz.model.protocol import Model
from nmtviz.results import Fading
from nmtviz.text.labels import Encoded, Labels
from nmtviz.text.vocabulary import Vocabulary
from nmtviz.text.words import is_word

SMALL_WORDS = 200  # this many of the commonest pieces are words such as "the"


@torch.inference_mode()
def fading(network: Model[Any], source: Encoded) -> Fading:
    """Blanks each word in turn, and measures how far that moves the readers' states."""
    if not (isinstance(network, Network) and network.config.directions == 2):
        raise UserError("Only a two-way recurrent model has readers whose memory fades.")
    words = Labels(source)
    pieces, forms = padded([source], device_of(network))
    word_of_piece = torch.repeat_interleave(torch.from_numpy(words.sizes)).to(pieces.device)
    blanked = torch.arange(-1, len(words.words), device=pieces.device)  # -1 blanks none
    kept = word_of_piece != blanked[:, None]
    x = network.embedding(pieces, forms) * kept[..., None]
    forward, backward = network.encoder(x, torch.ones_like(kept)).annotations.chunk(2, -1)

    def left(states: Tensor, places: list[int]) -> np.ndarray:
        """At each word (rows), each word's effect (columns) as a share of its first effect."""
        moved = (states[1:, places] - states[:1, places]).norm(dim=-1) / states[0, places].norm(
            dim=-1
        )
        return np.asarray((moved.T / moved.diagonal()).clamp(max=1).cpu())

    last_pieces = (np.array(words.starts) + words.sizes - 1).tolist()
    at_the_start = left(backward, words.starts)[0]
    return Fading(words.words, left(forward, last_pieces).tolist(), at_the_start.tolist())


@torch.inference_mode()
def alike_words(
    model: Model[Any], vocabulary: Vocabulary, source: Encoded
) -> list[tuple[int, int]]:
    """Pairs of places of different source words, those with the nearest embeddings first."""
    words = Labels(source)
    embedded = model.readout.embedding(torch.tensor(source.ids, device=device_of(model)))
    vectors = words.mean(embedded.cpu().numpy())
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    small = set(np.argsort(-vocabulary.counts[0])[:SMALL_WORDS].tolist())
    places = [
        j
        for j, (word, start) in enumerate(zip(words.words, words.starts, strict=True))
        if is_word(word) and source.ids[start] not in small
    ]
    likeness = np.triu(vectors @ vectors.T)
    likeness += likeness.T  # exactly symmetric, so that the earlier word of a pair comes first
    pairs = [
        (j, k)
        for j, k in permutations(places, 2)
        if words.words[j].lower() != words.words[k].lower()
    ]
    return sorted(pairs, key=lambda pair: -likeness[pair])
