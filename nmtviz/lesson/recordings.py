"""What a model card recorded of one sentence as the model learned."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nmtviz.lesson import masking
from nmtviz.results import Matrix

History = Sequence[Mapping[str, Any]]  # a model card's
LONGEST_ANSWER = 60  # characters; an untrained model rambles


class Moment(NamedTuple):
    when: str
    wrote: str
    alignment: Matrix


def wrote(probe: Mapping[str, Any], languages: list[str]) -> str:
    if masking.is_needed(probe["source"], languages[0]):
        return masking.text(probe["wrote"], languages[1])
    return str(probe["wrote"])


def moments(history: History, languages: list[str], planned: int = 0) -> list[Moment]:
    """For the first probe of the latest run, which may have stopped short of `planned` tokens."""
    source, total = history[-1]["probes"][0]["source"], max(1, planned, history[-1]["tokens"])
    found = []
    for entry in history:
        if entry["probes"] and (probe := entry["probes"][0])["source"] == source:
            share, text = 100 * entry["tokens"] / total, wrote(probe, languages)
            when = f"After {share:.{2 if share < 1 else 0}f}% of its practice"
            brief = text[:LONGEST_ANSWER] + "…" if text[LONGEST_ANSWER:] else text
            found.append(
                Moment(when if share else "Before any practice", brief, probe["alignment"])
            )
    return found
