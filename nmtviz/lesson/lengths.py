"""Models' scores by sentence length, from their cards."""

from collections.abc import Mapping
from typing import Any

from nmtviz.store.card import Card

Bands = dict[str, list[dict[str, Any]]]  # for each model, its score in each band of lengths


def shared_test(cards: Mapping[str, Card], least_bands: int = 1) -> Bands | None:
    """Of the tests that all the cards have, the one that says most about length."""
    tests = [
        {name: card.scores[test]["by_length"] for name, card in cards.items()}
        for test in next(iter(cards.values())).scores
        if all(
            len(card.scores.get(test, {}).get("by_length", ())) >= least_bands
            for card in cards.values()
        )
    ]

    def fitness(test: Bands) -> tuple[bool, int]:
        """Several lengths, with enough sentences even at the rarest."""
        bands = next(iter(test.values()))
        return len(bands) > 1, min(band["pairs"] for band in bands)

    return max(tests, key=fitness, default=None)
