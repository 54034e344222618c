import copy

import numpy as np
import pytest
import reference
import torch
from support import CHOICES, examples_of, untrained, vocabulary

from nmtviz.errors import UserError
from nmtviz.model.config import PRESETS, Generation, ModelConfig
from nmtviz.training.batches import collate
from nmtviz.training.loss import Loss

PAIRS = [("The black CAT sleeps.", "Le chat noir dort."), ("cat", "Le chat")]


@pytest.mark.parametrize("config", CHOICES.values(), ids=CHOICES)
def test_a_padded_batch_follows_the_equations(config):
    network, batch = untrained(config).network, collate(examples_of(PAIRS))
    with torch.no_grad():
        looks = network.teacher_force(network.encode(*batch[:2]), batch.target).weights
        probabilities = network(*batch[:3]).exp()
    assert (looks is not None) == config.attends
    for row, (source, forms, target, *_) in enumerate(examples_of(PAIRS)):
        for step, (weights, expected) in enumerate(reference.run(network, source, forms, target)):
            np.testing.assert_allclose(probabilities[row, step], expected, atol=1e-5)
            if config.attends:
                np.testing.assert_allclose(looks[row, step, : len(source)], weights, atol=1e-5)
                assert not looks[row, step, len(source) :].any()


@pytest.mark.parametrize("which", ["network", "fast", "rounded"])
@torch.inference_mode()
def test_a_deep_copy_is_a_true_copy(english, which):
    original = getattr(english, which)
    source, forms = (torch.tensor([row]) for row in english.vocabulary.pieces("a red car"))
    before = original(source, forms, source)
    same, changed = copy.deepcopy(original), copy.deepcopy(original)
    for name, parameter in changed.named_parameters():
        if name.endswith("E.weight"):
            parameter.neg_()
    assert torch.equal(same(source, forms, source), before)
    assert (changed(source, forms, source) - before).abs().max() > 1
    assert torch.equal(original(source, forms, source), before)


def test_a_models_kind_has_a_name():
    kinds = [PRESETS[name].generation for name in ("baseline", "attention", "paper")]
    assert kinds == [Generation.FIXED_VECTOR, Generation.ATTENTION, Generation.ATTENTION]


def test_the_sampled_softmax_estimates_the_whole_one():
    network, batch = untrained().network, collate(examples_of(PAIRS))
    whole = Loss(network, vocabulary(), 0, 0.0)(batch, torch.tensor(0.0))[1]
    sampled = Loss(network, vocabulary(), 150, 0.0)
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


def test_the_coverage_penalty_counts_what_each_source_piece_lacks_of_one_look():
    network, batch = untrained().network, collate(examples_of(PAIRS))
    with torch.no_grad():
        without, with_it = (Loss(network, vocabulary(), 0, 0.0, c)(batch, 0.0)[0] for c in (0, 0.5))
    expected = 0
    for source, forms, target, *_ in examples_of(PAIRS):
        received = sum(weights for weights, _ in reference.run(network, source, forms, target))
        expected -= np.log(np.minimum(received, 1)).sum()
    assert expected > 0
    assert float(with_it - without) == pytest.approx(0.5 * expected, abs=1e-3)


def test_dropping_attention_drops_its_settings():
    assert PRESETS["tutorial"].changed(context="fixed").score == "additive"
