"""The output g (appendix A.2.2): from a decoder step to the next piece, and how it is written."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.config import ModelConfig
from nmtviz.model.decoder import State
from nmtviz.model.dropout import Dropout
from nmtviz.model.speed import Linear, maximum

FORMS = 6  # three letter cases, each with or without a space before
FORM_SIZE = 48


class Prediction(NamedTuple):
    piece: Tensor  # t_i, which the embeddings turn into a score for every piece
    form: Tensor  # what is known of its case and spacing before the piece is chosen


class Output(nn.Module):
    def __init__(self, config: ModelConfig, pieces: int) -> None:
        super().__init__()
        size = config.embedding_size
        self.deep = config.feed == "recurrence"
        self.sees_context = config.context != "initial"
        self.shortcut = config.shortcut and self.sees_context
        inputs = config.decoder_size + self.sees_context * config.annotation_size
        inputs += (self.deep + self.shortcut) * size
        self.sizes = [(1 + self.deep) * size, FORM_SIZE, 1]
        self.W_o = Linear(inputs, sum(self.sizes))
        self.dropout = Dropout(config.dropout)
        self.bias = nn.Parameter(torch.zeros(pieces))
        if config.attends and config.glance_loss:
            self.glance = Linear(size, size)  # used in training only
        self.form_of_piece = Linear(size, FORM_SIZE, bias=False)
        self.form = Linear(FORM_SIZE, FORMS)
        self.form_bias = nn.Parameter(torch.zeros(pieces, FORMS))

    def forward(self, state: State, previous: Tensor) -> Prediction:
        # t_i = maxout(W_o [s_i ; c_i ; y_{i-1}]),  or  t_i = W_o [s_i ; c_i]  for "output only"
        s = state.memory[0]
        parts = [s]
        if self.sees_context:
            parts.append(state.context)
        if self.deep:
            parts.append(previous.to(s.dtype))
        if self.shortcut:
            parts.append(state.looked_at)  # after Nguyen and Chiang (2018)
        t, form, gate = self.W_o(torch.cat(parts, -1)).split_with_sizes(self.sizes, -1)
        if self.deep:
            t = maximum(*t.chunk(2, -1))
        if self.training:
            t = self.dropout(t)
        if self.shortcut:
            # Source and target share their embeddings, so this term can carry a name across.
            t = t.addcmul((gate - 2).sigmoid(), state.looked_at)
        return Prediction(t, form)
