"""What training minimises: the right translation's cross-entropy, and three terms for attention."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from nmtviz.model.protocol import Model
from nmtviz.runtime.cross_entropy import linear_cross_entropy
from nmtviz.text.pieces import PAD
from nmtviz.text.vocabulary import Vocabulary
from nmtviz.training.batches import Batch

LEAST_CHANCE = 0.02  # so that even a piece that no target has is scored now and then
TINY = 1e-9  # in place of a weight of zero, whose logarithm is infinite


class Loss:
    def __init__(
        self,
        model: Model[Any],
        vocabulary: Vocabulary,
        samples: int,
        glance_loss: float,
        coverage: float = 0.0,
    ) -> None:
        self.model, self.glance_loss, self.coverage = model, glance_loss, coverage
        self.chance: Tensor | None = None  # each piece's, of being in the sampled softmax
        if 0 < samples < len(vocabulary):
            weight = torch.from_numpy(vocabulary.counts[1] + 1).sqrt()
            self.chance = (samples * weight / weight.sum()).clamp(LEAST_CHANCE, 1)

    def __call__(self, batch: Batch, penalty: Tensor) -> tuple[Tensor, Tensor]:
        """The loss to minimise and its cross-entropy part, each summed over the target pieces."""
        model = self.model
        state = model.encode(batch.source, batch.source_forms)
        prediction = model.teacher_force(state, batch.target)
        padding = batch.target == PAD

        def total(losses: Tensor) -> Tensor:
            return losses.masked_fill(padding, 0).sum()

        candidates = self._candidates(batch)
        cross_entropy = total(linear_cross_entropy(prediction.piece, *candidates))
        forms = model.readout.form_logits(prediction.form, batch.target).float()
        misspelt = functional.cross_entropy(forms.mT, batch.target_forms, reduction="none")
        loss = cross_entropy + total(misspelt)
        if prediction.weights is not None:
            entropy = -(prediction.weights * prediction.weights.clamp(min=TINY).log()).sum(-1)
            loss = loss + penalty * total(entropy)
        if prediction.weights is not None and self.coverage:
            # After Wu et al. (2016): over the whole translation, each source piece should get one
            # whole look. Without this, small words such as "the" are passed over.
            received = prediction.weights.masked_fill(padding[..., None], 0).sum(1)
            neglect = -received.clamp(TINY, 1).log()
            counts = (batch.source != PAD) & ~padding[:, :1]
            loss = loss + self.coverage * neglect.masked_fill(~counts, 0).sum()
        if prediction.glance is not None:
            # Any annotation can carry a word's meaning, but only that word's own embedding can. So
            # guessing from the blended embeddings alone rewards looking at the word itself.
            guessed = total(linear_cross_entropy(prediction.glance, *candidates))
            loss = loss + self.glance_loss * guessed
        return loss, cross_entropy.detach()

    def _candidates(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The readout's rows and biases to score against, and the target's places among them.

        After Jean et al. (2015): the batch's own pieces and a sample of the others, each raised by
        its chance of being drawn, so that the softmax's denominator is right on average.
        """
        layer = self.model.readout.E
        if self.chance is None:
            return layer.weight, layer.bias, batch.target
        chance = self.chance.clone()
        chance[batch.source] = chance[batch.target] = 1
        drawn = torch.rand_like(chance) < chance
        chosen = drawn.nonzero()[:, 0]
        places = drawn.cumsum(0) - 1
        rows = self.model.readout.embedding.E(chosen)
        return rows, layer.bias[chosen] - chance[chosen].log(), places[batch.target]
