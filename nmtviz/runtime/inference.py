"""Turns a plain model into one that translates fast on a CPU."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from nmtviz.model.cells import GRU
from nmtviz.model.dropout import Dropout
from nmtviz.model.encoder import RNN
from nmtviz.runtime import apple
from nmtviz.runtime.packing import PackedLinear
from nmtviz.runtime.swapping import swap, twin

WORTH_PACKING = 2**13  # numbers in a matrix


def for_inference[M: nn.Module](model: M, rounded: bool = False, bfloat16: bool = False) -> M:
    """A twin of `model` for its present weights. Make another after they change.

    With `rounded`, the readout multiplies whole numbers, and with `bfloat16` too, the other large
    layers use that. It is good enough to choose a translation, and not to show its numbers: a
    repeated phrase can move an attention weight by 0.08.
    """
    fast = twin(model).eval()
    dtype = torch.bfloat16 if bfloat16 else torch.float32

    def faster(name: str, module: nn.Module) -> nn.Module | None:
        if isinstance(module, nn.Linear) and module.weight.numel() >= WORTH_PACKING:
            if not rounded or ".attention." in name:  # only small differences in scores count
                return PackedLinear(module)
            return PackedLinear(module, dtype, coarse=name == "readout.E")  # most of the arithmetic
        if isinstance(module, RNN) and isinstance(module.f, GRU):
            return LibraryGRU(module, model.get_submodule(name))
        if isinstance(module, nn.Tanh):
            return NumPyTanh()
        if isinstance(module, Dropout):
            return nn.Identity()
        return None

    device = next(model.parameters()).device
    if apple.is_gpu(device):
        apple.flatten_linears(fast)
    elif device.type == "cpu":
        swap(fast, faster)
    for module in fast.modules():
        _skip_bookkeeping(module)
    return fast


def _skip_bookkeeping(module: nn.Module) -> None:
    """A call goes straight to `forward`, past the hooks, and its parts become plain attributes."""
    module.__class__ = _called_directly(type(module))  # type: ignore[arg-type]
    vars(module).update(module.named_children())
    vars(module).update(module.named_parameters(recurse=False))


@cache
def _called_directly(kind: type[nn.Module]) -> type[nn.Module]:
    return type(kind.__name__, (kind,), {"__call__": kind.forward})


class NumPyTanh(nn.Module):
    """Up to ten times as fast as torch's, which is slow on processors that are not Intel's."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.from_numpy(np.tanh(x.numpy()))


class LibraryGRU(nn.Module):
    """Reads one sentence with `nn.GRU`, whose loop is in C++. A batch is quicker in our own."""

    def __init__(self, for_batches: RNN, plain: nn.Module) -> None:
        super().__init__()
        assert isinstance(plain, RNN)
        self.for_batches = for_batches
        self.gru = nn.GRU(plain.W.in_features, plain.size, batch_first=True, device="meta")
        # Its update gate is 1 - z, and 1 - σ(x) = σ(-x).
        signs = torch.tensor([1.0, -1.0, 1.0]).repeat_interleave(plain.size)
        weights = {
            "weight_ih_l0": signs[:, None] * plain.W.weight.detach(),
            "weight_hh_l0": signs[:, None] * plain.U.weight.detach(),
            "bias_ih_l0": signs * plain.W.bias.detach(),
            "bias_hh_l0": torch.zeros_like(signs),
        }
        self.gru.load_state_dict(weights, assign=True)

    def forward(self, x: Tensor) -> Tensor:
        states: Tensor = self.gru(x)[0] if len(x) == 1 else self.for_batches(x)
        return states
