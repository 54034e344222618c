"""The Compare tab: attention against one fixed vector."""

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures import compare
from nmtviz.figures.markup import el
from nmtviz.lesson import examples
from nmtviz.lesson.comparison import Attempt, stages
from nmtviz.model.config import Generation
from nmtviz.store.shelf import ModelFile
from nmtviz.ui import components
from nmtviz.ui.models import contestant
from nmtviz.ui.scene import Scene

FEWEST_STAGES = 3


def show(scene: Scene) -> None:
    other = scene.shelf.counterpart(scene.model)
    has_attention = scene.model.config.generation is Generation.ATTENTION
    if not other:
        kind = "without" if has_attention else "with"
        raise UserError(
            f"No model {kind} attention was trained on this model's data to compare with."
        )
    pair = (scene.model, other) if has_attention else (other, scene.model)
    views = {
        "Side by side": _side_by_side,
        "Grow a sentence": _grow,
        "By sentence length": _by_length,
    }
    name = st.segmented_control(
        "View", views, default=next(iter(views)), required=True, label_visibility="collapsed"
    )
    views[name](scene, pair)


def _attempts(
    scene: Scene, pair: tuple[ModelFile, ModelFile], text: str
) -> tuple[Attempt, Attempt]:
    """The model on screen keeps its chosen guess. Both are judged by whole words."""
    own = scene.settings

    def attempt(model: ModelFile) -> Attempt:
        if model == scene.model and text == own.text and not own.pieces:
            return scene.contestant.attempt(scene.translation, scene.guess)
        return contestant(scene.shelf, model).best_attempt(text, own.beam, own.penalty)

    return attempt(pair[0]), attempt(pair[1])


def _side_by_side(scene: Scene, pair: tuple[ModelFile, ModelFile]) -> None:
    components.show("compare", compare.view(*_attempts(scene, pair, scene.settings.text)))


def _grow(scene: Scene, pair: tuple[ModelFile, ModelFile]) -> None:
    texts = stages(scene.settings.text)
    if len(texts) < FEWEST_STAGES:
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


def _by_length(scene: Scene, pair: tuple[ModelFile, ModelFile]) -> None:
    cards = {model.config.generation.value: model.card for model in pair}
    chart = compare.by_length(cards, len(scene.settings.text.split()))
    if not chart:
        raise UserError("These models have no scores yet. nmtviz evaluate --write-card adds them.")
    hint = "Figure 2 of the 2015 paper, for these very models, on sentences they never saw."
    components.show("compare", chart, el("p", "hint", hint))
