"""What a search leaves behind: each piece it chose, and what the model saw when it chose it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nmtviz.decoding.beam import Choice
from nmtviz.model.readout import Readout
from nmtviz.text.labels import Encoded
from nmtviz.text.pieces import END

ALTERNATIVES = 5


class Record(NamedTuple):
    """A row for each time that a hypothesis took a step."""

    weights: Tensor | None  # where it looked
    form_features: Tensor
    top_log_probabilities: Tensor
    top_pieces: Tensor  # the likeliest next pieces


class Ending(NamedTuple):
    choice: int
    score: float
    cut: bool


@dataclass
class Trace:
    """One sentence's search. Each list and array has an entry for each choice."""

    choices: list[Choice]
    forms: list[int]
    weights: np.ndarray | None
    top_pieces: np.ndarray
    top_forms: np.ndarray
    top_log_probabilities: np.ndarray
    endings: list[Ending]  # best first

    def path(self, last: int) -> list[int]:
        """The choices that lead to the choice `last`, and that one."""
        return _path(self.choices, last)


def winning(choices: list[Choice], length_penalty: float) -> list[Choice]:
    """The choices of the best translation, as if a beam of one had made them."""
    best = _endings(choices, length_penalty, inf)[0]
    return [choices[i]._replace(parent=choices[i].step - 1) for i in _path(choices, best.choice)]


def traces(
    readout: Readout,
    sources: Sequence[Encoded],
    choices: Sequence[list[Choice]],
    record: Record,
    length_penalty: float,
    limits: Sequence[float],
) -> list[Trace]:
    """`choices` and `limits` have an entry for each source. Case and spacing are settled here."""
    flat = np.array([(choice.row, choice.piece) for own in choices for choice in own])
    rows, chosen = torch.from_numpy(flat).to(record.top_pieces.device).unbind(1)
    top_pieces = record.top_pieces[rows, :ALTERNATIVES]
    pieces = torch.cat([chosen[:, None], top_pieces], 1)
    forms = readout.form_logits(record.form_features[rows, None], pieces).argmax(-1).cpu().numpy()
    top_log_probabilities = record.top_log_probabilities[rows, :ALTERNATIVES].float().cpu().numpy()
    weights = None if record.weights is None else record.weights[rows].cpu().numpy()
    listed = top_pieces.cpu().numpy()

    found, start = [], 0
    for source, own, limit in zip(sources, choices, limits, strict=True):
        part = slice(start, start + len(own))
        start = part.stop
        found.append(
            Trace(
                choices=own,
                forms=forms[part, 0].tolist(),
                weights=None if weights is None else weights[part, : len(source.ids)],
                top_pieces=listed[part],
                top_forms=forms[part, 1:],
                top_log_probabilities=top_log_probabilities[part],
                endings=_endings(own, length_penalty, limit),
            )
        )
    return found


def _path(choices: list[Choice], last: int) -> list[int]:
    path = []
    while last >= 0:
        path.append(last)
        last = choices[last].parent
    return path[::-1]


def _endings(choices: list[Choice], length_penalty: float, limit: float) -> list[Ending]:
    endings = []
    for number, choice in enumerate(choices):
        if choice.piece == END:
            length = choice.step + 1
            endings.append(Ending(number, choice.total / length**length_penalty, length == limit))
    return sorted(endings, key=lambda ending: -ending.score)
