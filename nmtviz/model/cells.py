"""The recurrent step f (appendix A.1.1), and two other choices for it.

A cell gets its input x and its last state s already multiplied by their weights, as `Wx` and `Us`,
with the parts for each gate side by side. It returns its new memory.
"""

import torch
from torch import Tensor, nn

Memory = tuple[Tensor, ...]  # the state s that the rest of the network sees, then any private part


class Cell(nn.Module):
    gates: int

    def start(self, state: Tensor) -> Memory:
        return (state,)


class GRU(Cell):
    gates = 3

    def forward(self, Wx: Tensor, Us: Tensor, memory: Memory) -> Memory:
        (s,) = memory
        Wx_r, Wx_z, Wx_s = Wx.chunk(3, -1)
        Us_r, Us_z, Us_s = Us.chunk(3, -1)
        # r = σ(W_r x + U_r s), the reset gate
        r = torch.sigmoid(Wx_r + Us_r)
        # z = σ(W_z x + U_z s), the update gate
        z = torch.sigmoid(Wx_z + Us_z)
        # s̃ = tanh(W x + r ∘ U s), where the paper has U (r ∘ s)
        proposal = torch.tanh(Wx_s + r * Us_s)
        # s' = (1 - z) ∘ s + z ∘ s̃
        return ((1 - z) * s + z * proposal,)


class LSTM(Cell):
    gates = 4

    def start(self, state: Tensor) -> Memory:
        return state, torch.zeros_like(state)

    def forward(self, Wx: Tensor, Us: Tensor, memory: Memory) -> Memory:
        _, m = memory
        i, f, g, o = (Wx + Us).chunk(4, -1)
        # m' = σ(f + 1) ∘ m + σ(i) ∘ tanh(g), where the 1 makes it start out remembering
        m = torch.sigmoid(f + 1) * m + torch.sigmoid(i) * torch.tanh(g)
        # s' = σ(o) ∘ tanh(m')
        return torch.sigmoid(o) * torch.tanh(m), m


class PlainRNN(Cell):
    gates = 1

    def forward(self, Wx: Tensor, Us: Tensor, memory: Memory) -> Memory:
        # s' = tanh(W x + U s)
        return (torch.tanh(Wx + Us),)


CELLS: dict[str, type[Cell]] = {"gru": GRU, "lstm": LSTM, "rnn": PlainRNN}
