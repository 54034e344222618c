"""A cheaper gradient for a matrix that a loop multiplies by at every step.

Autograd would add up one thin outer product a step. Here the steps only note their inputs and
gradients, and the matrix's gradient is a single large product at the end.
"""

from typing import Any

import torch
from torch import Tensor

Tape = list[tuple[Tensor, Tensor]]  # each step's input and gradient


class Reused:
    """Stands for `matrix` on the right of `@`, during one forward pass."""

    def __init__(self, matrix: Tensor) -> None:
        device = matrix.device.type
        if torch.is_autocast_enabled(device):
            matrix = matrix.to(torch.get_autocast_dtype(device))  # once, not at every step
        self._tape: Tape = []
        self._matrix = _Total.apply(matrix, self._tape)

    def __rmatmul__(self, x: Tensor) -> Tensor:
        product: Tensor = _Step.apply(x.to(self._matrix.dtype), self._matrix, self._tape)
        return product


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Tensor, tape: Tape) -> Tensor:
        ctx.save_for_backward(x, matrix)
        ctx.tape = tape
        return x @ matrix

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        x, matrix = ctx.saved_tensors
        ctx.tape.append((x, gradients[0]))
        return gradients[0] @ matrix.mT, None, None


class _Total(torch.autograd.Function):
    """Autograd reaches this after every step, since each step took its output."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, tape: Tape) -> Tensor:
        ctx.tape, ctx.dimensions = tape, matrix.dim()
        ctx.set_materialize_grads(False)
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, *_: Any) -> tuple[Tensor, None]:
        inputs, gradients = (
            torch.cat(steps, -2).flatten(0, -ctx.dimensions)
            for steps in zip(*ctx.tape, strict=True)
        )
        ctx.tape.clear()
        return (gradients.mT @ inputs).mT, None
