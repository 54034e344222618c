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
    looked_at: Tensor  # l_i, the source's embeddings blended in the same way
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
        self.decoder, self.config, self.source = decoder, decoder.config, source
        self.closed = torch.where(source.visible, 0.0, -torch.inf)
        self.blend = times(torch.cat([source.annotations, source.embedded], -1))
        self.U = decoder.U.in_loop()
        if self.config.attends:
            self.score = decoder.attention(source)
        if decoder.feeds:
            self.C = decoder.C.in_loop()
        if decoder.feeds and not self.config.attends:
            fed = self.C(source.summary)  # c_i = C at every step, so one product does
            self.C = lambda _: fed
        # s_0 = tanh(W_s C)    c_0 = C
        memory = decoder.cell.start(decoder.W_s(source.summary).tanh())
        self.first = self._look(memory, self.closed)._replace(context=source.summary)

    def step(self, state: State, word: Tensor, allowed: Tensor | None = None) -> State:
        """`word` is `W y_{i-1}`. In a what-if edit, attention looks only where `allowed`."""
        if not self.config.attends:
            memory = self._recur(state, word)
            return State(memory, *(x.expand(*word.shape[:2], -1) for x in self.first[1:]))
        if self.config.query == "previous":
            # q_i = s_{i-1},  then  s_i = f(s_{i-1}, y_{i-1}, c_i)
            state = self._attend(state.memory, allowed)
            return state._replace(memory=self._recur(state, word))
        # s_i = f(s_{i-1}, y_{i-1}, c_{i-1}),  then  q_i = s_i
        return self._attend(self._recur(state, word), allowed)

    def _recur(self, state: State, word: Tensor) -> Memory:
        x = word + self.C(state.context) if self.decoder.feeds else word
        return self.decoder.cell.step(x, self.U(state.memory[0]), state.memory)

    def _attend(self, memory: Memory, allowed: Tensor | None) -> State:
        scores = self.score(memory[0]) + self.closed
        return self._look(memory, scores if allowed is None else scores.where(allowed, -torch.inf))

    def _look(self, memory: Memory, scores: Tensor) -> State:
        # α_i = softmax(e_i)    c_i = Σ_j α_ij h_j   (equations 5 and 6)    l_i = Σ_j α_ij x_j
        weights = scores.softmax(-1)
        sizes = [self.config.annotation_size, self.config.embedding_size]
        context, looked_at = self.blend(weights).split_with_sizes(sizes, -1)
        return State(memory, context, looked_at, weights, scores)

    def inherit(self, state: State, parents: Tensor) -> State:
        """What the next step needs of each hypothesis's parent, a row of (batch × n)."""

        def of_parent(part: Tensor) -> Tensor:
            return torch.embedding(part.flatten(0, 1), parents)

        return State(tuple(map(of_parent, state.memory)), of_parent(state.context), *self.first[2:])

    def only(self, rows: list[int]) -> "Steps":
        return Steps(self.decoder, Source(*(part[rows] for part in self.source)))
