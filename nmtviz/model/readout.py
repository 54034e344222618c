"""From a model's features to a score for each piece, and then for that piece's form."""

import torch
from torch import Tensor, nn

from nmtviz.model.embedding import FORMS, Embedding

FORM_SIZE = 48


class Readout(nn.Module):
    def __init__(self, embedding: Embedding) -> None:
        super().__init__()
        pieces, size = embedding.E.weight.shape
        self.embedding = embedding
        self.E = nn.Linear(size, pieces, device="meta")  # "meta", as it gets its numbers below
        self.E.weight = embedding.E.weight
        self.E.bias = nn.Parameter(torch.zeros(pieces))
        self.form_of_piece = nn.Linear(size, FORM_SIZE, bias=False)
        self.form = nn.Linear(FORM_SIZE, FORMS)
        self.form_bias = nn.Parameter(torch.zeros(pieces, FORMS))

    def forward(self, t: Tensor) -> Tensor:
        """The log-probability of every piece."""
        # p(y_i | y_1 … y_{i-1}, x) = softmax(E t_i + b)   (4)
        return self.E(t).log_softmax(-1)

    def form_logits(self, features: Tensor, pieces: Tensor) -> Tensor:
        """Scores for each case and spacing of `pieces`. The paper writes whole words instead."""
        hidden = torch.relu(features + self.form_of_piece(self.embedding(pieces)))
        return self.form(hidden) + self.form_bias[pieces]
