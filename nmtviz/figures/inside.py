"""How it works: one step of writing, as one flow from the words to the next word."""

from collections.abc import Sequence
from typing import Any

from nmtviz.figures import flow, vectors
from nmtviz.figures.flow import REAL, SHARPNESS, Moment
from nmtviz.figures.markup import Html, after, bars, button, el, join, stepper, table, target_word
from nmtviz.lesson.designs import SUMMARIES
from nmtviz.lesson.wording import Source, counted, listed, percent
from nmtviz.results import Hypothesis, Vector
from nmtviz.text.words import END_MARK

PIECES_BEFORE, PIECES_AFTER = 11, 3  # of the translation, around the one being written
CONTEXT_ROW, STATE_ROW = 90, 91  # in an action; row 0 is the embeddings, and then come the readers


def view(moment: Moment, opened: Sequence[int] = ()) -> Html:
    """`opened` is the row and the column of a vector to explain."""
    boxes = el("div", "boxes", _context(moment), _writer(moment), _next_piece(moment))
    shares, inside = moment.shares, moment.inside
    if shares is not None and len(shares) > 1:
        captions = list(map(_sharpness, SHARPNESS))
        body = stepper("softmax", "Softmax sharpness", captions, REAL, flow.drawings(moment), boxes)
    else:
        body = stepper("plain", "Softmax sharpness", [""], 0, flow.drawings(moment), boxes)
    if not inside:
        return el("div", "network", body)
    guess = inside.translation.hypotheses[0]
    chances = zip(guess.words, map(percent, guess.probabilities), strict=True)
    spoken = el("div", "spoken", table("Each step", ["Piece written", "Its chance"], chances))
    return el("div", "network", _steps(guess, moment.step), body, _opened(moment, opened), spoken)


def _sharpness(times: float) -> Any:
    if times == 1:
        return "The real shares. Slide for a flatter or sharper softmax."
    kind = "flatter" if times < 1 else "sharper"
    return [el("span", "edited", "What if"), f"{kind}: scores × {times:g}. Only the shares change."]


def _steps(guess: Hypothesis, step: int) -> Html:
    def piece(at: int) -> Html:
        is_spaced = at > 0 and (
            guess.spans[at][0] > guess.spans[at - 1][1] or guess.words[at] == END_MARK
        )
        word = el("mark", "", guess.words[at]) if at == step else guess.words[at]
        return join(is_spaced and " ", button(word, {"written": at}, "later" if at > step else ""))

    def move(label: str, to: int, name: str, **more: Any) -> Html:
        is_off = to not in range(len(guess.words))
        return button(label, {"written": to}, aria_label=name, disabled=is_off and "", **more)

    shown = range(max(0, step - PIECES_BEFORE), min(len(guess.words), step + PIECES_AFTER + 1))
    if len(guess.words) <= PIECES_BEFORE + PIECES_AFTER + 1:
        shown = range(len(guess.words))
    more = shown.stop < len(guess.words) and " …"
    return el(
        "div",
        "steps",
        el("button", "play", "Play", data_plays=""),
        move("‹", step - 1, "One step back"),
        move("›", step + 1, "One step on", data_on=""),
        el("p", "target", shown.start > 0 and "… ", map(piece, shown), more),
    )


def _box(
    classes: str, plain: str, term: str, delay: float, *body: Any, row: int | None = None
) -> Html:
    heading = el("p", "", el("b", "", plain), " ", el("span", "term", term))
    opens = row is not None and button("Its numbers", {"open": row, "at": 0}, "opens")
    return el("section", f"card {classes} appears", heading, *body, opens, style=after(delay))


def _nearest(vector: Vector) -> Any:
    words = listed([[Source(word)] for word in vector.nearest])
    return el("p", "nearest", "Nearest words: ", words) if words else None


def _blend(moment: Moment) -> Vector | None:
    contexts = moment.inside.contexts if moment.inside else []
    return contexts[moment.step if moment.config.attends else 0] if contexts else None


def _context(moment: Moment) -> Html:
    config, vector = moment.config, _blend(moment)
    told = vector and _nearest(vector)
    row = CONTEXT_ROW if vector else None
    if config.attends:
        mixed = "Each head mixes" if config.is_transformer else "It mixes"
        about = el("p", "", f"{mixed} the notes, in its shares.")
        return _box("attention", "The blend", "context", 0.8, told or about, row=row)
    is_used = config.context_feeds_output or moment.step == 0
    use = "at every step" if config.context_feeds_output else "only to start the writer"
    about = el("p", "", f"{SUMMARIES[config.summary]}. Used {use}.")
    return _box(
        "fixed" if is_used else "fixed unused", "One vector", "context", 0.8, about, told, row=row
    )


def _writer(moment: Moment) -> Html:
    config, inside = moment.config, moment.inside
    if config.is_transformer:
        about: Any = (
            f"{counted(config.decoder_layers, 'layer')}, which also look back at its words."
        )
    elif inside and moment.step:
        last = inside.translation.hypotheses[0].words[moment.step - 1]
        about = ["Remembers all it wrote, up to ", target_word(last)]
    else:
        about = "Remembers all that it writes."
    return _box(
        "", "The writer", "decoder", 1.0, el("p", "", about), row=STATE_ROW if inside else None
    )


def _next_piece(moment: Moment) -> Html:
    if not moment.inside:
        return _box("", "The next piece", "output softmax", 1.2, el("p", "", "A chance for each."))
    guess = moment.inside.translation.hypotheses[0]
    word, options = guess.words[moment.step], guess.alternatives[moment.step][:3]
    chances = {option.text: option.probability for option in reversed(options)}
    if word not in chances:  # the search kept a less likely piece, which paid off later
        chances = {**dict([*chances.items()][-2:]), word: guess.probabilities[moment.step]}
    rows = (
        (el("mark", "", target_word(text)) if text == word else target_word(text), chance, None)
        for text, chance in sorted(chances.items(), key=lambda pair: -pair[1])
    )
    return _box("", "The next piece", "output softmax", 1.2, bars(rows))


def _opened(moment: Moment, opened: Sequence[int]) -> Html | None:
    inside = moment.inside
    assert inside
    rows = [inside.embeddings, *inside.readers]
    match tuple(opened):
        case (row, at) if row < len(rows) and at < len(moment.words):
            vector = rows[row][at]
            name = [
                "The reader's notes on " if row else "The embedding of ",
                Source(moment.words[at]),
            ]
        case (row, _) if row == CONTEXT_ROW and (blend := _blend(moment)):
            vector, name = blend, ["The blend" if moment.config.attends else "The one vector"]
        case (row, _) if row == STATE_ROW:
            vector, name = Vector(inside.states[moment.step], []), ["The writer's state"]
        case _:
            return None
    numbers = el(
        "details",
        "",
        el("summary", "", f"Its {len(vector.numbers)} numbers"),
        vectors.dots(vector.numbers),
        el("p", "label numbers", " ".join(f"{number:z.2f}" for number in vector.numbers)),
        open=row >= CONTEXT_ROW and "",
    )
    heading = el(
        "p", "head", el("span", "", name), button("×", {"shut": 1}, "close", aria_label="Close")
    )
    how = vector.nearest and el(
        "p", "label", "Those words, read alone, give the most similar numbers."
    )
    return el("div", "menu opened", heading, _nearest(vector), how, numbers, role="dialog")
