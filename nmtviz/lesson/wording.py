"""Sentences for the screen, as plain data that says which words are quoted from which side."""

from collections.abc import Sequence


class Source(str):
    """Words in the language that the model reads."""


class Target(str):
    """Words in the language that it writes."""


Phrase = Sequence[str]  # its parts, one after the other


def percent(share: float) -> str:
    rounded = f"{share:.0%}"
    return "<1%" if rounded == "0%" else rounded


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(phrases: Sequence[Phrase], most: int = 3) -> Phrase:
    """The first few, with commas between, and how many more there are."""
    parts: list[str] = []
    for phrase in phrases[:most]:
        parts += [", ", *phrase] if parts else phrase
    if len(phrases) > most:
        parts.append(f" and {len(phrases) - most} more")
    return parts
