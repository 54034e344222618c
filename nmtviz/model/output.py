"""The deep output (appendix A.2.2): from a decoder step to t_i, which the readout makes a word."""

import torch
from torch import Tensor, nn

from nmtviz.model.config import ModelConfig
from nmtviz.model.dropout import Dropout
from nmtviz.model.readout import FORM_SIZE

GATE_OFFSET = 2.0  # the shortcut's gate starts nearly shut, at σ(-2)


class Output(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.deep = config.feed == "recurrence"  # else it is one plain layer, t_i = W_o [s_i ; c_i]
        inputs = config.decoder_size
        if config.context_feeds_output:
            inputs += config.annotation_size
        if self.deep:
            inputs += config.embedding_size
        if config.has_shortcut:
            inputs += config.embedding_size
        t_size = 2 * config.embedding_size if self.deep else config.embedding_size
        self.sizes = [t_size, FORM_SIZE, 1]  # one layer gives t̃, the form's features and the gate
        self.W_o = nn.Linear(inputs, sum(self.sizes))
        self.dropout = Dropout(config.dropout)

    def forward(
        self, s: Tensor, context: Tensor, y: Tensor, looked_at: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Features for the next piece and for its form. `looked_at` blends source embeddings."""
        inputs = [s]
        if self.config.context_feeds_output:
            inputs.append(context)
        if self.deep:
            inputs.append(y)
        if self.config.has_shortcut:
            inputs.append(looked_at)
        # t̃_i = U_o s_i + C_o c_i + V_o E y_{i-1}, with the matrices side by side in W_o
        t, form, gate = self.W_o(torch.cat(inputs, -1)).split_with_sizes(self.sizes, -1)
        if self.deep:
            # t_i = maxout(t̃_i), the larger of each pair of units
            t = torch.maximum(*t.chunk(2, -1))
        t = self.dropout(t)
        if self.config.has_shortcut:
            # Not in the paper; after Nguyen and Chiang (2018). Source and target share their
            # embeddings, so this term can carry a name across.
            t = t + torch.sigmoid(gate - GATE_OFFSET) * looked_at
        return t, form
