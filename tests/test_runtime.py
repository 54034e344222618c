"""Each speed trick gives the plain model's outputs and gradients."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CHOICES, examples_of, untrained, vocabulary
from torch.nn import functional

from nmtviz.runtime import devices, inference, packing
from nmtviz.runtime.inference import for_inference
from nmtviz.runtime.topk import likeliest
from nmtviz.runtime.training import for_training
from nmtviz.store import checkpoint
from nmtviz.training import loss
from nmtviz.training.batches import collate, rounded_up

texts = st.text("acehlt T.", min_size=1, max_size=12)
batches = st.lists(st.tuples(texts, texts), min_size=1, max_size=3).map(examples_of).map(collate)
each_choice = pytest.mark.parametrize("config", CHOICES.values(), ids=CHOICES)


def outputs(model, batch):
    with torch.inference_mode():
        prediction = model.teacher_force(model.encode(*batch[:2]), batch.target)
        return model.readout(prediction.piece), prediction.form, prediction.weights


@each_choice
@settings(max_examples=6)
@given(batch=batches, seed=st.integers(0, 99), storage=st.sampled_from(["float32", "int8"]))
def test_the_inference_twin_computes_the_same(config, tmp_path_factory, batch, seed, storage):
    path = tmp_path_factory.mktemp("twin") / "model"
    checkpoint.save(untrained(config, seed), path, storage)
    plain = checkpoint.load(path).network
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inference, "WORTH_PACKING", 0)
        fast = for_inference(plain)
    torch.testing.assert_close(outputs(fast, batch), outputs(plain, batch), atol=1e-4, rtol=1e-4)


def gradients(network, model, batch):
    for parameter in network.parameters():
        parameter.grad = torch.zeros_like(parameter)
    total, _ = loss.Loss(model, vocabulary(), 0, 0.3, 0.2)(batch, torch.tensor(0.1))
    total.backward()
    return total, {name: parameter.grad for name, parameter in network.named_parameters()}


def plain_cross_entropy(t, weight, bias, target):
    return functional.cross_entropy(functional.linear(t, weight, bias).mT, target, reduction="none")


@each_choice
@settings(max_examples=6)
@given(batch=batches, seed=st.integers(0, 99))
def test_the_training_twin_and_padding_leave_gradients_as_they_are(config, batch, seed):
    network = untrained(config.changed(dropout=0.0), seed).network.train()
    twin = for_training(network, compiled=False)
    gradients(network, twin, batch)  # a pass leaves nothing behind for the next
    fast = gradients(network, twin, rounded_up(batch))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loss, "linear_cross_entropy", plain_cross_entropy)
        plain = gradients(network, network, batch)
    torch.testing.assert_close(fast, plain, atol=2e-4, rtol=1e-3)


@each_choice
def test_every_parameter_learns(config):
    network = untrained(config).network.train()
    batch = collate(examples_of([("The black CAT sleeps.", "Le chat noir dort."), ("cat", "chat")]))
    _, found = gradients(network, for_training(network, compiled=False), batch)
    assert [name for name, gradient in found.items() if not gradient.any()] == []


def test_making_a_twin_leaves_the_plain_model_as_it_was():
    network = untrained().network
    before = repr(network), [type(module) for module in network.modules()], network.training
    for_inference(network, rounded=True, bfloat16=True), for_training(network, compiled=False)
    assert (repr(network), [type(m) for m in network.modules()], network.training) == before


@given(st.integers(0, 999), st.sampled_from([300, 8192, 16000, 24064]), st.integers(1, 12))
def test_the_blockwise_top_is_the_true_top(seed, size, count):
    values = torch.randn(2, 3, size, generator=torch.Generator().manual_seed(seed))
    torch.testing.assert_close(likeliest(values, count), tuple(values.topk(count)))


@pytest.mark.parametrize("missing", [["quantized"], ["mkldnn"], ["quantized", "mkldnn"]])
def test_without_the_private_kernels_the_results_are_the_same(english, monkeypatch, missing):
    source, forms = (torch.tensor([row]) for row in english.vocabulary.pieces("a red car"))
    for namespace in missing:
        monkeypatch.setattr(torch.ops, namespace, object(), raising=False)
    monkeypatch.setattr(packing, "_works", packing._works.__wrapped__)
    with torch.inference_mode():
        found = for_inference(english.network)(source, forms, source)
        torch.testing.assert_close(found, english.network(source, forms, source), atol=1e-3, rtol=0)


def test_a_kernel_is_judged_alike_in_the_midst_of_training():
    with torch.autocast("cpu", torch.bfloat16):
        in_training = packing._works.__wrapped__(packing._onednn)
    assert in_training == packing._works.__wrapped__(packing._onednn)


@pytest.mark.parametrize("abilities", [{}, {"avx512_bf16": False}, {"avx512_bf16": True}])
def test_avx512_alone_is_no_reason_for_bfloat16(monkeypatch, abilities):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: abilities)
    assert devices.gains_from_bfloat16(devices.CPU) == any(abilities.values())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("kernels", ["all", "public"])
@settings(max_examples=5)
@given(seed=st.integers(0, 99), rows=st.integers(1, 9))
def test_the_rounded_readout_is_close_to_the_plain_one(english, kernels, dtype, seed, rows):
    layer = english.network.readout.E
    x = torch.randn(rows, layer.in_features, generator=torch.Generator().manual_seed(seed))
    with pytest.MonkeyPatch.context() as patch, torch.inference_mode():
        if kernels == "public":
            patch.setattr(packing, "_works", lambda *_: False)
        rounded, plain = packing.PackedLinear(layer, dtype, coarse=True)(x), layer(x)
    assert (rounded - plain).abs().max() < 0.02 * plain.abs().max()
    if dtype == torch.float32:  # and its best scores are the true ones
        torch.testing.assert_close(rounded.topk(3).values, plain.topk(3).values)
