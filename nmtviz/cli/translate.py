"""`nmtviz translate` and `nmtviz align`."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nmtviz import limits
from nmtviz.cli.loading import load
from nmtviz.cli.options import Device, Json, Model
from nmtviz.corpus.encoding import decode
from nmtviz.corpus.unpacking import read
from nmtviz.errors import UserError
from nmtviz.store.files import DEFAULT_MODEL, replacing

CHUNK = 4000  # lines translated together


def translate(
    text: Annotated[str | None, Argument(help="Without it, each line of stdin.")] = None,
    model: Model = DEFAULT_MODEL,
    beam: Annotated[int | None, Option(help="Guesses kept at once, 1 to 12. Default: 5.")] = None,
    n_best: Annotated[
        int | None,
        Option(min=1, help="Print this many guesses, each as line<TAB>score<TAB>text."),
    ] = None,
    length_penalty: Annotated[float, Option(help="0 favours short translations.")] = 1.0,
    pieces: Annotated[bool, Option("--pieces", help="Give results by piece, not by word.")] = False,
    json: Json = False,
    heads: Annotated[
        bool, Option("--heads", help="With --json, also give each of a Transformer's heads.")
    ] = False,
    html: Annotated[Path | None, Option(help="Also write TEXT's pictures to this page.")] = None,
    device: Device = None,
) -> None:
    """Translate TEXT, or each line of stdin."""
    if text and re.fullmatch(r"--[\w-]+(=\S*)?", text):
        raise UserError(f"No such option: {text}")
    listed = n_best or 1
    width = max(limits.DEFAULT_BEAM, listed) if beam is None else beam
    limits.checked_search(width, length_penalty)
    if listed > width:
        raise UserError(f"--n-best {listed} needs a beam at least that wide.")
    if html and not (text or "").strip():
        raise UserError("--html needs TEXT.")
    if heads and not json:
        raise UserError("--heads needs --json.")
    limits.check_text(text or "")
    translator = load(model, device)
    number = 0
    for lines in _stdin(translator.encode) if text is None else [[text]]:
        if text is None and not json and n_best is None:
            noted = translator.noted_texts(lines, width, length_penalty)
            print(*(written for written, _ in noted), sep="\n", flush=True)
            for _, notes in noted:
                number += 1
                _print_notes(f"Line {number}", notes)
            continue
        for full in translator.translate_many(lines, width, length_penalty, pieces, heads=heads):
            number += 1
            if html:
                with replacing(html) as file:
                    file.write(full.to_html().encode(errors="replace"))
            result = replace(full, hypotheses=full.hypotheses[:n_best])
            if json:
                print(result.to_json())
                continue
            rows = [f"{number}\t{guess.score:.4f}\t{guess.text}" for guess in result.hypotheses]
            print("\n".join(rows) if n_best else result.text)
            _print_notes("Note" if text is not None else f"Line {number}", result.notes)


def _print_notes(about: str, notes: list[str]) -> None:
    for note in notes:
        print(f"{about}: {note}", file=sys.stderr)


def align(model: Model = DEFAULT_MODEL, json: Json = False, device: Device = None) -> None:
    """Read source<TAB>target lines, words split by spaces, and print 0-based i-j links."""
    from nmtviz.evaluation.alignment import top_links

    translator = load(model, device)

    def pair(line: str) -> tuple[str, str]:
        source, tab, target = line.partition("\t")
        if line.strip() and not tab:
            raise UserError("Expected source<TAB>target.")
        return source, target.partition("\t")[0]

    for lines in _stdin(lambda line: [translator.encode(side) for side in pair(line)]):
        for result in translator.align(list(map(pair, lines))):
            links = top_links(result.hypotheses[0].alignment or [])
            print(result.to_json() if json else " ".join(f"{i}-{j}" for i, j in links))


def _stdin(check: Callable[[str], object]) -> Iterator[list[str]]:
    """The lines of stdin in chunks. Unless they are being typed, all are checked first."""
    if sys.stdin.isatty():
        yield from ([line.rstrip("\n")] for line in sys.stdin)
        return
    text, _ = decode("the input", read("The input", sys.stdin.buffer))
    lines = text.removesuffix("\n").split("\n") if text else []
    for number, line in enumerate(lines, 1):
        try:
            check(line)
        except UserError as error:
            raise UserError(f"Line {number}: {error}") from error
    yield from (lines[at : at + CHUNK] for at in range(0, len(lines), CHUNK))
