"""Brings the tensors of a format 1 file up to date. Only names changed, and one shape."""

from torch import Tensor

_RENAMED = {  # starts of names
    "embeddings": "embedding.E.weight",
    "form_embeddings": "embedding.forms.weight",
    "encoder.readers.0": "encoder.forward_rnn",
    "encoder.readers.1": "encoder.backward_rnn",
    "decoder.attention.v": "decoder.attention.score.v.weight",
    "decoder.attention": "decoder.attention.score",
    "output.bias": "readout.E.bias",
    "output.form": "readout.form",
    "output.glance": "glance",
}


def upgraded(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Takes the weights, their scales, or the optimiser's memory of them."""
    return dict(_upgraded(name, tensor) for name, tensor in tensors.items())


def _upgraded(name: str, tensor: Tensor) -> tuple[str, Tensor]:
    if name.startswith("decoder.attention.v") and tensor.dim() == 1:
        tensor = tensor[None]  # the vector v became a layer with one output
    for old, new in _RENAMED.items():
        if name.startswith(old):
            return new + name.removeprefix(old), tensor
    return name, tensor
