"""What training minimises: the surprise at the right translation, plus two terms for attention."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from nmtviz.model.network import Network
from nmtviz.model.speed import rows
from nmtviz.training.batches import Batch
from nmtviz.vocabulary import PAD, Vocabulary


class Loss:
    def __init__(self, network: Network, vocabulary: Vocabulary, samples: int) -> None:
        self.network = network
        self.chance: Tensor | None = None
        if 0 < samples < len(vocabulary):
            weight = torch.from_numpy(vocabulary.counts[1] + 1).sqrt()
            self.chance = (samples * weight / weight.sum()).clamp(0.02, 1)

    def __call__(self, batch: Batch, penalty: Tensor) -> tuple[Tensor, Tensor]:
        """The loss to minimise and its surprise part alone, each summed over the target pieces."""
        network, config = self.network, self.network.config
        steps = network.read(batch.source, batch.source_forms)
        state, prediction = network.follow(steps, batch.target)
        real = batch.target != PAD
        rivals = self._rivals(batch)
        surprise = (_Surprise.apply(prediction.piece, *rivals) * real).sum()
        forms = network.form_logits(prediction.form, batch.target).float()
        misspelt = -forms.log_softmax(-1).gather(-1, batch.target_forms[..., None])[..., 0]
        loss = surprise + (misspelt * real).sum()
        if config.attends:
            entropy = -(state.weights * state.weights.clamp(min=1e-9).log()).sum(-1)
            loss = loss + penalty * (entropy * real).sum()
        if config.attends and config.glance_loss:
            # Any annotation can carry a word's meaning, but only that word's own embedding can. So
            # guessing from the blended embeddings alone rewards looking at the word itself.
            guess = network.output.glance(state.looked_at)
            loss = loss + config.glance_loss * (_Surprise.apply(guess, *rivals) * real).sum()
        return loss, surprise.detach()

    def _rivals(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The rows of the output layer to score against, and the target's places among them.

        After Jean et al. (2015): the batch's own pieces and a sample of the others, each raised by
        its chance of being drawn, so that the softmax's denominator is right on average.
        """
        embeddings, bias = self.network.embeddings, self.network.output.bias
        if self.chance is None:
            return embeddings, bias, batch.target
        chance = self.chance.clone()
        chance[batch.source] = chance[batch.target] = 1
        drawn = torch.rand_like(chance) < chance
        chosen = drawn.nonzero()[:, 0]
        places = drawn.cumsum(0) - 1
        return (
            rows(embeddings, chosen),
            bias[chosen] - chance[chosen].log(),
            places[batch.target],
        )


class _Surprise(torch.autograd.Function):
    """-log softmax(E t + b)[target], whose gradient at the logits is softmax - onehot.

    Written out, it passes over the large matrix of logits once and not five times.
    """

    @staticmethod
    def forward(ctx: Any, t: Tensor, embeddings: Tensor, bias: Tensor, target: Tensor) -> Tensor:
        embeddings, target = embeddings.to(t.dtype), target.reshape(-1, 1)
        error = functional.linear(t.flatten(0, 1), embeddings, bias.to(t.dtype))
        error = error.softmax(-1, dtype=t.dtype)
        right = error.gather(1, target)
        ctx.save_for_backward(t, embeddings, error.scatter_(1, target, right - 1))
        return -right.float().clamp(min=1e-30).log().view(t.shape[:2])

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        t, embeddings, error = ctx.saved_tensors
        scale = gradients[0].reshape(-1, 1).to(t.dtype)
        of_rows = torch.cat([scale * t.flatten(0, 1), scale], 1).T @ error
        return (scale * (error @ embeddings)).view_as(t), of_rows[:-1].T, of_rows[-1], None
