"""The recurrent step f (appendix A.1.1).

A cell takes `x = W·input + b`, `u = U·state` and its memory, and returns its new memory. The first
entry of the memory is the state that the rest of the network sees.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from nmtviz.model.speed import fusable

Memory = tuple[Tensor, ...]


@fusable
def gru(x: Tensor, u: Tensor, memory: Memory) -> Memory:
    # r = σ(x_r + u_r)    z = σ(x_z + u_z)    s' = (1 - z) s + z tanh(x_s + r u_s)
    x_r, x_z, x_s = x.chunk(3, -1)
    u_r, u_z, u_s = u.chunk(3, -1)
    proposal = torch.addcmul(x_s, (x_r + u_r).sigmoid(), u_s).tanh()
    return (torch.lerp(memory[0], proposal, (x_z + u_z).sigmoid()),)


@fusable
def lstm(x: Tensor, u: Tensor, memory: Memory) -> Memory:
    # m' = σ(f + 1) m + σ(i) tanh(g)    s' = σ(o) tanh(m')
    i, f, g, o = (x + u).chunk(4, -1)
    cell = (f + 1).sigmoid() * memory[1] + i.sigmoid() * g.tanh()
    return o.sigmoid() * cell.tanh(), cell


@fusable
def rnn(x: Tensor, u: Tensor, memory: Memory) -> Memory:
    # s' = tanh(x + u)
    return ((x + u).tanh(),)


class Cell(NamedTuple):
    step: Callable[[Tensor, Tensor, Memory], Memory]
    gates: int
    memories: int

    def start(self, state: Tensor) -> Memory:
        return (state, *(torch.zeros_like(state) for _ in range(self.memories - 1)))


CELLS = {"gru": Cell(gru, 3, 1), "lstm": Cell(lstm, 4, 2), "rnn": Cell(rnn, 1, 1)}
