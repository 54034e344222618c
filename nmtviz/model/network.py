"""The whole encoder-decoder. `protocol.Model` says what each method takes and gives."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmtviz.model.attention import Attended
from nmtviz.model.config import ModelConfig
from nmtviz.model.decoder import Decoder, DecoderState
from nmtviz.model.dropout import Dropout
from nmtviz.model.embedding import Embedding
from nmtviz.model.encoder import Encoder, Source, mean
from nmtviz.model.output import Output
from nmtviz.model.protocol import Prediction
from nmtviz.model.readout import Readout
from nmtviz.text.pieces import PAD, START


class Network(nn.Module):
    def __init__(self, config: ModelConfig, pieces: int) -> None:
        super().__init__()
        self.config = config
        size = config.embedding_size
        self.embedding = Embedding(pieces, size)
        self.dropout = Dropout(config.dropout)
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.output = Output(config)
        self.readout = Readout(self.embedding)
        self.glance = nn.Linear(size, size) if config.attends and config.glance_loss else None

    def forward(self, pieces: Tensor, forms: Tensor, target: Tensor) -> Tensor:
        """The log-probability of every piece, at each step of the translations `target`."""
        return self.readout(self.teacher_force(self.encode(pieces, forms), target).piece)

    def encode(self, pieces: Tensor, forms: Tensor) -> DecoderState:
        x = self.dropout(self.embedding(pieces, forms))
        return self.decoder.start(self.encoder(x, pieces != PAD))

    def step(
        self, state: DecoderState, previous: Tensor, allowed: Tensor | None = None
    ) -> tuple[DecoderState, Prediction]:
        y = self.embedding(previous)
        state, attended = self.decoder(state, y, allowed)
        return state, self._predict(state.source, state.memory[0], attended, y)

    def reorder(
        self, state: DecoderState, parents: Tensor, sentences: Tensor | None = None
    ) -> DecoderState:
        source, keys, memory, context = state
        if sentences is not None:
            source = Source(*(part[sentences] for part in source))
            keys = None if keys is None else keys[sentences]
        memory = tuple(_rows(part, parents) for part in memory)
        context = source.summary if keys is None else _rows(context, parents)
        return DecoderState(source, keys, memory, context)

    def teacher_force(
        self, state: DecoderState, target: Tensor, allowed: Tensor | None = None
    ) -> Prediction:
        y = self.dropout(self.previous_pieces(target))
        return self._predict(state.source, *self.unroll(state, y, allowed), y)

    def previous_pieces(self, target: Tensor) -> Tensor:
        """The embedding of y_{i-1} for each step i."""
        return self.embedding(functional.pad(target[:, :-1], (1, 0), value=START))

    def unroll(
        self, state: DecoderState, y: Tensor, allowed: Tensor | None = None
    ) -> tuple[Tensor, Attended | None]:
        """The decoder's states, and what it attended to, with all the steps side by side."""
        states, looks = [], []
        for y_i in y.split(1, dim=1):
            state, attended = self.decoder(state, y_i, allowed)
            states.append(state.memory[0])
            looks.append(attended)
        if state.keys is None:
            return torch.cat(states, 1), None
        return torch.cat(states, 1), Attended(*(torch.cat(x, 1) for x in zip(*looks, strict=True)))

    def _predict(
        self, source: Source, s: Tensor, attended: Attended | None, y: Tensor
    ) -> Prediction:
        if attended is None:
            context = source.summary.expand(-1, s.shape[1], -1)
            average = mean(source.embedded, source.mask).expand(-1, s.shape[1], -1)
            return Prediction(*self.output(s, context, y, average))
        # Σ_j α_ij x_j: the source's embeddings, blended as its annotations are
        looked_at = attended.weights @ source.embedded
        t, form = self.output(s, attended.context, y, looked_at)
        glance = self.glance(looked_at) if self.training and self.glance else None
        return Prediction(t, form, attended.weights, glance)


def _rows(hypotheses: Tensor, rows: Tensor) -> Tensor:
    """Looks `rows` up among the hypotheses of all the sentences, counted through."""
    return torch.embedding(hypotheses.flatten(0, 1), rows)
