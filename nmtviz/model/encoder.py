"""The encoder (section 3.2): one annotation h_j for each source piece, and the fixed vector C."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.cells import CELLS
from nmtviz.model.config import ModelConfig
from nmtviz.model.speed import Linear


class Source(NamedTuple):
    """A batch of sentences as the encoder understood them."""

    embedded: Tensor  # x_j   (batch, source, embedding)
    annotations: Tensor  # h_j   (batch, source, annotation)
    summary: Tensor  # C     (batch, 1, annotation)
    visible: Tensor  # False at padding   (batch, 1, source)


class Reader(nn.Module):
    """One RNN that reads from the first piece to the last."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.cell = CELLS[config.cell]
        gates = self.cell.gates * config.encoder_size
        self.W = Linear(config.embedding_size, gates)
        self.U = Linear(config.encoder_size, gates, bias=False)

    def forward(self, embedded: Tensor) -> Tensor:
        # h_j = f(h_{j-1}, x_j)
        inputs = self.W(embedded.transpose(0, 1).contiguous())  # (source, batch, gates)
        U = self.U.in_loop()
        memory = self.cell.start(inputs.new_zeros(len(embedded), self.U.in_features))
        states = []
        for x in inputs:
            memory = self.cell.step(x, U(memory[0]), memory)
            states.append(memory[0])
        return torch.stack(states, 1)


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
        states = [self.readers[0](embedded)]
        if self.config.directions == 2:
            # Each sentence is mirrored within its own length, so padding is still read last.
            mirror = (lengths - 1 - torch.arange(real.shape[1], device=real.device)) % real.shape[1]
            states.append(self.readers[1](_pick(embedded, mirror)))
        last = torch.cat([_pick(state, lengths - 1) for state in states], -1)
        if self.config.directions == 2:
            states[1] = _pick(states[1], mirror)
        annotations = torch.cat(states, -1)  # h_j = [forward_j ; backward_j]

        # C = last,   C = tanh(V last)   or   C = tanh(V mean_j h_j)
        summary = last
        if self.config.summary == "all":
            summary = (real / lengths)[:, None].to(annotations.dtype) @ annotations
        if self.config.summary != "last":
            summary = self.V(summary).tanh()
        return Source(embedded, annotations, summary, real[:, None])


def _pick(sequences: Tensor, positions: Tensor) -> Tensor:
    """`sequences[b, positions[b, k]]`, shaped (batch, k, features)."""
    batch, length, _ = sequences.shape
    rows = positions + length * torch.arange(batch, device=positions.device)[:, None]
    return sequences.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, positions.shape)
