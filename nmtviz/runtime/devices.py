"""Which device runs a model, and at what precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from nmtviz.errors import UserError


def pick(name: str | None = None) -> torch.device:
    """The named device, else CUDA, else Apple's MPS, else the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    kinds = [kind for kind, available in present.items() if available] + ["cpu"]
    kind, _, index = (name or kinds[0]).partition(":")
    count = torch.cuda.device_count() if kind == "cuda" else 1
    if kind not in kinds or (index and not (index.isdecimal() and int(index) < count)):
        raise UserError(f"There is no device {name!r} here. Choose from: {', '.join(kinds)}.")
    if kind == "cuda":
        return torch.device(kind, int(index or os.environ.get("LOCAL_RANK", "0")))
    return torch.device(kind)


def label(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "GPU (Apple)" if device.type == "mps" else "CPU"


def gains_from_bfloat16(device: torch.device) -> bool:
    """True where the hardware multiplies bfloat16 itself. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type != "cpu" or not hasattr(torch.cpu, "get_capabilities"):  # older ones cannot say
        return False
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def enough_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "out of memory" not in str(error):  # MPS has no error class for it
            raise
        raise UserError(f"The GPU ran out of memory. {advice}") from error
