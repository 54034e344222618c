"""The stated limits on what a model is asked to do. No torch here."""

from typing import Annotated

from msgspec import Meta

from nmtviz.errors import UserError
from nmtviz.validation import checked

MAX_WORDS = 150
MAX_CHARACTERS = 2000
MAX_PIECES = 600
MAX_BEAM = 12
DEFAULT_BEAM = 5
MAX_LENGTH_PENALTY = 2.0

Beam = Annotated[int, Meta(ge=1, le=MAX_BEAM)]
LengthPenalty = Annotated[float, Meta(ge=0, le=MAX_LENGTH_PENALTY)]


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise UserError(f"Expected text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS or len(text.split()) > MAX_WORDS:
        raise UserError(
            f"That is too long: the limit is {MAX_WORDS} words and {MAX_CHARACTERS:,} characters."
        )


def checked_search(beam: int, length_penalty: float) -> tuple[int, float]:
    return (
        checked("The beam width", beam, Beam),
        checked("The length penalty", length_penalty, LengthPenalty),
    )
