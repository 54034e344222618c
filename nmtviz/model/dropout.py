"""Dropout for sequences (Gal and Ghahramani 2016)."""

from torch import Tensor, nn


class Dropout(nn.Dropout1d):
    """Switches off the same features all along a sentence of (batch, pieces, features)."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.mT).mT
