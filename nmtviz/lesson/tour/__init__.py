"""The tour's screens. Each is a few slides, worded from the real results for one sentence."""

from collections.abc import Callable
from typing import NamedTuple

from nmtviz.errors import UserError
from nmtviz.lesson import examples
from nmtviz.lesson.tour import beyond, bottleneck, looking
from nmtviz.lesson.tour.stage import Slide, Stage, Unsuited
from nmtviz.text.words import is_word, split

FEWEST_WORDS = 2


class Screen(NamedTuple):
    make: Callable[[Stage, str], list[Slide]]
    example: str = ""  # none for the recorded screen, which takes no sentence

    def slides(self, stage: Stage, own: str = "") -> tuple[list[Slide], str]:
        """For the audience's sentence if there is one. Else for the example, and the reason."""
        if not (self.example and own.strip()):
            return self.make(stage, self.example), ""
        try:
            if sum(map(is_word, split(own))) < FEWEST_WORDS:
                raise Unsuited("Your sentence needs at least two words.")
            return self.make(stage, own), ""
        except UserError as error:
            return self.make(stage, self.example), f"{error} Here is ours."


SCREENS = (
    Screen(bottleneck.not_word_for_word, examples.TOUR["word for word"]),
    Screen(bottleneck.squeeze, examples.TOUR["short"]),
    Screen(bottleneck.fading, examples.CONTRAST),
    Screen(looking.look_back, examples.FIRST),
    Screen(bottleneck.race, examples.story(5)),
    Screen(looking.where_next, examples.TOUR["next"]),
    Screen(looking.move_its_gaze, examples.FIRST),
    Screen(beyond.several_guesses, examples.TOUR["guesses"]),
    Screen(beyond.untaught),
    Screen(beyond.not_understanding, examples.TOUR["idiom"]),
    Screen(beyond.attention_everywhere, examples.FIRST),
    Screen(beyond.to_chatbots, examples.TOUR["short"]),
)


def screens(stage: Stage) -> list[Screen]:
    """Those that this stage has the models for."""
    return [s for s in SCREENS if stage.transformer or s.make is not beyond.attention_everywhere]
