"""Options that several commands share."""

from typing import Annotated

from typer import Option

from nmtviz.errors import UserError

Model = Annotated[str, Option(help="A bundled or user-trained model's name, or a model file.")]
Device = Annotated[str | None, Option(help="cuda, mps or cpu. Default: the first there is.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Columns = Annotated[
    str, Option(help="The source's and the target's column, from 1. 2,1 swaps them.", metavar="S,T")
]


def column_numbers(text: str) -> list[int]:
    numbers = text.replace(",", " ").split()
    if text and (len(numbers) != 2 or not all(map(str.isdecimal, numbers))):
        raise UserError(f"--columns takes two numbers, such as 2,1, not {text!r}.")
    return list(map(int, numbers))
