"""The decoder (section 3.1). Its one step serves training, search and the what-ifs."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.attention import Attended, Attention
from nmtviz.model.cells import CELLS, Memory
from nmtviz.model.config import ModelConfig
from nmtviz.model.encoder import Source


class DecoderState(NamedTuple):
    source: Source
    keys: Tensor | None  # attention's, worked out once
    memory: Memory  # s_i first
    context: Tensor  # c_i, or without attention the fixed vector c


class Decoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.f = CELLS[config.cell]()
        gates = self.f.gates * config.decoder_size
        self.W_s = nn.Linear(config.annotation_size, config.decoder_size)
        self.W = nn.Linear(config.embedding_size, gates)
        self.U = nn.Linear(config.decoder_size, gates, bias=False)
        if config.context_feeds_state:
            self.C = nn.Linear(config.annotation_size, gates, bias=False)
        self.attention = Attention(config) if config.context == "attention" else None

    def start(self, source: Source) -> DecoderState:
        # s_0 = tanh(W_s c)
        memory = self.f.start(torch.tanh(self.W_s(source.summary)))
        keys = self.attention.score.keys(source.annotations) if self.attention else None
        return DecoderState(source, keys, memory, source.summary)

    def forward(
        self, state: DecoderState, y: Tensor, allowed: Tensor | None = None
    ) -> tuple[DecoderState, Attended | None]:
        """`y` is the embedding of the piece written last, y_{i-1}."""
        source, keys, memory, context = state
        if self.attention is None:
            # s_i = f(s_{i-1}, y_{i-1}, c): the same c at every step (section 2.1)
            return DecoderState(source, keys, self._update(memory, y, context), context), None

        mask = source.mask if allowed is None else source.mask & allowed
        if self.config.query == "previous":
            # As in the paper: look with s_{i-1}, then s_i = f(s_{i-1}, y_{i-1}, c_i)
            attended = self.attention(memory[0], keys, source.annotations, mask)
            memory = self._update(memory, y, attended.context)
        else:
            # s_i = f(s_{i-1}, y_{i-1}, c_{i-1}), then look with s_i
            memory = self._update(memory, y, context)
            attended = self.attention(memory[0], keys, source.annotations, mask)
        return DecoderState(source, keys, memory, attended.context), attended

    def _update(self, memory: Memory, y: Tensor, context: Tensor) -> Memory:
        # Each gate sees W y + U s + C c   (appendix A.2.2)
        inputs = self.W(y) + self.C(context) if self.config.context_feeds_state else self.W(y)
        return self.f(inputs, self.U(memory[0]), memory)
