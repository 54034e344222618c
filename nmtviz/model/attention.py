"""The alignment model (section 3.1): how much each source piece matters for the next word."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from nmtviz.model.config import ModelConfig
from nmtviz.model.encoder import Source
from nmtviz.model.speed import Linear, fusable, times

Scorer = Callable[[Tensor], Tensor]  # queries (batch, n, decoder) -> scores (batch, n, source)
NORMED_SCALE = 4.0  # the norm bounds the scores, and this gives them room to be decisive


class Additive(nn.Module):
    """e_ij = vᵀ tanh(W q_i + U h_j)   (appendix A.1.2)"""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        size = config.attention_size
        self.W = Linear(config.decoder_size, size, bias=False)
        self.U = Linear(config.annotation_size, size)
        self.v = nn.Parameter(torch.randn(size) / size**0.5 / NORMED_SCALE)
        self.query_norm, self.key_norm = _norm(config, size), _norm(config, size)
        self.scale = NORMED_SCALE if config.norm else 1.0

    def forward(self, source: Source) -> Scorer:
        # tanh x = 2 σ(2x) - 1, and σ is three times as quick.
        keys = 2 * self.key_norm(self.U(source.annotations))[:, None]  # the same at every step
        W, v = self.W.in_loop(), (2 * self.scale * self.v).to(keys.dtype)
        shift = v.sum(dtype=torch.float32) / 2
        return lambda query: _additive(self.query_norm(W(query)), keys, v) - shift


@fusable
def _additive(queries: Tensor, keys: Tensor, v: Tensor) -> Tensor:
    """Training sums in a form that fuses, and that autocast leaves in float32."""
    units = keys.add(queries.unsqueeze(2), alpha=2).sigmoid_()  # (batch, n, source, size)
    return (units * v).sum(-1, dtype=torch.float32) if units.requires_grad else units @ v


class Bilinear(nn.Module):
    """e_ij = q_iᵀ W h_j   (Luong et al. 2015, "general")"""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        size = config.decoder_size
        self.W = Linear(config.annotation_size, size, bias=False)
        self.query_norm, self.key_norm = _norm(config, size), _norm(config, size)
        self.scale = size**-0.5 if config.norm else 1.0

    def forward(self, source: Source) -> Scorer:
        keys = times(self.scale * self.key_norm(self.W(source.annotations)).mT)
        return lambda query: keys(self.query_norm(query)).float()


def _norm(config: ModelConfig, size: int) -> nn.Module:
    return nn.LayerNorm(size) if config.norm else nn.Identity()


SCORES = {"additive": Additive, "bilinear": Bilinear}
