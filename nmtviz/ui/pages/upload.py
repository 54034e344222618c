"""The Train page's part for a user's own corpus: upload, preview, and how to read it."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import streamlit as st

from nmtviz.corpus.columns import AmbiguousColumns, titled
from nmtviz.corpus.reading import MIN_PAIRS, Corpus, Options, Pair, read_corpus
from nmtviz.errors import UserError
from nmtviz.figures.markup import el, table
from nmtviz.store.card import UNNAMED
from nmtviz.training.preview import remarks
from nmtviz.training.recipe import Recipe, for_files
from nmtviz.ui import access, components

PREVIEW, MOST_HEADER_ROWS = 4, 20
ENCODINGS = """utf-8 utf-16 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 mac-roman
    gb18030 big5 cp932 euc-jp cp949 cp874"""


class Task(NamedTuple):
    recipe: Recipe
    name: str
    example: Pair


class Upload:
    """Uploaded files and the user's word on them. They stay for as long as the session does."""

    def __init__(self, uploads: list[Any]) -> None:
        self._folder = TemporaryDirectory(prefix="nmtviz-")
        self.paths = []
        for number, upload in enumerate(uploads):
            name = re.sub(r"[^\w.\- ]", "_", upload.name)[-100:].lstrip(".") or "corpus"
            path = Path(self._folder.name, str(number), name)
            path.parent.mkdir()
            path.write_bytes(upload.getvalue())
            self.paths.append(path)
        self.options = Options()
        self.languages: dict[int, str] = {}  # by column
        self.read = lru_cache(maxsize=1)(self._read)

    def _read(self, options: Options) -> tuple[Corpus, str]:
        corpus = read_corpus(*self.paths, options=options)
        return corpus, " ".join(remarks(corpus))


def task() -> Task | None:
    """What to train on, once there is a usable upload."""
    access.require_owner()
    state = st.session_state

    def receive() -> None:
        state.upload = Upload(state.uploads) if state.uploads else None

    label = "A table of pairs (CSV, TSV, workbook, JSON or TMX), or two line-aligned files"
    st.file_uploader(label, accept_multiple_files=True, key="uploads", on_change=receive)
    if not (upload := state.get("upload")):
        return None
    try:
        corpus, said = upload.read(upload.options)
    except AmbiguousColumns as error:
        _controls(upload, error.names, None)
        components.notice("upload_error", f"{error.problem} Choose the columns above.")
        return None
    except UserError as error:
        _controls(upload, [], None)
        components.notice("upload_error", str(error))
        return None
    _controls(upload, corpus.names, corpus)
    languages = _languages(upload, corpus)
    names = ", ".join(path.name for path in upload.paths)
    preview = table("The first pairs", languages, corpus.pairs[:PREVIEW])
    components.show(
        "upload_preview", el("p", "notice", f"{names}: {said}"), el("div", "preview", preview)
    )
    if len(corpus.pairs) < MIN_PAIRS:
        return None
    options = upload.options
    recipe = for_files(
        upload.paths,
        columns=list(options.columns),
        encoding=options.encoding,
        header=options.header,
    )
    recipe = replace(recipe, languages=languages)
    return Task(recipe, upload.paths[0].name.partition(".")[0], corpus.pairs[0])


def _languages(upload: Upload, corpus: Corpus) -> list[str]:
    in_the_file = corpus.languages or (corpus.sides if all(corpus.sides) else UNNAMED)
    return [
        upload.languages.get(c) or name for c, name in zip(corpus.columns, in_the_file, strict=True)
    ]


def _controls(upload: Upload, names: list[str], corpus: Corpus | None) -> None:
    """`corpus` is None where the file could not be read as it is set."""
    state = st.session_state
    columns = list(corpus.columns) if corpus else state.get("half_chosen", [None, None])

    def reread(**options: Any) -> None:
        upload.options = replace(upload.options, **options)

    def pick(side: int) -> None:
        new = list(columns)
        new[side] = state[f"column_{side}"]
        if new[side] == new[1 - side]:  # the other side had that column, so the two swap
            new[1 - side] = columns[side]
        state.half_chosen = [None, None] if all(new) else new
        if all(new):
            reread(columns=tuple(new))

    def name(side: int) -> None:
        upload.languages[columns[side]] = state[f"language_{side}"].strip()

    with st.container(horizontal=True, vertical_alignment="bottom", key="reading"):
        numbers = range(1, len(names) + 1)
        for side, word in enumerate(("from", "into") if names else ()):
            state[f"column_{side}"] = columns[side] if columns[side] in numbers else None
            st.selectbox(
                f"Translate {word} column",
                numbers,
                format_func=lambda number: titled(names, number - 1),
                key=f"column_{side}",
                on_change=pick,
                args=(side,),
            )
            if corpus:
                state[f"language_{side}"] = _languages(upload, corpus)[side]
                own: dict[str, Any] = {"key": f"language_{side}", "on_change": name, "args": [side]}
                st.text_input(f"Language {word}", max_chars=40, **own)
        if corpus:
            st.button("Swap", on_click=lambda: reread(columns=corpus.columns[::-1]))
        state.header_row = -1 if upload.options.header is None else upload.options.header
        st.selectbox(
            "Header row",
            range(-1, MOST_HEADER_ROWS + 1),
            format_func=lambda row: {-1: "Detect", 0: "None"}.get(row, str(row)),
            key="header_row",
            on_change=lambda: reread(header=None if state.header_row < 0 else state.header_row),
        )
        state.encoding = upload.options.encoding
        st.selectbox(
            "Encoding",
            ["", *ENCODINGS.split()],
            format_func=lambda encoding: encoding or "Detect",
            key="encoding",
            on_change=lambda: reread(encoding=state.encoding),
        )
