"""`topk` over a large vocabulary."""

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
    first_block = torch.arange(0, size, BLOCKS, device=log_p.device)
    candidates = (best_blocks[..., None] + first_block).flatten(-2)
    values, places = log_p.gather(-1, candidates).topk(count)
    return values, candidates.gather(-1, places)
