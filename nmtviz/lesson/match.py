"""Sets up the Compare tab: which two models, on which sentence."""

from dataclasses import dataclass, replace
from functools import cached_property

from nmtviz.errors import UserError
from nmtviz.lesson import examples, naming
from nmtviz.lesson.comparison import Attempt, judged
from nmtviz.lesson.growing import FEWEST_STAGES, stages
from nmtviz.lesson.scene import Scene
from nmtviz.model.config import Generation
from nmtviz.store.shelf import ModelFile

Round = tuple[Attempt, Attempt]


@dataclass(frozen=True)
class Match:
    scene: Scene

    @cached_property
    def models(self) -> tuple[ModelFile, ModelFile]:
        """The later generation comes first."""
        model = self.scene.model
        if not (other := self.scene.shelf.counterpart(model)):
            kind = "without" if model.config.generation is Generation.ATTENTION else "with"
            raise UserError(
                f"No model {kind} attention was trained on this model's data to compare with."
            )
        order = list(Generation)
        first, second = sorted(
            (model, other), key=lambda m: (-order.index(m.config.generation), m.name)
        )
        return first, second

    @property
    def labels(self) -> list[str]:
        return naming.labels([model.config for model in self.models])

    @property
    def has_example(self) -> bool:
        return self.scene.model.is_bundled and self.scene.model.card.languages[0] == "English"

    @cached_property
    def is_typed(self) -> bool:
        """Unless asked, it shows the typed sentence only where there is something to see in it."""
        scene = self.scene
        if not self.has_example or scene.view.case != "any":
            return not self.has_example or scene.view.case == "typed"
        if scene.is_edited or scene.rank > 0:
            return True
        if scene.view.compare == "Grow a sentence":
            return len(stages(scene.view.text)) >= FEWEST_STAGES
        typed = self.round(scene.view.text)
        return not all(attempt.reading for attempt in typed) or judged(*typed).has_winner

    @property
    def text(self) -> str:
        return self.scene.view.text if self.is_typed else examples.CONTRAST

    @cached_property
    def stages(self) -> list[str]:
        if self.is_typed:
            return [*stages(self.text)[:-1], self.text]
        return [examples.story(count + 1) for count in range(len(examples.STORY))]

    @property
    def stage(self) -> int:
        """Counted from 1."""
        return min(self.scene.view.stage or len(self.stages), len(self.stages))

    def round(self, text: str) -> Round:
        """On the typed sentence, the model on screen keeps its chosen guess and its edits."""
        scene, view = self.scene, self.scene.view

        def attempt(model: ModelFile) -> Attempt:
            if model == scene.model and text == view.text:
                return scene.contestant.attempt(scene.translation, scene.guess)
            return scene.cast(model).best_attempt(text, view.beam, view.penalty, view.pieces)

        first, second = (
            replace(attempt(model), label=label, name=model.name)
            for model, label in zip(self.models, self.labels, strict=True)
        )
        return first, second
