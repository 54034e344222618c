"""Beam search and forced decoding over pieces, recording what happened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nmtviz.devices import enough_memory
from nmtviz.model.decoder import State, Steps
from nmtviz.model.encoder import Source
from nmtviz.model.network import Network
from nmtviz.vocabulary import END, PAD, START, Encoded

ALTERNATIVES = 5
BLOCK = 64


class Ending(NamedTuple):
    node: int
    score: float
    cut: bool


@dataclass
class Trace:
    """Every piece that entered one sentence's beam. Each array has a row for each such node."""

    parent: np.ndarray  # -1 at the first step
    step: np.ndarray
    piece: np.ndarray
    form: np.ndarray
    log_probability: np.ndarray
    weights: np.ndarray  # the attention with which the piece was chosen
    rivals: np.ndarray  # the likeliest pieces at that moment,
    rival_forms: np.ndarray  # how they would be written,
    rival_log_probability: np.ndarray  # and how likely they were
    endings: list[Ending]  # best first

    def path(self, node: int) -> list[int]:
        nodes = []
        while node >= 0:
            nodes.append(node)
            node = self.parent[node]
        return nodes[::-1]


def length_limit(source: Encoded) -> int:
    return 2 * len(source.ids) + 12


def pad(rows: Sequence[Sequence[int]]) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    padded = np.full((len(rows), lengths.max()), PAD)
    padded[np.arange(lengths.max()) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(padded)


def read(network: Network, sources: Sequence[Encoded]) -> Steps:
    device = network.embeddings.device
    ids, forms = pad([s.ids for s in sources]), pad([s.forms for s in sources])
    return network.read(ids.to(device), forms.to(device))


@torch.inference_mode()
@enough_memory("Use a shorter text, a narrower beam, or the CPU.")
def beam_search(
    network: Network,
    sources: Sequence[Encoded],
    width: int,
    length_penalty: float = 1.0,
    prefix: Sequence[int] = (),
    allowed: Callable[[int], Tensor] | None = None,
    limit: Callable[[Encoded], int] = length_limit,
) -> list[Trace]:
    """Keeps the `width` likeliest unfinished translations at each step.

    A translation that ends keeps its place, so the beam narrows until `width` have ended. All start
    with `prefix`. `allowed(step)` marks the source pieces that attention may look at.
    """
    device = network.embeddings.device
    steps = read(network, sources)
    state = steps.start()
    log = _Log(max(len(source.ids) for source in sources))
    last_step = np.array([max(limit(source), len(prefix) + 1) - 1 for source in sources])
    room = np.full(len(sources), width)
    sentences = np.arange(len(sources))  # the ones still in the batch
    totals = np.zeros((len(sources), 1))
    pieces = np.full((len(sources), 1), START)
    nodes = np.full((len(sources), 1), -1)

    for step in range(last_step.max() + 1):
        mask = allowed(step).to(device) if allowed else None
        state, prediction = network.advance(steps, state, _on(device, pieces), mask)
        log_p = network.logits(prediction.piece).log_softmax(-1)
        log_p[..., : END + (step == 0)] = -torch.inf  # no special piece, and no empty translation
        top_log_p, top = (_array(x) for x in _top(log_p, max(width, ALTERNATIVES)))

        # Each hypothesis offers its likeliest next pieces, or the only piece it is allowed.
        offers, offer_log_p = top[..., :width].copy(), top_log_p[..., :width].copy()
        cut = last_step[sentences] == step
        if step < len(prefix) or cut.any():
            only, rows = (prefix[step], slice(None)) if step < len(prefix) else (END, cut)
            offers[rows], offer_log_p[rows] = only, -np.inf
            offer_log_p[rows, :, 0] = _array(log_p[..., only])[rows]
        offer_totals = (totals[..., None] + offer_log_p).reshape(len(sentences), -1)
        best = np.argsort(-offer_totals, 1, kind="stable")[:, : room.max()]
        row = np.arange(len(sentences))[:, None]
        parents, choice = np.divmod(best, offers.shape[-1])
        totals, pieces = offer_totals[row, best], offers[row, parents, choice]
        kept = np.isfinite(totals) & (np.arange(best.shape[1]) < room[sentences, None])

        at = kept.nonzero()[0], parents[kept]
        earlier, nodes = nodes[at], np.full(kept.shape, -1)
        nodes[kept] = log.add(
            sentence=sentences[at[0]],
            parent=earlier,
            step=np.full(len(earlier), step),
            piece=pieces[kept],
            total=totals[kept],
            log_probability=offer_log_p[(*at, choice[kept])],
            weights=np.broadcast_to(_array(state.weights), (*top.shape[:2], log.longest))[at],
            known=_array(prediction.form)[at],
            rivals=top[at][:, :ALTERNATIVES],
            rival_log_probability=top_log_p[at][:, :ALTERNATIVES],
        )
        ended = kept & (pieces == END)
        room[sentences] -= ended.sum(1)
        totals[ended | ~kept] = -np.inf

        # Go on with the live hypotheses, and with the sentences that have any.
        live = np.isfinite(totals).sum(1)
        if not live.any():
            break
        row = row[live > 0] if np.count_nonzero(live) < 0.9 * len(live) else row
        order = np.argsort(-totals, 1, kind="stable")[row[:, 0], : live.max()]
        totals, pieces, nodes, parents = (x[row, order] for x in (totals, pieces, nodes, parents))
        if len(row) < len(sentences):
            sentences, staying = sentences[row[:, 0]], _on(device, row[:, 0])
            steps = Steps(network.decoder, Source(*(part[staying] for part in steps.source)))
        state = _reorder(state, row, parents)
    return log.traces(network, sources, length_penalty, last_step)


@torch.inference_mode()
@enough_memory("Use a shorter text, a narrower beam, or the CPU.")
def force(
    network: Network,
    sources: Sequence[Encoded],
    targets: Sequence[Encoded],
    length_penalty: float = 1.0,
) -> list[Trace]:
    """Makes the model write each of `targets`, and records it as a beam of one."""
    target = pad([target.ids for target in targets]).to(network.embeddings.device)
    state, prediction = network.follow(read(network, sources), target)
    real = target != PAD
    log_p = network.logits(prediction.piece[real]).log_softmax(-1)
    chosen = _array(log_p.gather(1, target[real][:, None]))[:, 0]
    log_p[:, :END] = -torch.inf
    top_log_p, top = _top(log_p, ALTERNATIVES)
    sentence, step = _array(real).nonzero()
    log = _Log(state.weights.shape[-1])
    log.add(
        sentence=sentence,
        parent=np.where(step > 0, np.arange(len(step)) - 1, -1),
        step=step,
        piece=_array(target[real]),
        total=np.bincount(sentence, chosen)[sentence],
        log_probability=chosen,
        weights=_array(state.weights[real]),
        known=_array(prediction.form[real]),
        rivals=_array(top),
        rival_log_probability=_array(top_log_p),
    )
    return log.traces(network, sources, length_penalty, np.full(len(sources), -1))


class _Log:
    """The nodes of a whole batch, in the order they were made."""

    def __init__(self, longest: int) -> None:
        self.longest = longest
        self.count = 0
        self.entries: list[dict[str, np.ndarray]] = []

    def add(self, **columns: np.ndarray) -> np.ndarray:
        """Returns the new nodes' numbers."""
        self.entries.append(columns)
        first, self.count = self.count, self.count + len(columns["piece"])
        return np.arange(first, self.count)

    def traces(
        self, network: Network, sources: Sequence[Encoded], penalty: float, last_step: np.ndarray
    ) -> list[Trace]:
        columns = {
            name: np.concatenate([e[name] for e in self.entries]) for name in self.entries[0]
        }
        device = network.embeddings.device
        known = _on(device, columns.pop("known"))[:, None].to(network.embeddings.dtype)
        pieces = _on(device, np.column_stack([columns["piece"], columns["rivals"]]))
        forms = _array(network.form_logits(known, pieces).argmax(-1))
        columns["form"], columns["rival_forms"] = forms[:, 0], forms[:, 1:]
        sentence = columns.pop("sentence")
        scores = columns.pop("total") / (columns["step"] + 1.0) ** penalty
        traces = []
        for index, source in enumerate(sources):
            nodes = np.flatnonzero(sentence == index)
            own = {name: column[nodes] for name, column in columns.items()}
            own["parent"] = np.where(own["parent"] < 0, -1, nodes.searchsorted(own["parent"]))
            own["weights"] = own["weights"][:, : len(source.ids)]
            endings = [
                Ending(
                    node, float(scores[nodes[node]]), bool(own["step"][node] == last_step[index])
                )
                for node in np.flatnonzero(own["piece"] == END).tolist()
            ]
            traces.append(Trace(**own, endings=sorted(endings, key=lambda ending: -ending.score)))
        return traces


def _top(log_p: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`. The best pieces lie in the blocks with the best maxima, which are quick to find."""
    size = log_p.shape[-1]
    if size % BLOCK or size < 4 * BLOCK * count:
        values, pieces = log_p.topk(min(count, size))
        return values, pieces
    blocks = log_p.unflatten(-1, (-1, BLOCK)).amax(-1).topk(count, sorted=False).indices
    among = (BLOCK * blocks[..., None] + torch.arange(BLOCK, device=log_p.device)).flatten(-2)
    values, places = log_p.gather(-1, among).topk(count)
    return values, among.gather(-1, places)


def _reorder(state: State, rows: np.ndarray, parents: np.ndarray) -> State:
    """Gives each hypothesis its parent's state. A part that all hypotheses share stays shared."""
    batch, width = state.memory[0].shape[:2]
    flat = _on(state.context.device, (rows * width + parents).ravel())

    def pick(part: Tensor) -> Tensor:
        if part.shape[1] < width:
            return part if len(rows) == batch else part[rows[:, 0]]
        return part.flatten(0, 1).index_select(0, flat).unflatten(0, parents.shape)

    return State(tuple(map(pick, state.memory)), *map(pick, state[1:]))


def _array(tensor: Tensor) -> np.ndarray:
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).cpu().numpy()


def _on(device: torch.device, array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(device)
