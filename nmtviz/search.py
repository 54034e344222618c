"""Beam search and forced decoding over pieces."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from math import inf

import numpy as np
import torch
from torch import Tensor

from nmtviz.devices import enough_memory
from nmtviz.model.decoder import Steps
from nmtviz.model.network import Network
from nmtviz.model.speed import likeliest
from nmtviz.trace import ALTERNATIVES, Choice, Moments, Trace, traces
from nmtviz.vocabulary import END, PAD, START, Encoded

_NOTHING_YET = Choice(START, parent=-1, step=-1, log_probability=0.0, total=0.0, moment=-1)


class Beam:
    """One sentence's likeliest unfinished translations.

    A translation that ends keeps its place, so the beam narrows until `width` have ended.
    """

    def __init__(self, width: int, limit: int) -> None:
        self.room, self.limit = width, limit
        self.choices: list[Choice] = []
        self.live = [(-1, _NOTHING_YET)]  # each hypothesis's last choice, after its number

    def grow(self, pieces: list[list[int]], log_p: list[list[float]], moment: int) -> None:
        """Keeps the best of the next `pieces` that each live hypothesis offers."""
        offers, floor = [], -inf
        for slot, (_, last) in enumerate(self.live):
            for piece, chance in zip(pieces[slot], log_p[slot], strict=True):  # best first
                if last.total + chance <= floor:
                    break
                offers.append((-last.total - chance, slot, piece, chance))
            if len(offers) >= self.room:
                offers.sort()
                floor = -offers[self.room - 1][0]  # what a later offer has to beat
        before, self.live = self.live, []
        for cost, slot, piece, chance in sorted(offers)[: self.room]:
            parent, last = before[slot]
            choice = Choice(piece, parent, last.step + 1, chance, -cost, moment + slot)
            if piece == END:
                self.room -= 1
            else:
                self.live.append((len(self.choices), choice))
            self.choices.append(choice)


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
    """Keeps the `width` likeliest translations of each source at each step.

    All start with `prefix`. `allowed(step)` marks the source pieces that attention may look at.
    """
    device = network.embeddings.device
    steps = read(network, sources)
    state, previous = steps.first, torch.full((len(sources), 1), START, device=device)
    beams = batch = [Beam(width, max(limit(source), len(prefix) + 1)) for source in sources]
    record, moment = [], 0

    for step in count():
        mask = allowed(step).to(device) if allowed else None
        state, prediction = network.advance(steps, state, previous, mask)
        log_p = network.logits(prediction.piece).log_softmax(-1)  # (batch, slots, pieces)
        log_p.narrow(-1, 0, END + (step == 0)).fill_(-inf)  # no special piece, no empty translation
        top_log_p, top = likeliest(log_p, max(width, ALTERNATIVES))
        record.append((state.weights, prediction.form, top_log_p, top))

        slots = previous.shape[1]
        for row, (beam, pieces, chances) in enumerate(
            zip(batch, top.tolist(), top_log_p.tolist(), strict=True)
        ):
            if step < len(prefix) or step + 1 == beam.limit:
                only = prefix[step] if step < len(prefix) else END
                pieces, chances = [[only]] * slots, log_p[row, :, only, None].tolist()
            beam.grow(pieces, chances, moment + row * slots)

        # Finished sentences leave the batch together, once there are enough to repay the copying.
        staying = [row for row, beam in enumerate(batch) if beam.live]
        if not staying:
            break
        if len(staying) < 0.9 * len(batch):
            batch, steps = [batch[row] for row in staying], steps.only(staying)
        parents, previous = _next_inputs(batch, moment).to(device).unbind()
        state = steps.inherit(state, parents)
        moment += len(top) * slots

    moments = Moments(
        *(torch.cat([x.flatten(0, 1) for x in part]) for part in zip(*record, strict=True))
    )
    choices, limits = [beam.choices for beam in beams], [beam.limit for beam in beams]
    return traces(network, sources, choices, moments, length_penalty, limits)


def _next_inputs(beams: list[Beam], first_moment: int) -> Tensor:
    """Each live hypothesis's row in the last step, and its piece: (2, batch, slots)."""
    slots = max(len(beam.live) for beam in beams)
    parents, pieces = [], []
    for beam in beams:
        idle = slots - len(beam.live)
        parents.append([last.moment - first_moment for _, last in beam.live] + [0] * idle)
        pieces.append([last.piece for _, last in beam.live] + [PAD] * idle)
    return torch.from_numpy(np.array([parents, pieces]))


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
    chances = enumerate(log_p.gather(1, target[real][:, None])[:, 0].tolist())
    log_p[:, :END] = -inf
    moments = Moments(state.weights[real], prediction.form[real], *likeliest(log_p, ALTERNATIVES))
    choices: list[list[Choice]] = [[] for _ in targets]
    for own, wanted in zip(choices, targets, strict=True):
        total = 0.0
        for step, piece in enumerate(wanted.ids):
            moment, chance = next(chances)
            total += chance
            own.append(Choice(piece, step - 1, step, chance, total, moment))
    return traces(network, sources, choices, moments, length_penalty, [inf] * len(sources))
