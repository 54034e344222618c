"""How good a model is. `suite.evaluate` picks the right scores for a test file."""

from typing import Any

Scores = dict[str, Any]


def percentage(outcomes: list[bool]) -> float:
    return round(100 * outcomes.count(True) / len(outcomes), 1)
