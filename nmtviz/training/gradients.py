"""One batch's forward and backward pass, in the fastest way that its device has."""

import torch
from torch import Tensor

from nmtviz import devices
from nmtviz.model.network import Network
from nmtviz.model.speed import fusing
from nmtviz.training.batches import Batch
from nmtviz.training.loss import Loss
from nmtviz.training.recipe import Recipe
from nmtviz.vocabulary import END, PAD, Vocabulary


class Gradients:
    """On CUDA, each shape of batch is recorded once as a graph, and then replayed in one launch."""

    def __init__(self, network: Network, vocabulary: Vocabulary, recipe: Recipe) -> None:
        self.device = network.embeddings.device
        on_cpu = self.device.type == "cpu"
        self.loss = Loss(network, vocabulary, recipe.softmax_samples if on_cpu else 0)
        self.fuse = recipe.compile and on_cpu
        self.tensors = []  # they never move, since graphs write to their addresses
        for parameter in network.parameters():
            parameter.grad = torch.zeros_like(parameter)
            self.tensors.append(parameter.grad)
        self.factors = torch.zeros(2, device=self.device)
        self.graphs: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, Batch, Tensor]] = {}
        self.pool = torch.cuda.graph_pool_handle() if self.device.type == "cuda" else None

    def add(self, batch: Batch, penalty: float, scale: float) -> Tensor:
        """Adds `scale` times the batch's gradient to the parameters', and returns its surprise."""
        self.factors.copy_(torch.tensor([penalty, scale]))
        if self.device.type != "cuda":
            return self._run(self._placed(batch))
        batch = rounded_up(batch)
        shape = (*batch.source.shape, *batch.target.shape)
        if shape not in self.graphs:
            return self._record(shape, self._placed(batch))
        graph, inputs, surprise = self.graphs[shape]
        for place, tensor in zip(inputs, batch, strict=True):
            place.copy_(tensor)
        graph.replay()
        return surprise.clone()

    def _placed(self, batch: Batch) -> Batch:
        return Batch(*(tensor.to(self.device) for tensor in batch))

    def _run(self, batch: Batch) -> Tensor:
        kind, half = self.device.type, devices.gains_from_bfloat16(self.device)
        with torch.autocast(kind, torch.bfloat16, half, cache_enabled=False), fusing(self.fuse):
            loss, surprise = self.loss(batch, self.factors[0])
        (loss * self.factors[1]).backward()
        return surprise

    def _record(self, shape: tuple[int, ...], batch: Batch) -> Tensor:
        """The warm-up that recording needs is this batch's real pass. Recording runs nothing."""
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            surprise = self._run(batch)
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self.pool):
            self.graphs[shape] = graph, batch, self._run(batch)
        return surprise


def rounded_up(batch: Batch) -> Batch:
    """The same batch, padded to one of a few shapes. Added sentences are empty and cost nothing."""

    def size(count: int) -> int:  # 4, 8, 12, 16, 24, 32, 48, 64 …
        step = max(4, 1 << max(0, count.bit_length() - 2))
        return -(-count // step) * step

    sentences = len(batch.source)
    padded = Batch(
        *(
            torch.nn.functional.pad(
                t, (0, size(t.shape[1]) - t.shape[1], 0, size(sentences) - sentences), value=PAD
            )
            for t in batch
        )
    )
    padded.source[sentences:, 0] = END
    return padded
