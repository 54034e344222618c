"""What a search leaves behind: each piece it chose, and what the network saw at that moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nmtviz.model.network import Network
from nmtviz.vocabulary import END, Encoded

ALTERNATIVES = 5


class Choice(NamedTuple):
    """A piece that entered the beam."""

    piece: int
    parent: int  # the choice before it, or -1
    step: int
    log_probability: float
    total: float  # of the whole translation up to here
    moment: int  # its row in the `Moments`


class Moments(NamedTuple):
    """A row for each time that a hypothesis took a step."""

    weights: Tensor  # where it looked
    known: Tensor  # what it knew of the next piece's case and spacing
    rival_log_probability: Tensor
    rivals: Tensor  # the likeliest next pieces


class Ending(NamedTuple):
    node: int
    score: float
    cut: bool


@dataclass
class Trace:
    """One sentence's search. Each list and array has an entry for each choice."""

    choices: list[Choice]
    forms: list[int]
    weights: np.ndarray
    rivals: np.ndarray
    rival_forms: np.ndarray
    rival_log_probability: np.ndarray
    endings: list[Ending]  # best first

    def path(self, node: int) -> list[int]:
        nodes = []
        while node >= 0:
            nodes.append(node)
            node = self.choices[node].parent
        return nodes[::-1]


def traces(
    network: Network,
    sources: Sequence[Encoded],
    choices: Sequence[list[Choice]],
    moments: Moments,
    length_penalty: float,
    limits: Sequence[float],
) -> list[Trace]:
    """`choices` and `limits` have an entry for each source. Case and spacing are settled here."""
    flat = [(choice.moment, choice.piece) for own in choices for choice in own]
    rows, chosen = torch.from_numpy(np.array(flat)).to(moments.rivals.device).unbind(1)
    weights, known, likelihoods, rivals = (part.index_select(0, rows) for part in moments)
    pieces = torch.cat([chosen[:, None], rivals[:, :ALTERNATIVES]], 1)
    forms = network.form_logits(known[:, None], pieces).argmax(-1)
    columns = [
        column.cpu().numpy()
        for column in (weights, pieces, forms, likelihoods[:, :ALTERNATIVES].float())
    ]
    found, end = [], 0
    for source, own, limit in zip(sources, choices, limits, strict=True):
        start, end = end, end + len(own)
        looks, listed, written, log_p = (column[start:end] for column in columns)
        endings = [
            Ending(node, last.total / (last.step + 1) ** length_penalty, last.step + 1 == limit)
            for node, last in enumerate(own)
            if last.piece == END
        ]
        found.append(
            Trace(
                choices=own,
                forms=written[:, 0].tolist(),
                weights=looks[:, : len(source.ids)],
                rivals=listed[:, 1:],
                rival_forms=written[:, 1:],
                rival_log_probability=log_p,
                endings=sorted(endings, key=lambda ending: -ending.score),
            )
        )
    return found
