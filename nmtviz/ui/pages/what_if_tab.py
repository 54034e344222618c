"""The What if tab: change a word, move or block attention, bring a translation, pin a sentence."""

from dataclasses import replace
from typing import Any

import streamlit as st

from nmtviz.errors import UserError
from nmtviz.figures import alignment, links, whatif
from nmtviz.figures.markup import Html, bars, el, join, source_word, target_word
from nmtviz.text.words import is_word
from nmtviz.ui import components
from nmtviz.ui.components import Action
from nmtviz.ui.scene import Scene


def show(scene: Scene) -> None:
    views = {
        "Choose another word": _another_word,
        "Move its attention": _move_attention,
        "Hide a word": _hide,
        "Your own translation": _own_translation,
        "Pin and compare": _pin,
    }
    if not scene.model.config.attends:
        del views["Move its attention"], views["Hide a word"]
    name = st.segmented_control(
        "What if", views, default=next(iter(views)), required=True, label_visibility="collapsed"
    )
    views[name](scene)


def _outcome(scene: Scene) -> Html:
    """The last change's before and after, and the links as they are now."""
    translation, guess, change = scene.translation, scene.guess, None
    if scene.choices.changes:
        before = scene.choices.changes[-1].before
        read_backs = scene.read_back([before.text, guess.text])
        change = whatif.before_and_after(before, guess, read_backs)
    drawing = guess.alignment and links.links(translation, guess, 70)
    return join(change, drawing and alignment.pickable("compact", translation, guess, drawing))


def _picked_word(scene: Scene) -> int | None:
    word = scene.choices.word
    return word if word is not None and 0 <= word < len(scene.guess.words) else None


def _up_to(scene: Scene, word: int, *pieces: int) -> dict[str, Any]:
    """Edits that keep the translation before `word`, and forget earlier edits from there on."""
    place = scene.guess.starts[word]
    look = tuple((step, column) for step, column in scene.edits.look if step < place)
    whole_word = bool(pieces) and not scene.settings.pieces
    prefix = (*scene.guess.pieces[:place], *pieces)
    return {"prefix": prefix, "look": look, "whole_word": whole_word}


def _another_word(scene: Scene) -> None:
    guess, word, options = scene.guess, _picked_word(scene), []
    if word is not None:
        own = scene.settings
        options = scene.contestant.alternatives(own.text, guess, word, own.pieces, scene.edits)

    def act(action: Action) -> None:
        scene.choices.word = action.get("word")
        if word is not None and action.get("option", -1) in range(len(options)):
            option = options[action["option"]]
            said = join("You chose ", target_word(option.text), ", and it went on from there.")
            scene.change(replace(scene.edits, **_up_to(scene, word, *option.pieces)), said)

    prompt = "Click a word to see what else it could have written there."
    meanings = scene.read_back([o.text if is_word(o.text) else "" for o in options])
    glosses = [el("span", "label", text.rstrip(".!?").lower(), " ") for text in meanings]
    choices = [
        ([glosses[i : i + 1], target_word(option.text)], option.probability, {"option": i})
        for i, option in enumerate(options)
    ]
    hint = "Choose one, and the model goes on from it."
    if meanings:
        hint += " Grey is a read-back."
    components.show(
        "what_if",
        whatif.buttons("target", prompt, guess.words, "word", [word]),
        bool(choices) and [el("p", "label", hint), bars(choices)],
        _outcome(scene),
        act=act,
    )


def _move_attention(scene: Scene) -> None:
    guess, word, sources = scene.guess, _picked_word(scene), scene.translation.source_words

    def act(action: Action) -> None:
        scene.choices.word = action.get("word")
        if word is not None and (column := action.get("look", -1)) in range(len(sources)):
            kept = _up_to(scene, word)
            kept["look"] += ((guess.starts[word], column),)
            said = join(
                "Instead of writing ",
                target_word(guess.words[word]),
                ", it had to look at ",
                source_word(sources[column]),
                ".",
            )
            scene.change(replace(scene.edits, **kept), said)

    first = whatif.buttons(
        "target", "1. Click a word that it wrote.", guess.words[:-1], "word", [word]
    )
    prompt = "2. Click the word it must look at instead, at that moment."
    second = word is not None and whatif.buttons("source", prompt, sources[:-1], "look", [])
    components.show("what_if", first, second, _outcome(scene), act=act)


def _hide(scene: Scene) -> None:
    words, hidden = scene.translation.source_words[:-1], scene.edits.hide

    def act(action: Action) -> None:
        if (column := action.get("hide", -1)) in range(len(words)):
            verb = "can see " if column in hidden else "cannot see "
            edits = replace(scene.edits, hide=tuple(sorted({*hidden} ^ {column})))
            scene.change(edits, join("Attention ", verb, source_word(words[column]), "."))

    hint = (
        "The model still reads the word, so its neighbours may give it away. Try hiding them too."
    )
    components.show(
        "what_if",
        whatif.buttons("source", "Click a word to hide it from attention.", words, "hide", hidden),
        _outcome(scene),
        el("p", "hint", hint),
        act=act,
    )


def _own_translation(scene: Scene) -> None:
    choices, own = scene.choices, scene.settings
    text = scene.guess.text if choices.typed is None else choices.typed
    components.text_box("own", "Your own translation", text, lambda t: setattr(choices, "typed", t))
    if not text.strip():
        raise UserError("Type a translation to see what the model makes of it.")
    forced = scene.contestant.force(own.text, text, own.penalty, own.pieces, scene.edits.hide)
    components.show("what_if", whatif.surprise(forced))


def _pin(scene: Scene) -> None:
    now = scene.translation, scene.guess
    pinned = st.session_state.get("pinned")

    def act(action: Action) -> None:
        st.session_state.pinned = now if action.get("pin") else None

    prompt = "Now edit the sentence at the top. " if pinned else "Pin this sentence, then edit it. "
    button = el(
        "button", "", "Unpin" if pinned else "Pin it", data_send={"pin": 0 if pinned else 1}
    )
    view = pinned and whatif.pinned(pinned, now)
    components.show("what_if", el("p", "prompt", prompt, button), view, act=act)
