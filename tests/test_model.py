import numpy as np
import pytest
import reference
import torch
from support import CHOICES, untrained, vocabulary

from nmtviz.errors import UserError
from nmtviz.model import attention, decoder, encoder, speed
from nmtviz.model.config import PRESETS, ModelConfig
from nmtviz.training.batches import collate
from nmtviz.training.gradients import rounded_up
from nmtviz.training.loss import Loss, _Surprise

PAIRS = [("The black CAT sleeps.", "Le chat noir dort."), ("cat", "Le chat")]
each_choice = pytest.mark.parametrize("config", CHOICES.values(), ids=CHOICES)


def examples():
    return [(*vocabulary().pieces(s), *vocabulary().pieces(t)) for s, t in PAIRS]


@each_choice
def test_a_padded_batch_follows_the_equations(config):
    network, batch = untrained(config).network, collate(examples())
    with torch.no_grad():
        state, prediction = network.follow(network.read(*batch[:2]), batch.target)
        probabilities = network.logits(prediction.piece).softmax(-1)
    for row, (source, forms, target, _) in enumerate(examples()):
        for step, (weights, expected) in enumerate(reference.run(network, source, forms, target)):
            np.testing.assert_allclose(state.weights[row, step, : len(source)], weights, atol=1e-5)
            np.testing.assert_allclose(probabilities[row, step], expected, atol=1e-5)
            assert not state.weights[row, step, len(source) :].any()


def gradients(config, batch):
    network = untrained(config).network
    for parameter in network.parameters():
        parameter.grad = torch.zeros_like(parameter)
    Loss(network, vocabulary(), 0)(batch, torch.tensor(0.1))[0].backward()
    return {name: parameter.grad for name, parameter in network.named_parameters()}


@each_choice
def test_shortcuts_and_padding_leave_gradients_as_they_are(config, monkeypatch):
    fast = gradients(config, rounded_up(collate(examples())))
    for module in (speed, attention, decoder, encoder):
        monkeypatch.setattr(module, "times", lambda matrix: lambda x: x @ matrix)

    def plain_surprise(t, embeddings, bias, target):
        return -(t @ embeddings.T + bias).log_softmax(-1).gather(-1, target[..., None])[..., 0]

    monkeypatch.setattr(_Surprise, "apply", plain_surprise)
    plain = gradients(config, collate(examples()))
    assert all(gradient.any() for gradient in plain.values())
    torch.testing.assert_close(fast, plain, atol=1e-4, rtol=1e-3)


def test_the_sampled_softmax_estimates_the_whole_one():
    network, batch = untrained().network, collate(examples())
    whole = Loss(network, vocabulary(), 0)(batch, torch.tensor(0.0))[1]
    sampled = Loss(network, vocabulary(), 150)
    draws = torch.stack([sampled(batch, torch.tensor(0.0))[1] for _ in range(30)])
    assert draws.std() > 0
    assert draws.mean().item() == pytest.approx(whole.item(), rel=0.02)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"context": "fixed", "score": "bilinear"}, "score"),
        ({"context": "fixed", "query": "previous"}, "query"),
        ({"context": "initial", "feed": "output"}, "feed"),
        ({"context": "fixed", "entropy_penalty": 0.3}, "entropy_penalty"),
        ({"cell": "transformer"}, "gru, lstm, rnn"),
        ({"decoder_size": 10**9}, "decoder_size"),
        ({"dropout": float("nan")}, "dropout"),
        ({"norm": "yes"}, "true or false"),
    ],
)
def test_meaningless_configs_are_refused(settings, named):
    with pytest.raises(UserError, match=named):
        ModelConfig(**settings)


def test_dropping_attention_drops_its_settings():
    assert PRESETS["tutorial"].changed(context="fixed").score == "additive"
