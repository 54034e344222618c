"""The search view: the finished guesses in rank order."""

import math
from collections.abc import Sequence

from nmtviz.figures import alignment, marking
from nmtviz.figures.markup import Html, edited, el, join, target_word
from nmtviz.lesson import findings, masking
from nmtviz.lesson.wording import percent
from nmtviz.results import Hypothesis, Translation


def ranked(translation: Translation, chosen: int, read_backs: Sequence[str] = ()) -> Html:
    """After the best, long guesses show only where they differ from it."""
    guesses = translation.hypotheses

    def row(rank: int, guess: Hypothesis) -> Html:
        brief = rank > 0 and len(guesses[0].words) > alignment.SHORT
        gloss = read_backs and marking.text_against(read_backs[rank], read_backs[0], brief)
        cut = guess.cut and el("span", "label", " (cut at the length limit)")
        return el(
            "button",
            "guess",
            el("span", "rank", rank + 1),
            el(
                "span",
                "text",
                el("span", "target", marking.against(guess, guesses[0], brief), cut),
                gloss and el("span", "source gloss", gloss),
            ),
            el("span", "score", _score(guess), title=_about(guess)),
            data_send={"choose": rank},
            aria_pressed=str(rank == chosen).lower(),
        )

    about = "Its guesses, and what they say. Pick one." if read_backs else "Its guesses. Pick one."
    if any(isinstance(guess.text, masking.Masked) for guess in guesses):
        about += f" {masking.NOTE}"
    title = el("span", "", edited(findings.edits(translation)), about)
    head = el("p", "label head", title, el("span", "", "Score (0 is best)"))
    return el("div", "guesses", head, (row(*each) for each in enumerate(guesses)))


def _score(guess: Hypothesis) -> str:
    return f"{guess.score:z.2f}".replace("-", "−")


def _about(guess: Hypothesis) -> str:
    return (
        f"Probability {percent(math.exp(guess.log_probability))}, "
        f"log-probability {guess.log_probability:.2f}, {len(guess.pieces)} pieces"
    )


def versus_greedy(best: Hypothesis, greedy: Hypothesis) -> Html:
    """What taking the likeliest word every time would have done."""
    if best.text == greedy.text:
        return join("Always taking the likeliest next word would have found the same best guess.")
    pairs = list(zip(best.words, greedy.words, strict=False))
    at = next((i for i, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs) - 1)
    outcome = "worse" if greedy.score < best.score else "better"
    scored = (
        f"a little {outcome}" if _score(greedy) == _score(best) else f"{outcome} ({_score(greedy)})"
    )
    return join(
        f"Always taking the likeliest next word would have scored {scored}: ",
        f"at word {at + 1} it takes ",
        target_word(greedy.words[at]),
        ", not ",
        target_word(best.words[at]),
        ".",
    )


def view(
    translation: Translation, chosen: int, greedy: Hypothesis, read_backs: Sequence[str]
) -> Html:
    return join(
        ranked(translation, chosen, read_backs),
        el("p", "greedy", versus_greedy(translation.hypotheses[0], greedy)),
    )
