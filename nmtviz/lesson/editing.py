"""How what-if edits combine.

Hidden words are hidden from the first step on. Then the changes are made from left to right, each
on the translation that the ones before it led to. A change whose word is no longer written, or
which looks at a hidden word, lapses: it stays in the list, and does nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nmtviz.errors import UserError
from nmtviz.lesson.view import Change
from nmtviz.lesson.wording import Phrase, Source, Target
from nmtviz.results import Edits, Translation

Search = Callable[[Edits], Translation]


class Outcome(NamedTuple):
    change: Change  # with the row at which its word now stands
    said: Phrase
    holds: bool
    step: int = 0  # of the search, at which that word starts


@dataclass(frozen=True)
class Edited:
    translation: Translation
    outcomes: list[Outcome]  # one for each change


def replay(search: Search, start: Translation, changes: Sequence[Change], pieces: bool) -> Edited:
    """`start` is the translation with the hidden words hidden."""
    translation, outcomes, first_free = start, [], 0
    for change in changes:
        made = _made(search, translation, change, first_free, pieces)
        if isinstance(made, tuple):
            translation, outcome = made
            first_free = outcome.change.row + 1
        else:
            outcome = Outcome(change, ["Not applied at ", Target(change.word), ": ", *made], False)
        outcomes.append(outcome)
    return Edited(translation, outcomes)


def _made(
    search: Search, before: Translation, change: Change, first_free: int, pieces: bool
) -> tuple[Translation, Outcome] | list[str]:
    """The translation after `change`, or why it lapses. Words before `first_free` are settled."""
    guess, edits = before.hypotheses[min(change.rank, len(before.hypotheses) - 1)], before.edits
    rows = [i for i, word in enumerate(guess.words) if word == change.word and i >= first_free]
    if not rows:
        return ["it no longer writes that word"]
    if change.look in edits.hide:
        return [Source(before.source_words[change.look]), " is hidden"]
    row = min(rows, key=lambda row: abs(row - change.row))
    step = guess.starts[row]
    look = edits.look if change.look is None else (*edits.look, (step, change.look))
    prefix = (*guess.pieces[:step], *change.pieces)
    try:
        after = search(Edits(prefix, edits.hide, look, whole_word=bool(prefix) and not pieces))
    except UserError:
        return ["this model cannot do that"]
    said: Phrase
    if change.look is None:
        chosen = after.hypotheses[0].words[row:][:1]
        said = [*map(Target, chosen), " in place of ", Target(change.word)]
    else:
        said = ["Look at ", Source(before.source_words[change.look]), " for ", Target(change.word)]
    return after, Outcome(change._replace(row=row), said, True, step)


def added(edited: Edited, new: Change) -> tuple[Change, ...]:
    """The changes with `new` among them, which was made on the translation as it is now."""
    changes = [outcome.change for outcome in edited.outcomes]
    later = [o.change for o in edited.outcomes if o.holds and o.change.row >= new.row]
    if later:
        # Up to the next change, the words on screen are those of the guess that it was made on.
        following = later[0]
        changes.remove(following)
        new = new._replace(rank=following.rank)
        if following.row == new.row:
            new = new._replace(word=following.word)
        else:
            changes.append(following._replace(rank=0))
    return tuple(sorted([*changes, new], key=lambda change: change.row))
