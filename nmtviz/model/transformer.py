"""The Transformer of Vaswani et al. (2017). `protocol.Model` says what each method is for."""

from collections.abc import Iterable
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmtviz.model.config import ModelConfig
from nmtviz.model.dropout import Dropout
from nmtviz.model.embedding import Embedding
from nmtviz.model.layers import Decoded, DecoderLayer, Encoded, EncoderLayer, Positions
from nmtviz.model.multihead import KeysAndValues
from nmtviz.model.protocol import Prediction
from nmtviz.model.readout import FORM_SIZE, Readout
from nmtviz.text.pieces import PAD, START


class Cache(NamedTuple):
    """A Transformer has no running memory. It keeps keys and values, for each decoder layer."""

    source: list[KeysAndValues]  # a row for each sentence
    mask: Tensor  # False at padding   (batch, 1, 1, source)
    written: list[KeysAndValues] | None = None  # a row for each hypothesis


class Transformer(nn.Module):
    def __init__(self, config: ModelConfig, pieces: int) -> None:
        super().__init__()
        self.config = config
        size = config.embedding_size
        self.embedding = Embedding(pieces, size)
        self.positions = Positions(size)
        self.dropout = Dropout(config.dropout)
        self.encoder = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))
        self.encoder_norm = nn.LayerNorm(size)
        self.decoder = nn.ModuleList(DecoderLayer(config) for _ in range(config.decoder_layers))
        self.decoder_norm = nn.LayerNorm(size)
        self.output = nn.Linear(size, size + FORM_SIZE)  # features for the piece, and for its form
        self.readout = Readout(self.embedding)

    def forward(self, pieces: Tensor, forms: Tensor, target: Tensor) -> Tensor:
        """The log-probability of every piece, at each step of the translations `target`."""
        return self.readout(self.teacher_force(self.encode(pieces, forms), target).piece)

    def encode(self, pieces: Tensor, forms: Tensor) -> Cache:
        z = self.encoder_norm(self.read(pieces, forms)[-1].x)
        layers = cast(Iterable[DecoderLayer], self.decoder)
        source = [layer.cross_attention.keys_and_values(z) for layer in layers]
        return Cache(source, _unpadded(pieces))

    def step(
        self, state: Cache, previous: Tensor, allowed: Tensor | None = None
    ) -> tuple[Cache, Prediction]:
        # Each hypothesis has one new piece, which may see all the earlier ones.
        layers = self._decode(state, previous.reshape(-1, 1), None, allowed)
        written = [layer.written for layer in layers]
        return Cache(state.source, state.mask, written), self._predict(layers)

    def reorder(self, state: Cache, parents: Tensor, sentences: Tensor | None = None) -> Cache:
        source, mask, written = state
        if sentences is not None:
            source, mask = [layer.of(sentences) for layer in source], mask[sentences]
        return Cache(source, mask, written and [layer.of(parents.flatten()) for layer in written])

    def teacher_force(
        self, state: Cache, target: Tensor, allowed: Tensor | None = None
    ) -> Prediction:
        return self._predict(self.write(state, target, allowed))

    def read(self, pieces: Tensor, forms: Tensor) -> list[Encoded]:
        """What each encoder layer makes of the sources."""
        x, mask = self.dropout(self.positions(self.embedding(pieces, forms))), _unpadded(pieces)
        layers = []
        for layer in self.encoder:
            layers.append(layer(x, mask))
            x = layers[-1].x
        return layers

    def write(self, state: Cache, target: Tensor, allowed: Tensor | None = None) -> list[Decoded]:
        """What each decoder layer makes of known translations, every step at once.

        `allowed` is (source), or (target, source) where it differs from step to step.
        """
        steps = target.shape[1]
        not_later = torch.ones(steps, steps, dtype=torch.bool, device=target.device).tril()
        previous = functional.pad(target[:, :-1], (1, 0), value=START)
        return self._decode(state, previous, not_later, allowed)

    def _decode(
        self, state: Cache, previous: Tensor, target_mask: Tensor | None, allowed: Tensor | None
    ) -> list[Decoded]:
        steps_so_far = state.written[0].keys.shape[2] if state.written else 0
        y = self.dropout(self.positions(self.embedding(previous), steps_so_far))
        source_mask = state.mask if allowed is None else state.mask & allowed
        layers = []
        for number, layer in enumerate(self.decoder):
            earlier = state.written[number] if state.written else None
            layers.append(layer(y, earlier, target_mask, state.source[number], source_mask))
            y = layers[-1].y
        return layers

    def _predict(self, layers: list[Decoded]) -> Prediction:
        # The links and the matrix are the mean of one layer's heads.
        weights = layers[self.config.links_layer - 1].cross_weights.float().mean(1)
        features = self.output(self.decoder_norm(layers[-1].y)).view(*weights.shape[:2], -1)
        piece, form = features.split_with_sizes([self.config.embedding_size, FORM_SIZE], -1)
        return Prediction(piece, form, weights)


def _unpadded(pieces: Tensor) -> Tensor:
    return (pieces != PAD)[:, None, None]
