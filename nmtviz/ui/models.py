"""The models that this visitor may use."""

from nmtviz.lesson.contestant import Contestant
from nmtviz.store.shelf import ModelFile, Shelf
from nmtviz.ui import access
from nmtviz.ui.shared import SharedTranslator


def visitors_shelf() -> Shelf:
    return Shelf(with_users=not access.is_guest())


def contestant(shelf: Shelf, model: ModelFile) -> Contestant:
    reader = shelf.reverse(model.card)
    return Contestant(SharedTranslator(model), SharedTranslator(reader) if reader else None)
