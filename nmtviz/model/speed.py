"""Tricks that make the network fast. None changes an equation: skip this file at first."""

import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial, wraps
from typing import Any, ParamSpec, TypeVar

import torch
from torch import Tensor, nn

P = ParamSpec("P")
R = TypeVar("R")
Product = Callable[[Tensor], Tensor]
_Tape = list[tuple[Tensor, Tensor]]


def pack(network: nn.Module) -> None:
    """Lays out a finished network's matrices for oneDNN once, and not again in every product."""
    for module in network.modules():  # plain attributes are found ten times faster
        vars(module).update(module._modules | module._parameters)
    if not (torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")):
        return
    for weight in network.parameters():
        if weight.dim() == 2 and weight.is_cpu:
            packed = torch.ops.mkldnn._reorder_linear_weight(weight, 8)
            vars(weight)["packed"] = torch.ops.mkldnn._linear_pointwise.default, packed


def tabulated(function: Product, every_piece: Tensor) -> Product:
    """A function of a piece, looked up instead of computed, unless the table would be huge."""
    if function(every_piece[:1]).numel() * len(every_piece) > 2**25:
        return function
    return partial(torch.embedding, function(every_piece))


def linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if x.dtype != weight.dtype and not weight.requires_grad:  # a frozen network mixes precisions
        x = x.to(weight.dtype)
    if (packed := vars(weight).get("packed")) is None:
        return nn.functional.linear(x, weight, bias)
    multiply, matrix = packed
    return multiply(x, matrix, bias, "none", [], "")


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)

    def in_loop(self) -> Product:
        """This layer, which has no bias, ready to be used at every step."""
        if torch.is_grad_enabled():
            return times(self.weight.T)
        return self.forward if self.weight.numel() > 2**16 else times(self.weight.T.contiguous())


def maximum(a: Tensor, b: Tensor) -> Tensor:
    return b + (a - b).relu() if a.requires_grad else a.maximum(b)  # relu's gradient is cheaper


def likeliest(log_p: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`. The best pieces lie in the blocks with the best maxima, which are quick to find."""
    size, blocks = log_p.shape[-1], 128  # a block is every 128th piece
    if size % blocks or 4 * count > blocks or log_p.numel() < 2**17:
        values, pieces = log_p.topk(min(count, size))
        return values, pieces
    best = log_p.unflatten(-1, (-1, blocks)).amax(-2).topk(count, sorted=False).indices
    among = (best[..., None] + torch.arange(0, size, blocks, device=log_p.device)).flatten(-2)
    values, places = log_p.gather(-1, among).topk(count)
    return values, among.gather(-1, places)


def times(matrix: Tensor) -> Product:
    """`x -> x @ matrix`, for a matrix that a loop uses at every step.

    Autograd would add up one thin outer product a step. Here the steps only note their inputs and
    gradients, and the matrix's gradient is a single large product at the end.
    """
    device = matrix.device.type
    if torch.is_autocast_enabled(device):
        matrix = matrix.to(torch.get_autocast_dtype(device))
    if not (matrix.requires_grad and torch.is_grad_enabled()):
        return _without_gradient(matrix)
    tape: _Tape = []
    shared = _Shared.apply(matrix, tape)
    return lambda x: _Step.apply(x.to(matrix.dtype), shared, tape)


def _without_gradient(matrix: Tensor) -> Product:
    """oneDNN takes longer to set up a small bfloat16 product than float32 takes to finish it."""
    few_rows, wide, dtype = 2**19 // matrix.numel(), cache(matrix.float), matrix.dtype
    return lambda x: (
        (x.float() @ wide()).to(dtype) if x.shape[-2] <= few_rows else x.to(dtype) @ matrix
    )


class _Shared(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Tensor, tape: _Tape) -> Tensor:
        ctx.tape, ctx.rank = tape, matrix.dim()
        ctx.set_materialize_grads(False)
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, *_: Any) -> tuple[Tensor, None]:
        inputs, gradients = (
            torch.cat(steps, -2).flatten(0, -ctx.rank) for steps in zip(*ctx.tape, strict=True)
        )
        ctx.tape.clear()
        return (gradients.mT @ inputs).mT, None


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Tensor, tape: _Tape) -> Tensor:
        ctx.save_for_backward(x, matrix)
        ctx.tape = tape
        return x @ matrix

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        x, matrix = ctx.saved_tensors
        ctx.tape.append((x, gradients[0]))
        return gradients[0] @ matrix.mT, None, None


def pick(sequences: Tensor, positions: Tensor) -> Tensor:
    """`sequences[b, positions[b, k]]`, shaped (batch, k, features), with a cheaper gradient."""
    batch, length, _ = sequences.shape
    rows = positions + length * torch.arange(batch, device=positions.device)[:, None]
    return sequences.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, positions.shape)


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`. On the CPU, its gradient leaves out the rows that were not used."""
    return torch.nn.functional.embedding(indices, table, sparse=table.is_cpu)


_fusing = ContextVar("fusing", default=False)


@contextmanager
def fusing(enabled: bool) -> Iterator[None]:
    """Inside this block, `fusable` functions run as compiled kernels."""
    token = _fusing.set(enabled)
    try:
        yield
    finally:
        _fusing.reset(token)


def fusable(function: Callable[P, R]) -> Callable[P, R]:
    """Marks elementwise arithmetic that torch.compile can turn into one pass over memory."""
    options: dict[str, Any] = {"cpp.use_decompose_tanh": True}  # exp is quicker than tanh
    compiled = cache(lambda: torch.compile(function, dynamic=True, options=options))

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        return (compiled() if _fusing.get() else function)(*args, **kwargs)

    return run
