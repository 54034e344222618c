"""The whole encoder-decoder, around one table of embeddings."""

import torch
from torch import Tensor, nn

from nmtviz.model.config import ModelConfig
from nmtviz.model.decoder import Decoder, State, Steps
from nmtviz.model.dropout import Dropout
from nmtviz.model.encoder import Encoder
from nmtviz.model.output import FORMS, Output, Prediction
from nmtviz.model.speed import Product, linear, pack, rows, tabulated
from nmtviz.vocabulary import PAD, START


class Network(nn.Module):
    def __init__(self, config: ModelConfig, pieces: int) -> None:
        super().__init__()
        self.config = config
        size = config.embedding_size
        self.embeddings = nn.Parameter(torch.randn(pieces, size) / (2 * size**0.5))
        self.form_embeddings = nn.Parameter(torch.randn(FORMS, size) / 4)
        self.dropout = Dropout(config.dropout)
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.output = Output(config, pieces)
        # Three functions of a piece alone, which `freeze` turns into tables.
        self.embed: Product = self._embed  # y
        self.as_word: Product = lambda piece: self.decoder.W(self.embed(piece))  # W y
        self.as_form: Product = lambda piece: self.output.form_of_piece(self.embed(piece))

    def freeze(self, bfloat16: bool) -> None:
        """Gets ready to translate fast. After this the network cannot be trained or moved."""
        for name, weight in self.named_parameters():
            # Rounding inside attention's score would show in the matrix. Elsewhere it does not.
            if bfloat16 and not name.startswith("decoder.attention."):
                weight.data = weight.data.bfloat16()
        pack(self.requires_grad_(False).eval())
        every_piece = torch.arange(len(self.embeddings), device=self.embeddings.device)
        self.embed = tabulated(self.embed, every_piece)
        self.as_word = tabulated(self.as_word, every_piece)
        self.as_form = tabulated(self.as_form, every_piece)

    def _embed(self, pieces: Tensor) -> Tensor:
        # As inputs, all embeddings have one length. Left free, they grow until the gates saturate.
        return nn.functional.rms_norm(rows(self.embeddings, pieces), (self.config.embedding_size,))

    def read(self, pieces: Tensor, forms: Tensor) -> Steps:
        """Encodes padded sources (batch, source)."""
        embedded = self.embed(pieces) + nn.functional.embedding(forms, self.form_embeddings)
        return Steps(self.decoder, self.encoder(self.dropout(embedded), pieces != PAD))

    def advance(
        self, steps: Steps, state: State, previous: Tensor, allowed: Tensor | None = None
    ) -> tuple[State, Prediction]:
        """One step, after the pieces `previous` (batch, hypotheses)."""
        state = steps.step(state, self.as_word(previous), allowed)
        return state, self.output(state, self.embed(previous))

    def follow(self, steps: Steps, target: Tensor) -> tuple[State, Prediction]:
        """Every step of known translations (batch, target), laid side by side."""
        previous = nn.functional.pad(target[:, :-1], (1, 0), value=START)
        embedded = self.dropout(self.embed(previous))
        states = [steps.first]
        for word in self.decoder.W(embedded.transpose(0, 1).contiguous()):
            states.append(steps.step(states[-1], word[:, None]))
        memories, *others = zip(*states[1:], strict=True)
        s = torch.cat([memory[0] for memory in memories], 1)
        state = State((s,), *(torch.cat(parts, 1) for parts in others))
        return state, self.output(state, embedded)

    def logits(self, t: Tensor) -> Tensor:
        # p(y_i) = softmax(E t_i + b)
        return linear(t, self.embeddings, self.output.bias)

    def form_logits(self, known: Tensor, pieces: Tensor) -> Tensor:
        """Scores for each case and spacing of `pieces`."""
        hidden = (known + self.as_form(pieces)).relu()
        return self.output.form(hidden) + nn.functional.embedding(pieces, self.output.form_bias)
