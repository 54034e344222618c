"""Dropout for sequences (Gal and Ghahramani 2016)."""

from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Switches off the same features all along a sentence of (batch, pieces, features)."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        return input * super().forward(input.new_ones(input.shape[0], 1, input.shape[2]))
