"""The encoder (section 3.2): an annotation h_j for each source piece, and one fixed vector c."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.cells import CELLS
from nmtviz.model.config import ModelConfig


class Source(NamedTuple):
    """A batch of sentences as the encoder understood them."""

    embedded: Tensor  # x_j   (batch, source, embedding)
    annotations: Tensor  # h_j   (batch, source, annotation)
    summary: Tensor  # c     (batch, 1, annotation)
    mask: Tensor  # False at padding   (batch, 1, source)


class RNN(nn.Module):
    """Reads a sequence from its first entry to its last."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.size = config.encoder_size
        self.f = CELLS[config.cell]()
        self.W = nn.Linear(config.embedding_size, self.f.gates * self.size)
        self.U = nn.Linear(self.size, self.f.gates * self.size, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        Wx = self.W(x)
        memory = self.f.start(Wx.new_zeros(len(x), self.size))
        states = []
        for Wx_j in Wx.unbind(1):
            # h_j = f(x_j, h_{j-1})   (1)
            memory = self.f(Wx_j, self.U(memory[0]), memory)
            states.append(memory[0])
        return torch.stack(states, 1)


class Encoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.forward_rnn = RNN(config)
        if config.encoder == "bidirectional":
            self.backward_rnn = RNN(config)
        if config.summary != "last":
            self.V = nn.Linear(config.annotation_size, config.annotation_size)

    def forward(self, x: Tensor, mask: Tensor) -> Source:
        """`mask` (batch, source) is False at the padding, which follows each sentence."""
        lengths = mask.sum(1, keepdim=True)
        annotations = self.forward_rnn(x)
        last = _at(annotations, lengths - 1)
        if self.config.encoder == "bidirectional":
            backward = _reversed(self.backward_rnn(_reversed(x, lengths)), lengths)
            # h_j = [→h_j ; ←h_j]   (7)
            annotations = torch.cat([annotations, backward], -1)
            last = torch.cat([last, backward[:, :1]], -1)  # each RNN's state when it has read all

        # c = q(h_1, …, h_T), in one of three ways
        if self.config.summary == "last":
            summary = last
        elif self.config.summary == "transform":
            summary = torch.tanh(self.V(last))
        else:
            summary = torch.tanh(self.V(mean(annotations, mask[:, None])))
        return Source(x, annotations, summary, mask[:, None])


def mean(vectors: Tensor, mask: Tensor) -> Tensor:
    """The mean of each sentence's vectors, padding aside: (batch, 1, features)."""
    return vectors.masked_fill(~mask.mT, 0).sum(1, keepdim=True) / mask.sum(-1, keepdim=True)


def _reversed(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence from its last piece to its first, so that its padding still comes after it."""
    places = torch.arange(sequences.shape[1], device=sequences.device)
    return _at(sequences, torch.where(places < lengths, lengths - 1 - places, places))


def _at(sequences: Tensor, places: Tensor) -> Tensor:
    """`sequences[b, places[b, k]]` for every b and k."""
    return sequences.gather(1, places[..., None].expand(-1, -1, sequences.shape[-1]))
