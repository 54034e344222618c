"""The Train page: pick a task, press Start, and watch two models learn."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import streamlit as st

from nmtviz.corpus.tasks import TASKS
from nmtviz.figures import compare, learning
from nmtviz.figures.markup import el, source_word, target_word
from nmtviz.lesson import examples
from nmtviz.model.config import PRESETS, ModelConfig, unused_settings
from nmtviz.training import job
from nmtviz.training import recipe as recipes
from nmtviz.ui import access, components, sentence
from nmtviz.ui.models import visitors_shelf
from nmtviz.ui.pages import upload
from nmtviz.validation import bounds

OWN = "your own corpus"
LENGTHS = {"Short": 0.4, "Normal": 1.0, "Long": 3.0}


def show() -> None:
    access.require_owner()
    status = job.status()
    if status and status.running:
        st.fragment(_watch, run_every=1.0)()
        return
    _set_up()
    if status:
        _results(status)


def _kept(key: str) -> dict[str, Any]:
    """Makes a control keep its value while a run hides it."""
    return {"key": f"train_{key}", "persist_state": "session"}


def _set_up() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        task = st.segmented_control(
            "Task", [*TASKS, OWN], default="dates", required=True, wrap=True, **_kept("task")
        )
        length = st.segmented_control(
            "Training", LENGTHS, default="Normal", required=True, **_kept("length")
        )
        architecture = st.popover("Architecture")
        starter = st.container(width="content")
    if task == OWN:
        recipe, name = upload.recipe()
    else:
        recipe, name = recipes.for_task(task), task
        given, wanted = examples.TASKS[task][0]
        example = el("p", "", "For example: ", source_word(given), " → ", target_word(wanted))
        about = f"{TASKS[task].about} Press Start, and two models learn it from nothing."
        components.show("task", el("p", "prompt", about), example)
    base = recipe.model if recipe else recipes.for_files([Path()], []).model
    with architecture:
        tabs = st.tabs(["First model", "Second model"])
        configs = []
        for tab, preset in zip(tabs, ("attention", "baseline"), strict=True):
            with tab:
                configs.append(_architecture(f"{task}_{preset}", preset, base))
    if starter.button("Start", type="primary", disabled=not recipe) and recipe:
        job.start(name, [replace(recipe, model=config) for config in configs], LENGTHS[length])
        st.rerun()


def _architecture(key: str, default: str, base: ModelConfig) -> ModelConfig:
    """A control for each setting that means something, starting from a preset at `base`'s size."""
    name = st.selectbox("Preset", PRESETS, list(PRESETS).index(default), **_kept(f"{key}_preset"))
    preset = PRESETS[name]
    start = preset.changed(**base.sizes, dropout=min(preset.dropout, base.dropout))
    chosen: dict[str, Any] = {}
    for spec in fields(ModelConfig):
        if spec.name in unused_settings(chosen.get("context", "attention")):
            continue
        about, value = spec.metadata, getattr(start, spec.name)
        own = _kept(f"{key}_{name}_{spec.name}")
        if options := about["options"]:
            index = list(options).index(value)
            value = st.selectbox(about["label"], options, index, options.get, **own)
        elif isinstance(value, bool):
            value = st.toggle(about["label"], value, **own)
        else:
            low, high = map(type(value), bounds(spec.type))
            value = st.number_input(about["label"], low, high, value, **own)
        st.caption(about["help"])
        chosen[spec.name] = value
    return start.changed(**chosen)


def _watch() -> None:
    access.require_owner()
    status = job.status()
    if not (status and status.running):
        st.rerun()
    text = "Getting ready…"
    if status.device:
        left = "{}:{:02}".format(*divmod(round(status.seconds_left), 60))
        text = f"Training on the {status.device}: {status.done:.0%} done, about {left} left"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.done, text)
        st.button("Stop", on_click=job.stop)
    _pictures(status)


def _results(status: job.Status) -> None:
    if status.error:
        components.notice("job_error", status.error)
    shelf = visitors_shelf()
    saved = [learner for learner in status.learners if learner["name"] in shelf.models]
    if saved:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text("Finished." if status.done >= 1 else "Stopped. The models so far are kept.")
            for learner in saved:
                if st.button(f"Try {learner['name']}"):
                    sentence.use_model(shelf, learner["name"])
                    st.switch_page(st.session_state.pages["explore"])
        _pictures(status)
        cards = {learner["label"]: shelf.models[learner["name"]].card for learner in saved}
        components.show("by_length", compare.by_length(cards, least_bands=2))


def _pictures(status: job.Status) -> None:
    histories = {each["label"]: each["history"] for each in status.learners if each["history"]}
    if not histories:
        return
    scores = learning.standing(histories, status.measure, status.languages)
    looking = [h for h in histories.values() if h[-1]["probes"] and h[-1]["probes"][0]["alignment"]]
    curves = learning.curves(histories, status.tokens, status.measure)
    if status.running:
        matrices = [learning.probe_matrix(history[-1:], height=360) for history in looking]
        components.show("learning", scores, el("div", "learning", matrices, curves))
    else:
        replays = [learning.replay(history, status.languages, -1) for history in looking]
        components.show("learning", scores, el("div", "learning done", replays, curves))
