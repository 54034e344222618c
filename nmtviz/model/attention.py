"""Attention (section 3.1): how much each source piece matters for the next word."""

from math import inf
from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.config import ModelConfig

NORMED_SCALE = 4.0  # the norm bounds the additive score, and this gives it room to be decisive


class Attended(NamedTuple):
    context: Tensor  # c_i   (batch, n, annotation)
    weights: Tensor  # α_ij  (batch, n, source)
    scores: Tensor  # e_ij  (batch, n, source)


class Attention(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.score = AdditiveScore(config) if config.score == "additive" else BilinearScore(config)

    def forward(self, query: Tensor, keys: Tensor, annotations: Tensor, mask: Tensor) -> Attended:
        # e_ij = a(s, h_j)
        scores = self.score(query, keys)
        # α_ij = exp(e_ij) / Σ_k exp(e_ik)   (6)
        weights = torch.where(mask, scores, -inf).softmax(-1)
        # c_i = Σ_j α_ij h_j   (5)
        return Attended(weights @ annotations, weights, scores)


class AdditiveScore(nn.Module):
    """The paper's alignment model a (appendix A.1.2). The norms and the scale are our additions."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        size = config.attention_size
        self.W = nn.Linear(config.decoder_size, size, bias=False)
        self.U = nn.Linear(config.annotation_size, size)
        self.v = nn.Linear(size, 1, bias=False)
        nn.init.normal_(self.v.weight, std=size**-0.5 / NORMED_SCALE)
        self.tanh = nn.Tanh()
        self.query_norm, self.key_norm = _norm(config, size), _norm(config, size)
        self.scale = NORMED_SCALE if config.norm else 1.0

    def keys(self, annotations: Tensor) -> Tensor:
        # U h_j, which is the same at every step
        return self.key_norm(self.U(annotations))

    def forward(self, query: Tensor, keys: Tensor) -> Tensor:
        # e_ij = vᵀ tanh(W s + U h_j), for every hypothesis with every source piece
        Ws = self.query_norm(self.W(query))
        return self.scale * self.v(self.tanh(Ws[:, :, None] + keys[:, None])).squeeze(-1)


class BilinearScore(nn.Module):
    """The "general" score of Luong, Pham and Manning (2015)."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        size = config.decoder_size
        self.W = nn.Linear(config.annotation_size, size, bias=False)
        self.query_norm, self.key_norm = _norm(config, size), _norm(config, size)
        self.scale = size**-0.5 if config.norm else 1.0

    def keys(self, annotations: Tensor) -> Tensor:
        # W h_j, which is the same at every step
        return self.key_norm(self.W(annotations))

    def forward(self, query: Tensor, keys: Tensor) -> Tensor:
        # e_ij = sᵀ W h_j
        return self.scale * (self.query_norm(query) @ keys.mT)


def _norm(config: ModelConfig, size: int) -> nn.Module:
    return nn.LayerNorm(size) if config.norm else nn.Identity()
