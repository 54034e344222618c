"""The Compare tab: attention against one fixed vector."""

import re

import streamlit as st

from nmtviz import examples
from nmtviz.errors import UserError
from nmtviz.figures import compare
from nmtviz.figures.compare import Attempt
from nmtviz.figures.markup import el
from nmtviz.results import Hypothesis, Translation
from nmtviz.ui import components
from nmtviz.ui.models import Model
from nmtviz.ui.scene import Scene

MOST_CLAUSES = 8
_CLAUSE_BREAK = re.compile(r"(?<=[,;.!?])\s+|\s+(?=(?:and|but|because|when|until|while|who)\s)")


def show(scene: Scene) -> None:
    rival = scene.shelf.rival(scene.model)
    if not rival:
        kind = "without" if scene.model.config.attends else "with"
        raise UserError(
            f"No model {kind} attention was trained on this model's data to compare with."
        )
    pair = (scene.model, rival) if scene.model.config.attends else (rival, scene.model)
    views = {
        "Side by side": _side_by_side,
        "Grow a sentence": _grow,
        "By sentence length": _by_length,
    }
    name = st.segmented_control(
        "View", views, default=next(iter(views)), required=True, label_visibility="collapsed"
    )
    views[name](scene, pair)


def attempt(
    model: Model, translation: Translation, guess: Hypothesis, read_back: str | None
) -> Attempt:
    summary = () if model.config.attends else model.ask("summary", translation.source)
    return Attempt(translation, guess, read_back, summary)


def _attempts(scene: Scene, pair: tuple[Model, Model], text: str) -> tuple[Attempt, Attempt]:
    """The model on screen keeps its chosen guess. Both are judged by whole words."""
    own = scene.settings
    found = []
    for model in pair:
        if model == scene.model and text == own.text and not own.pieces:
            found.append((scene.translation, scene.guess))
        else:
            translation = model.ask("translate", text, own.beam, own.penalty)
            found.append((translation, translation.hypotheses[0]))
    read = scene.shelf.read_back(scene.model, [guess.text for _, guess in found])
    first, second = (attempt(pair[i], *found[i], read[i] if read else None) for i in (0, 1))
    return first, second


def _side_by_side(scene: Scene, pair: tuple[Model, Model]) -> None:
    components.show("compare", compare.view(*_attempts(scene, pair, scene.settings.text)))


def stages(text: str) -> list[str]:
    """`text` up to each of its clauses, each closed with a full stop."""
    ends = [found.start() for found in _CLAUSE_BREAK.finditer(text.strip())]
    ends = [end for end in ends if len(text[:end].split()) > 2]
    ends = ends[:: -(-len(ends) // (MOST_CLAUSES - 1)) or 1]
    parts = (text.strip()[:end].rstrip(",;") for end in ends)
    return [part + "." * part[-1].isalnum() for part in parts] + [text]


def _grow(scene: Scene, pair: tuple[Model, Model]) -> None:
    texts = stages(scene.settings.text)
    if len(texts) < 3:
        if scene.model.card.languages[0] != "English":
            raise UserError("Type a sentence of three clauses or more to watch it grow.")
        texts = [examples.story(count + 1) for count in range(len(examples.STORY))]
    count = st.slider(
        "Clauses: drag to add more, or type a long sentence of your own", 1, len(texts), width=480
    )
    rounds = [_attempts(scene, pair, text) for text in texts[:count]]
    judged = all(attempt.read_back is not None for attempt, _ in rounds)
    components.show(
        "compare",
        el("p", "source prompt", texts[count - 1]),
        compare.view(*rounds[-1], pictures=False),
        judged and compare.growth(rounds, len(texts[-1].split())),
    )


def _by_length(scene: Scene, pair: tuple[Model, Model]) -> None:
    cards = {name: model.card for name, model in zip(compare.NAMES, pair, strict=True)}
    chart = compare.by_length(cards, len(scene.settings.text.split()))
    if not chart:
        raise UserError("These models have no scores yet. nmtviz evaluate --write-card adds them.")
    hint = "Figure 2 of the 2015 paper, for these very models, on sentences they never saw."
    components.show("compare", chart, el("p", "hint", hint))
