"""The stated limits on what a model is asked to do. No torch here."""

from nmtviz.errors import UserError

MAX_WORDS = 150
MAX_CHARACTERS = 2000
MAX_PIECES = 600
MAX_BEAM = 12
DEFAULT_BEAM = 5
MAX_LENGTH_PENALTY = 2.0


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise UserError(f"Expected text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS or len(text.split()) > MAX_WORDS:
        raise UserError(
            f"That is too long: the limit is {MAX_WORDS} words and {MAX_CHARACTERS:,} characters."
        )


def check_search(beam: int, length_penalty: float) -> None:
    if not isinstance(beam, int) or not 1 <= beam <= MAX_BEAM:
        raise UserError(f"The beam width is a whole number from 1 to {MAX_BEAM}, not {beam}.")
    if not 0 <= length_penalty <= MAX_LENGTH_PENALTY:
        raise UserError(f"The length penalty is from 0 to {MAX_LENGTH_PENALTY:g}.")
