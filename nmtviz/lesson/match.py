"""Sets up the Compare tab: which models, on which sentence."""

from dataclasses import dataclass, replace
from functools import cached_property

from nmtviz.errors import UserError
from nmtviz.lesson import examples, naming
from nmtviz.lesson.comparison import Attempt, judged
from nmtviz.lesson.growing import FEWEST_STAGES, stages
from nmtviz.lesson.scene import Scene
from nmtviz.lesson.view import MOST_RIVALS
from nmtviz.store.shelf import ModelFile

Round = list[Attempt]


@dataclass(frozen=True)
class Match:
    scene: Scene

    @cached_property
    def candidates(self) -> list[ModelFile]:
        return self.scene.shelf.of_its_task(self.scene.model)

    @cached_property
    def picked(self) -> list[ModelFile]:
        """Those that the user chose, else the line-up. The oldest design comes first."""
        chosen = [model for model in self.candidates if model.name in self.scene.view.rivals]
        return (chosen or self.scene.shelf.line_up(self.scene.model))[:MOST_RIVALS]

    @property
    def models(self) -> list[ModelFile]:
        if len(self.picked) > 1:
            return self.picked
        if len(self.candidates) > 1:
            raise UserError("Pick two or three under Models.")
        raise UserError("No other model was trained on this model's task to compare with.")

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
        if scene.model in self.models and (scene.is_edited or scene.rank > 0):
            return True
        if scene.view.compare == "Grow a sentence":
            return len(stages(scene.view.text)) >= FEWEST_STAGES
        typed = self.round(scene.view.text)
        return not all(attempt.reading for attempt in typed) or judged(*typed).is_clear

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

        return [
            replace(attempt(model), label=label, name=model.name)
            for model, label in zip(self.models, self.labels, strict=True)
        ]
