"""One sentence's beam, in plain Python: with five guesses, that is quicker than any array."""

from math import inf
from typing import NamedTuple

from nmtviz.text.pieces import END, START


class Choice(NamedTuple):
    """A piece that entered the beam."""

    piece: int
    parent: int  # the choice before it, or -1
    step: int
    log_probability: float
    total: float  # of the whole translation up to here
    row: int  # in the search's record of what the model saw


_NOTHING_YET = Choice(START, parent=-1, step=-1, log_probability=0.0, total=0.0, row=-1)


class Beam:
    """The likeliest unfinished translations.

    A translation that ends keeps its place, so the beam narrows until `width` have ended.
    """

    def __init__(self, width: int, limit: int) -> None:
        self.room, self.limit = width, limit
        self.choices: list[Choice] = []
        self.live = [(-1, _NOTHING_YET)]  # each hypothesis's last choice, after its number

    def grow(self, pieces: list[list[int]], log_p: list[list[float]], first_row: int) -> None:
        """Keeps the best of the next `pieces` that each live hypothesis offers, best first."""
        offers, floor = [], -inf
        for slot, (_, last) in enumerate(self.live):
            for piece, log_probability in zip(pieces[slot], log_p[slot], strict=True):
                total = last.total + log_probability
                if total <= floor:
                    break
                offers.append((-total, slot, piece, log_probability))
            if len(offers) >= self.room:
                offers.sort()
                floor = -offers[self.room - 1][0]  # what a later offer has to beat
        before, self.live = self.live, []
        for cost, slot, piece, log_probability in sorted(offers)[: self.room]:
            parent, last = before[slot]
            choice = Choice(piece, parent, last.step + 1, log_probability, -cost, first_row + slot)
            if piece == END:
                self.room -= 1
            else:
                self.live.append((len(self.choices), choice))
            self.choices.append(choice)
