"""Beam search over pieces, for a batch of sentences."""

from collections.abc import Callable, Sequence
from itertools import count
from math import inf
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.batching import device_of, encode, encode_to_few_shapes
from nmtviz.decoding.beam import Beam
from nmtviz.decoding.edits import UNCONSTRAINED, Constraints
from nmtviz.decoding.trace import ALTERNATIVES, Record, Trace, traces, winning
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
    only_best: bool = False,
) -> list[Trace]:
    """Keeps the `width` likeliest translations of each source at each step.

    With `only_best`, the traces leave out every choice that did not lead to the winner.
    """
    device, readout, prefix = device_of(model), model.readout, constraints.prefix
    is_free = constraints is UNCONSTRAINED  # an edit's masks are as wide as its source
    state = (encode_to_few_shapes if is_free else encode)(model, sources)
    previous = torch.full((len(sources), 1), START, device=device)
    beams = [Beam(width, max(limit(source), len(prefix) + 1)) for source in sources]
    batch, records, first_row = beams, [], 0
    places = list(range(len(sources)))  # of the live hypotheses among all the batch's slots

    for step in count():
        state, prediction = model.step(state, previous, constraints.allowed(step))
        features, form, weights = (
            _live(tensor, places)
            for tensor in (prediction.piece, prediction.form, prediction.weights)
        )
        top_log_p, top, forced_log_p = _offers(readout, features, step, width, constraints)
        records.append(Record(weights, form, top_log_p, top))

        pieces, log_p, start = top.tolist(), top_log_p.tolist(), 0
        for beam in batch:
            own = slice(start, start + len(beam.live))
            if step < len(prefix) or step + 1 == beam.limit:
                only = [[constraints.forced(step)] for _ in beam.live]
                beam.grow(only, forced_log_p[own].tolist(), first_row + start)
            else:
                beam.grow(pieces[own], log_p[own], first_row + start)
            start = own.stop

        going_on = [sentence for sentence, beam in enumerate(batch) if beam.live]
        if not going_on:
            break
        staying = None
        if len(going_on) < STILL_WORTH_KEEPING * len(batch):
            batch = [batch[sentence] for sentence in going_on]
            staying = torch.tensor(going_on, device=device)
        inputs, places = _next_inputs(batch, places, first_row)
        parents, previous = inputs.to(device).unbind()
        state = model.reorder(state, parents, staying)
        first_row += len(top)

    choices, limits = [beam.choices for beam in beams], [beam.limit for beam in beams]
    if only_best:
        choices = [winning(own, length_penalty) for own in choices]
    return traces(readout, sources, choices, _joined(records), length_penalty, limits)


def _offers(
    readout: Callable[[Tensor], Tensor], features: Tensor, step: int, width: int, rules: Constraints
) -> Sequence[Tensor]:
    """The likeliest next pieces' log-probabilities, those pieces, and a forced piece's."""
    log_p = readout(features)  # (hypotheses, pieces)
    # No special piece is written, and no translation is empty.
    log_p.narrow(-1, 0, END if step else END + 1).fill_(-inf)
    if step == len(rules.prefix) and rules.banned_after_prefix is not None:
        log_p.masked_fill_(rules.banned_after_prefix, -inf)
    forced = log_p.narrow_copy(-1, rules.forced(step), 1)
    return *likeliest(log_p, max(width, ALTERNATIVES)), forced


def _live(tensor: Any, places: list[int]) -> Any:
    """From (batch, slots, …) to a row for each live hypothesis. None stays None."""
    if tensor is None:
        return None
    rows = tensor.flatten(0, 1)
    return rows if len(places) == len(rows) else rows[torch.tensor(places, device=rows.device)]


def _next_inputs(beams: list[Beam], places: list[int], first_row: int) -> tuple[Tensor, list[int]]:
    """Each slot's parent and piece, as (2, batch, slots), and the places of the slots in use.

    A beam that has narrowed leaves some of its slots idle.
    """
    slots = max(len(beam.live) for beam in beams)
    parents, pieces, new_places = [], [], list[int]()
    for sentence, beam in enumerate(beams):
        idle = slots - len(beam.live)
        parents.append([places[last.row - first_row] for _, last in beam.live] + [0] * idle)
        pieces.append([last.piece for _, last in beam.live] + [PAD] * idle)
        new_places.extend(range(sentence * slots, sentence * slots + len(beam.live)))
    return torch.from_numpy(np.array([parents, pieces])), new_places


def _joined(records: list[Record]) -> Record:
    weights, *others = zip(*records, strict=True)
    return Record(None if weights[0] is None else torch.cat(weights), *map(torch.cat, others))
