"""Linear layers whose matrices are laid out for a CPU kernel once, and not again in every product.

The kernels are private to torch, and any release may change or remove one. Each is tried first on a
small product, and the last resort is the public `linear`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmtviz.runtime.topk import likeliest

Product = Callable[[Tensor], Tensor]
Kernel = Callable[[Tensor, Tensor | None], Product]  # from a weight and a bias
INT8_MAX, BYTE_MAX = 127, 255
TINY = 1e-12  # in place of a scale of zero
REDONE = 8  # scores in each row, a few more than the usual beam keeps
TYPICAL_ROWS = 8  # the layout suits a beam; a whole batch loses nothing by it


class PackedLinear(nn.Module):
    """`layer` for inference on the CPU, multiplying in `dtype`.

    With `coarse`, it multiplies whole numbers if it can, and its answer stays in `dtype`.
    """

    def __init__(
        self, layer: nn.Linear, dtype: torch.dtype = torch.float32, coarse: bool = False
    ) -> None:
        super().__init__()
        self.layer, self.dtype, self.coarse = layer, dtype, coarse
        self._product: Product | None = None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_product": None}  # a copy packs its own weights

    def forward(self, x: Tensor) -> Tensor:
        if self._product is None:
            self._product = self._packed()
        return self._product(x)

    def _packed(self) -> Product:
        weight, dtype = self.layer.weight.detach(), self.dtype
        bias = None if self.layer.bias is None else self.layer.bias.detach()
        if dtype == torch.float32:
            if self.coarse and _works(_seven_bit) and _is_int8(weight):
                return _best_redone(_seven_bit(weight, bias), weight, bias)
            kernel = _fbgemm if _works(_fbgemm) and _is_int8(weight) else packed
            return kernel(weight, bias)
        if self.coarse and _works(_eight_bit) and _is_int8(weight):
            return _eight_bit(weight, bias)
        product = packed(weight.to(dtype), None if bias is None else bias.to(dtype))
        answer = dtype if self.coarse else torch.float32
        return lambda x: product(x.to(dtype)).to(answer)


def packed(weight: Tensor, bias: Tensor | None = None) -> Product:
    """`x -> linear(x, weight, bias)`, with no gradient."""
    kernel = _onednn if weight.is_cpu and _works(_onednn, weight.dtype) else _public
    return kernel(weight, bias)


def _public(weight: Tensor, bias: Tensor | None) -> Product:
    return lambda x: functional.linear(x, weight, bias)


def _onednn(weight: Tensor, bias: Tensor | None) -> Product:
    matrix = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)
    multiply = torch.ops.mkldnn._linear_pointwise.default
    return lambda x: multiply(x, matrix, bias, "none", [], "")


def _fbgemm(weight: Tensor, bias: Tensor | None) -> Product:
    """Reads half as many bytes, and rounds nothing: float16 holds every int8 exactly.

    The arithmetic is in float32.
    """
    scales = _scales(weight)
    matrix = torch.ops.quantized.linear_prepack_fp16((weight / scales[:, None]).round(), None)
    multiply = torch.ops.quantized.linear_dynamic_fp16.default._op  # without its Python wrapper
    if bias is None:
        return lambda x: multiply(x, matrix).mul_(scales)

    def product(x: Tensor) -> Tensor:
        unscaled = multiply(x, matrix)
        return torch.addcmul(bias, unscaled, scales, out=unscaled)

    return product


def _eight_bit(weight: Tensor, bias: Tensor | None) -> Product:
    return _whole_numbers(weight, bias, BYTE_MAX, torch.bfloat16)


def _seven_bit(weight: Tensor, bias: Tensor | None) -> Product:
    """AVX2 adds each two products in 16 bits, which an eighth would overflow."""
    return _whole_numbers(weight, bias, INT8_MAX, torch.float32)


def _whole_numbers(weight: Tensor, bias: Tensor | None, top: int, answer: torch.dtype) -> Product:
    """Rounds its input to the levels from 0 to `top`."""
    scales = _scales(weight)
    matrix = torch.ops.onednn.qlinear_prepack((weight / scales[:, None]).round().char(), None)
    unshifted = torch.zeros_like(scales, dtype=torch.long)
    multiply = torch.ops.onednn.qlinear_pointwise

    def product(x: Tensor) -> Tensor:
        low, high = min(0.0, float(x.min())), max(TINY, float(x.max()))
        step = (high - low) / top
        zero = round(-low / step)
        levels = (x / step + zero).round().clamp(0, top).byte()
        return multiply(
            levels, step, zero, matrix, scales, unshifted, bias, 1.0, 0, answer, "none", [], ""
        )

    return product


def _best_redone(rough: Product, weight: Tensor, bias: Tensor | None) -> Product:
    """Only a row's highest scores decide a search, so those are worked out again exactly."""

    def product(x: Tensor) -> Tensor:
        scores = rough(x)
        _, best = likeliest(scores, REDONE)
        exact = (torch.embedding(weight, best) @ x[..., None]).squeeze(-1)
        return scores.scatter_(-1, best, exact if bias is None else exact + bias[best])

    return product


def _scales(weight: Tensor) -> Tensor:
    return weight.abs().amax(1).clamp(min=TINY) / INT8_MAX


def _is_int8(weight: Tensor) -> bool:
    """Whether each row is whole numbers times one scale, as in a model that was stored as int8."""
    multiples = weight / _scales(weight)[:, None]
    return bool(multiples.sub_(multiples.round()).abs_().max() < 1e-4)


@cache
def _works(kernel: Kernel, dtype: torch.dtype = torch.float32) -> bool:
    """The first row also catches a processor whose 8-bit sums overflow."""
    weight = torch.tensor([[127, 127], [-3, 127]], dtype=dtype)
    bias, x = torch.ones(2, dtype=dtype), torch.ones(1, 2, dtype=dtype)
    try:
        with torch.autocast("cpu", enabled=False):  # a resumed run first asks in its midst
            return torch.allclose(kernel(weight, bias)(x).to(dtype), _public(weight, bias)(x))
    except AttributeError, RuntimeError, TypeError:
        return False
