"""Beam search over pieces, for a batch of sentences."""

from collections.abc import Callable, Sequence
from itertools import count
from math import inf
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, encode
from nmtviz.decoding.beam import Beam
from nmtviz.decoding.edits import UNCONSTRAINED, Constraints
from nmtviz.decoding.trace import ALTERNATIVES, Record, Trace, traces
from nmtviz.model.protocol import Model
from nmtviz.runtime.devices import enough_memory
from nmtviz.runtime.topk import likeliest
from nmtviz.text.labels import Encoded
from nmtviz.text.pieces import END, PAD, START

STILL_WORTH_KEEPING = 0.9  # finished sentences leave together, once fewer than this share go on


def length_limit(source: Encoded) -> int:
    return 2 * len(source.ids) + 12


@torch.inference_mode()
@enough_memory("Use a shorter text, a narrower beam, or the CPU.")
def beam_search(
    model: Model[Any],
    sources: Sequence[Encoded],
    width: int,
    length_penalty: float = 1.0,
    constraints: Constraints = UNCONSTRAINED,
    limit: Callable[[Encoded], int] = length_limit,
) -> list[Trace]:
    """Keeps the `width` likeliest translations of each source at each step."""
    device, readout, prefix = device_of(model), model.readout, constraints.prefix
    state = encode(model, sources)
    previous = torch.full((len(sources), 1), START, device=device)
    beams = [Beam(width, max(limit(source), len(prefix) + 1)) for source in sources]
    batch, records, first_row = beams, [], 0

    for step in count():
        state, prediction = model.step(state, previous, constraints.allowed(step))
        log_p = readout(prediction.piece)  # (batch, slots, pieces)
        # No special piece is written, and no translation is empty.
        log_p.narrow(-1, 0, END if step else END + 1).fill_(-inf)
        if step == len(prefix) and constraints.banned_after_prefix is not None:
            log_p.masked_fill_(constraints.banned_after_prefix, -inf)
        top_log_p, top = likeliest(log_p, max(width, ALTERNATIVES))
        records.append(Record(prediction.weights, prediction.form, top_log_p, top))

        slots = previous.shape[1]
        offers = zip(batch, top.tolist(), top_log_p.tolist(), strict=True)
        for sentence, (beam, pieces, log_probabilities) in enumerate(offers):
            if step < len(prefix) or step + 1 == beam.limit:
                only = prefix[step] if step < len(prefix) else END
                pieces = [[only] for _ in range(slots)]
                log_probabilities = log_p[sentence, :, only, None].tolist()
            beam.grow(pieces, log_probabilities, first_row + sentence * slots)

        going_on = [sentence for sentence, beam in enumerate(batch) if beam.live]
        if not going_on:
            break
        staying = None
        if len(going_on) < STILL_WORTH_KEEPING * len(batch):
            batch = [batch[sentence] for sentence in going_on]
            staying = torch.tensor(going_on, device=device)
        parents, previous = _next_inputs(batch, first_row).to(device).unbind()
        state = model.reorder(state, parents, staying)
        first_row += len(top) * slots

    choices, limits = [beam.choices for beam in beams], [beam.limit for beam in beams]
    return traces(readout, sources, choices, _joined(records), length_penalty, limits)


def _next_inputs(beams: list[Beam], first_row: int) -> Tensor:
    """Each live hypothesis's row in the last step, and its piece: (2, batch, slots)."""
    slots = max(len(beam.live) for beam in beams)
    parents, pieces = [], []
    for beam in beams:
        idle = slots - len(beam.live)
        parents.append([last.row - first_row for _, last in beam.live] + [0] * idle)
        pieces.append([last.piece for _, last in beam.live] + [PAD] * idle)
    return torch.from_numpy(np.array([parents, pieces]))


def _joined(records: list[Record]) -> Record:
    """From a (batch, slots, …) record for each step, one with a row for each hypothesis's step."""

    def rows(steps: Sequence[Tensor]) -> Tensor:
        return torch.cat([tensor.flatten(0, 1) for tensor in steps])

    weights, *others = zip(*records, strict=True)
    return Record(None if weights[0] is None else rows(weights), *map(rows, others))
