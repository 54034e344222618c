"""`topk` over a large vocabulary."""

from functools import cache

import torch
from torch import Tensor

BLOCKS = 128  # a block is every 128th piece


def likeliest(log_p: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The best pieces lie in the blocks with the best maxima, which are quick to find."""
    size = log_p.shape[-1]
    if size % BLOCKS or count > BLOCKS // 4 or size < BLOCKS * BLOCKS // 2:
        values, pieces = log_p.topk(min(count, size))
        return values, pieces
    best_blocks = log_p.unflatten(-1, (-1, BLOCKS)).amax(-2).topk(count, sorted=False).indices
    candidates = torch.embedding(_members(size, log_p.device), best_blocks).flatten(-2)
    values, places = log_p.gather(-1, candidates).topk(count)
    return values, candidates.gather(-1, places)


@cache
def _members(size: int, device: torch.device) -> Tensor:
    """A row for each block, which lists its pieces."""
    return torch.arange(size, device=device).view(-1, BLOCKS).T.contiguous()
