"""The Train page's part for a user's own corpus: upload, preview, choose columns."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from nmtviz.corpus.reading import MIN_PAIRS, Corpus, read_corpus
from nmtviz.errors import UserError
from nmtviz.figures.markup import el, table
from nmtviz.training.recipe import Recipe, for_files
from nmtviz.ui import access, components

PREVIEW = 5


class Upload:
    """Uploaded files, on disk for as long as the visitor's session holds them."""

    def __init__(self, uploads: list[Any]) -> None:
        self.ids = [upload.file_id for upload in uploads]
        self._folder = TemporaryDirectory(prefix="nmtviz-")
        self.paths = []
        for number, upload in enumerate(uploads):
            name = re.sub(r"[^\w.\- ]", "_", upload.name)[-100:].lstrip(".") or "corpus"
            path = Path(self._folder.name, str(number), name)
            path.parent.mkdir()
            path.write_bytes(upload.getvalue())
            self.paths.append(path)
        self._last: tuple[tuple[int, ...], Corpus] | None = None

    def read(self, columns: tuple[int, ...] = ()) -> Corpus:
        if not self._last or columns not in (self._last[0], self._last[1].columns):
            second = self.paths[1] if self.paths[1:] else None
            self._last = columns, read_corpus(self.paths[0], second, columns)
        return self._last[1]


def recipe() -> tuple[Recipe | None, str]:
    """A recipe for the uploaded corpus and a name for its models, once there is a usable one."""
    access.require_owner()
    label = "One file of pairs (TSV or CSV; plain, .gz, .xz or .zip), or two line-aligned files"
    uploads = st.file_uploader(label, accept_multiple_files=True)
    try:
        if len(uploads) > 2:
            raise UserError("Upload one file of pairs, or two line-aligned files.")
        return _preview(uploads) if uploads else (None, "")
    except UserError as error:
        components.notice("upload_error", str(error))
        return None, ""


def _preview(uploads: list[Any]) -> tuple[Recipe | None, str]:
    state = st.session_state
    if "upload" not in state or state.upload.ids != [upload.file_id for upload in uploads]:
        upload = Upload(uploads)
        first = upload.read()
        state.upload, state.upload_names = upload, first.names
        state.upload_columns = first.columns
    names, columns = state.upload_names, state.upload_columns

    def title(number: int) -> str:
        return f"{number}: {names[number - 1]}" if names[number - 1] else f"Column {number}"

    def pick(side: int) -> None:
        new, old = state[f"column_{side}"], list(state.upload_columns)
        if new == old[1 - side]:  # the other side had that column, so the two swap
            old[1 - side] = old[side]
        old[side] = new
        state.upload_columns = tuple(old)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for side, label in enumerate(("Translate from", "Translate into")):
            state[f"column_{side}"] = columns[side]
            options = range(1, len(names) + 1)
            st.selectbox(
                label,
                options,
                format_func=title,
                key=f"column_{side}",
                on_change=pick,
                args=(side,),
            )
        st.button("Swap", on_click=lambda: state.update(upload_columns=columns[::-1]))
    corpus = state.upload.read(columns)
    preview = table("The first pairs", ["From", "Into"], corpus.pairs[:PREVIEW])
    summary = el("p", "notice", " ".join(corpus.summary()))
    components.show("upload_preview", summary, el("div", "preview", preview))
    if len(corpus.pairs) < MIN_PAIRS:
        return None, ""
    made = for_files(state.upload.paths, list(columns))
    if all(languages := [names[column - 1] for column in columns]):
        made = replace(made, languages=languages)
    return made, state.upload.paths[0].name.partition(".")[0]
