"""The encoder (section 3.2): one annotation h_j for each source piece, and the fixed vector C."""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from nmtviz.model.cells import CELLS
from nmtviz.model.config import ModelConfig
from nmtviz.model.speed import Linear, pick, times


class Source(NamedTuple):
    """A batch of sentences as the encoder understood them."""

    embedded: Tensor  # x_j   (batch, source, embedding)
    annotations: Tensor  # h_j   (batch, source, annotation)
    summary: Tensor  # C     (batch, 1, annotation)
    visible: Tensor  # False at padding   (batch, 1, source)


class Reader(nn.Module):
    """The weights of one RNN."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        gates = CELLS[config.cell].gates * config.encoder_size
        self.W = Linear(config.embedding_size, gates)
        self.U = Linear(config.encoder_size, gates, bias=False)


class Encoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.readers = nn.ModuleList(Reader(config) for _ in range(config.directions))
        if config.summary != "last":
            self.V = Linear(config.annotation_size, config.annotation_size)

    def forward(self, embedded: Tensor, real: Tensor) -> Source:
        """`real` (batch, source) is False at the padding, which follows each sentence."""
        lengths = real.sum(1, keepdim=True)
        inputs = [embedded]
        if self.config.directions == 2:
            # Each sentence is mirrored within its own length, so padding is still read last.
            mirror = (lengths - 1 - torch.arange(real.shape[1], device=real.device)) % real.shape[1]
            inputs.append(pick(embedded, mirror))
        states = self._read(inputs)
        last = torch.cat([pick(state, lengths - 1) for state in states], -1)
        if self.config.directions == 2:
            states[1] = pick(states[1], mirror)
        annotations = torch.cat(states, -1)  # h_j = [forward_j ; backward_j]

        # C = last,   C = tanh(V last)   or   C = tanh(V mean_j h_j)
        summary = last
        if self.config.summary == "all":
            summary = (real / lengths)[:, None].to(annotations.dtype) @ annotations
        if self.config.summary != "last":
            summary = self.V(summary).tanh()
        return Source(embedded, annotations, summary, real[:, None])

    def _read(self, inputs: list[Tensor]) -> list[Tensor]:
        """h_j = f(h_{j-1}, x_j), with the readers side by side, each on its own input."""
        cell, readers = CELLS[self.config.cell], cast(list[Reader], self.readers)
        words = torch.stack([reader.W(x) for reader, x in zip(readers, inputs, strict=True)])
        U = times(torch.stack([reader.U.weight for reader in readers]).mT)
        memory = cell.start(words.new_zeros(*words.shape[:2], self.config.encoder_size))
        states = []
        for x in words.unbind(2):  # (readers, batch, gates)
            memory = cell.step(x, U(memory[0]), memory)
            states.append(memory[0])
        return list(torch.stack(states, 2))
