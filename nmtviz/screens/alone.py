"""One figure by itself, for a slide or a web page: as HTML, as SVG, or played as a GIF."""

from dataclasses import replace
from typing import Any, Literal

from nmtviz.errors import UserError
from nmtviz.figures import alignment, compare, gifs, guesses, links, tree
from nmtviz.figures.document import document
from nmtviz.figures.markup import Html, el, join
from nmtviz.figures.stills import Still
from nmtviz.lesson import findings
from nmtviz.lesson.match import Match
from nmtviz.lesson.scene import Scene
from nmtviz.screens.tabs import links_origins, unfairness
from nmtviz.store.shelf import ModelFile

Figure = Literal["links", "matrix", "search", "compare"]
LINKS_WIDTH, LINKS_HEIGHT = 900, 270  # in the drawing's units


def as_html(scene: Scene, figure: Figure) -> str:
    shown = 0
    if figure == "compare":
        screens = [_comparison(Match(scene))]
    elif figure == "search":
        screens, shown = _searches(scene), scene.rank
    else:
        both = scene.translation, scene.guess
        stage = _stage(_picture(scene, figure))
        picture = alignment.pickable("", *both, alignment.captions(*both), stage)
        screens = [join(picture, _origin(scene, [scene.model]))]
    return document(scene.view.text, screens, shown, "alone", pinyin=scene.view.pinyin)


def as_svg(scene: Scene, figure: Figure) -> str:
    return _still(scene, figure).svg()


def as_gif(scene: Scene, figure: Figure) -> bytes:
    play = gifs.STEP_BY_STEP if figure == "search" else gifs.WORD_BY_WORD
    return gifs.gif(_still(scene, figure), play)


def _still(scene: Scene, figure: Figure) -> Still:
    if figure == "compare":
        raise UserError("The comparison is several pictures, so it is saved only as .html.")
    return Still(_picture(scene, figure), findings.edits(scene.translation), scene.view.pinyin)


def _picture(scene: Scene, figure: Figure) -> Html:
    translation, guess = scene.translation, scene.guess
    if figure == "search":
        return tree.view(translation.tree, scene.rank, findings.edits(translation))
    if guess.alignment is None:
        raise UserError(f"{scene.model.name} has no attention, so it has no {figure}.")
    if figure == "matrix":
        return alignment.matrix(translation, guess)
    return links.links(translation, guess, LINKS_WIDTH, LINKS_HEIGHT)


def _stage(*children: Any) -> Html:
    return el("div", "stage", el("div", "fitted", *children))


def _given(text: str) -> Html:
    return el("p", "source given", text)


def _origin(scene: Scene, models: list[ModelFile], has_links: bool = True) -> Html:
    names = ", ".join(model.name for model in models)
    layer = links_origins(models) if has_links else ""
    return el(
        "p",
        "origin",
        f"Computed by {names}, with nmtviz. {findings.edits(scene.translation)} {layer}",
    )


def _searches(scene: Scene) -> list[Html]:
    """One for each guess."""
    translation, origin = scene.translation, _origin(scene, [scene.model], has_links=False)
    meanings = scene.read_back([guess.text for guess in translation.hypotheses])

    def one(rank: int) -> Html:
        ranked = guesses.ranked(translation, rank, meanings)
        drawn = tree.view(translation.tree, rank, findings.edits(translation))
        return join(_stage(_given(translation.source), ranked, drawn), origin)

    return list(map(one, range(len(translation.hypotheses))))


def _comparison(match: Match) -> Html:
    """Of a long sentence only the meanings, since three sets of links would be too small."""
    attempts = match.round(match.text)
    is_long = any(alignment.is_long(each.translation, each.guess) for each in attempts)
    drawn = compare.view(attempts, chart=join() if is_long else None)
    origin = _origin(match.scene, match.models, has_links=not is_long)
    return join(_stage(_given(match.text), unfairness(match), drawn), origin)


def of_the_typed_sentence(scene: Scene) -> Scene:
    """Compare may show an example in the sentence's place, but only on its own tab."""
    return scene if scene.view.tab == "Compare" else scene.at(replace(scene.view, case="typed"))
