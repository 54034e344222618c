"""The Transformer's layers (Vaswani et al. 2017, section 3). Each part adds to a piece's vector.

The paper normalises after each part. Here the norm comes before it, which trains more steadily.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.config import ModelConfig
from nmtviz.model.dropout import Dropout
from nmtviz.model.multihead import KeysAndValues, MultiHeadAttention

LONGEST_WAVE = 10_000


class Positions(nn.Module):
    """Attention is blind to order, so each piece's place is added to it, as waves (section 3.5)."""

    frequencies: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        frequencies = LONGEST_WAVE ** -(torch.arange(0, size, 2) / size)
        self.register_buffer("frequencies", frequencies, persistent=False)

    def forward(self, x: Tensor, first: int = 0) -> Tensor:
        # PE(pos) = sin(pos / 10000^(2i/d)) for each i, and then the cosines
        places = torch.arange(first, first + x.shape[1], device=x.device)
        angles = places[:, None] * self.frequencies
        return x + torch.cat([angles.sin(), angles.cos()], -1)


class FeedForward(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.W_1 = nn.Linear(config.embedding_size, config.feed_forward_units)
        self.W_2 = nn.Linear(config.feed_forward_units, config.embedding_size)

    def forward(self, x: Tensor) -> Tensor:
        # FFN(x) = max(0, x W_1 + b_1) W_2 + b_2   (2)
        return self.W_2(torch.relu(self.W_1(x)))


class Encoded(NamedTuple):
    x: Tensor  # (batch, source, features)
    self_weights: Tensor  # (batch, heads, source, source)


class EncoderLayer(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        size = config.embedding_size
        self.self_norm = nn.LayerNorm(size)
        self.self_attention = MultiHeadAttention(size, config.heads)
        self.feed_forward_norm = nn.LayerNorm(size)
        self.feed_forward = FeedForward(config)
        self.dropout = Dropout(config.dropout)

    def forward(self, x: Tensor, mask: Tensor) -> Encoded:
        # The source looks at itself.
        normed = self.self_norm(x)
        found, weights = self.self_attention(
            normed, self.self_attention.keys_and_values(normed), mask
        )
        x = x + self.dropout(found)
        x = x + self.dropout(self.feed_forward(self.feed_forward_norm(x)))
        return Encoded(x, weights)


class Decoded(NamedTuple):
    y: Tensor  # (translations, new pieces, features)
    written: KeysAndValues  # of every piece so far: the cache for the next step
    self_weights: Tensor  # (translations, heads, new pieces, every piece so far)
    cross_weights: Tensor  # (batch, heads, new pieces of all its translations, source)


class DecoderLayer(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        size = config.embedding_size
        self.self_norm = nn.LayerNorm(size)
        self.self_attention = MultiHeadAttention(size, config.heads)
        self.cross_norm = nn.LayerNorm(size)
        self.cross_attention = MultiHeadAttention(size, config.heads)
        self.feed_forward_norm = nn.LayerNorm(size)
        self.feed_forward = FeedForward(config)
        self.dropout = Dropout(config.dropout)

    def forward(
        self,
        y: Tensor,
        earlier: KeysAndValues | None,
        target_mask: Tensor | None,
        source: KeysAndValues,
        source_mask: Tensor,
    ) -> Decoded:
        """`y` has the new pieces of each translation, and `earlier` those of the steps before."""
        # The translation looks back at itself.
        normed = self.self_norm(y)
        written = self.self_attention.keys_and_values(normed)
        if earlier is not None:
            written = earlier.followed_by(written)
        found, self_weights = self.self_attention(normed, written, target_mask)
        y = y + self.dropout(found)

        # The translation looks at the source, which all the hypotheses of a beam share.
        by_sentence = self.cross_norm(y).view(len(source.keys), -1, y.shape[-1])
        found, cross_weights = self.cross_attention(by_sentence, source, source_mask)
        y = y + self.dropout(found.view_as(y))

        y = y + self.dropout(self.feed_forward(self.feed_forward_norm(y)))
        return Decoded(y, written, self_weights, cross_weights)
