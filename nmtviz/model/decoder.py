"""The decoder (section 3.1). One step serves training, search and what-if edits.

Tensors are (batch, n, features), where n counts the hypotheses of a beam, or the steps of a known
translation. What belongs to a sentence lives in `Steps`, never on the module.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmtviz.model.attention import SCORES
from nmtviz.model.cells import CELLS, Memory
from nmtviz.model.config import ModelConfig
from nmtviz.model.encoder import Source
from nmtviz.model.speed import Linear, times


class State(NamedTuple):
    memory: Memory  # s_i first
    context: Tensor  # c_i
    weights: Tensor  # α_i over the source; even, and never shown, without attention
    scores: Tensor  # e_i


class Decoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.cell = CELLS[config.cell]
        gates = self.cell.gates * config.decoder_size
        self.W_s = Linear(config.annotation_size, config.decoder_size)
        self.W = Linear(config.embedding_size, gates)
        self.U = Linear(config.decoder_size, gates, bias=False)
        self.feeds = config.context != "initial" and config.feed == "recurrence"
        if self.feeds:
            self.C = Linear(config.annotation_size, gates, bias=False)
        if config.attends:
            self.attention = SCORES[config.score](config)


class Steps:
    """The decoder at work on one batch of sources."""

    def __init__(self, decoder: Decoder, source: Source) -> None:
        self.decoder, self.source = decoder, source
        self.U = decoder.U.in_loop()
        if decoder.feeds:
            self.C = decoder.C.in_loop()
        if decoder.config.attends:
            self.score = decoder.attention(source)
            self.blend = times(source.annotations)
        elif decoder.feeds:
            fed = self.C(source.summary)  # c_i = C at every step, so one product does
            self.C = lambda _: fed
        self.closed = torch.where(source.visible, 0.0, -torch.inf)

    def start(self) -> State:
        # s_0 = tanh(W_s C)    c_0 = C
        summary = self.source.summary
        memory = self.decoder.cell.start(self.decoder.W_s(summary).tanh())
        return State(memory, summary, self.closed.softmax(-1), self.closed)

    def step(self, state: State, word: Tensor, allowed: Tensor | None = None) -> State:
        """`word` is `W y_{i-1}`. In a what-if edit, attention looks only where `allowed`."""
        config = self.decoder.config
        if not config.attends:
            return self._recur(state, word)
        if config.query == "previous":
            # q_i = s_{i-1},  then  s_i = f(s_{i-1}, y_{i-1}, c_i)
            return self._recur(self._attend(state, allowed), word)
        # s_i = f(s_{i-1}, y_{i-1}, c_{i-1}),  then  q_i = s_i
        return self._attend(self._recur(state, word), allowed)

    def _recur(self, state: State, word: Tensor) -> State:
        x = word + self.C(state.context) if self.decoder.feeds else word
        memory = self.decoder.cell.step(x, self.U(state.memory[0]), state.memory)
        return state._replace(memory=memory)

    def _attend(self, state: State, allowed: Tensor | None) -> State:
        # α_i = softmax(e_i)    c_i = Σ_j α_ij h_j   (equations 5 and 6)
        scores = self.score(state.memory[0]) + self.closed
        if allowed is not None:
            scores = scores.where(allowed, -torch.inf)
        weights = scores.softmax(-1)
        return State(state.memory, self.blend(weights), weights, scores)
