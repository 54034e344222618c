"""Listing, renaming and removing models, and which of them belong together."""

from dataclasses import replace

import pytest
from support import Parsed, untrained

from nmtviz import UserError
from nmtviz.figures import learning
from nmtviz.lesson import naming
from nmtviz.model.config import PRESETS
from nmtviz.store import checkpoint, files
from nmtviz.store.card import Card
from nmtviz.store.shelf import Shelf
from nmtviz.training import keeping, locks
from nmtviz.ui import access
from nmtviz.ui.pages import model_shelf


def shelve(name, preset="attention", bleu=40.0, **card):
    history = [{"tokens": 1, "bleu": bleu, "exact": 1.0}]
    stored = replace(untrained(PRESETS[preset]), card=Card(history=history, **card))
    checkpoint.save(stored, path := files.user_models_folder() / f"{name}.safetensors")
    return path


def test_the_list_says_what_each_model_is(cli):
    shelve("mine", languages=["English", "Welsh"], tokens=31, planned=100, date="2027-01-31")
    rows = {row[0]: row for row in (line.split() for line in cli("models")[1].splitlines())}
    assert " ".join(rows["mine"]) == "mine English → Welsh With attention 31% BLEU 40 2027-01-31"
    assert rows["dates"][-4:] == ["100%", "100%", "exact", "bundled"]


def test_removing_asks_first_and_never_touches_a_bundled_or_busy_model(cli, refusal):
    path = shelve("mine")
    files.resume_file(path).write_bytes(b"state")
    assert "bundled" in refusal("models", "remove", "dates", "--yes")
    assert "no model" in refusal("models", "remove", "../mine", "--yes")
    assert "is kept" in refusal("models", "remove", "mine", stdin="n\n")
    with locks.model(path, ""):
        assert "being trained" in refusal("models", "remove", "mine", "--yes")
    for taken in ("dates", "../up"):
        assert "name" in refusal("models", "rename", "mine", taken).replace("called", "name")
    assert cli("models", "rename", "mine", "ours")[0] == 0
    assert files.resume_file(path.with_stem("ours")).read_bytes() == b"state"
    assert cli("models", "remove", "ours", stdin="y\n")[0] == 0
    assert not list(path.parent.iterdir())


def test_the_server_refuses_a_guests_removal(monkeypatch):
    path, said = shelve("mine"), []
    monkeypatch.setattr(access, "is_guest", lambda: True)
    monkeypatch.setattr(model_shelf.components, "notice", lambda _, text: said.append(text))
    model_shelf._attempt(lambda: keeping.remove("mine"))
    assert (said, path.exists()) == (["Guests cannot do that."], True)


def test_only_a_fit_model_reads_back_and_a_bundled_one_keeps_its_reader():
    forward = Card(["English", "Welsh"])
    shelve("abandoned", bleu=0.3, languages=["Welsh", "English"])
    assert Shelf(True).reverse(forward) is None
    shelve("fit", languages=["Welsh", "English"])
    shelve("toy", bleu=99.0, languages=["French", "English"])
    shelf = Shelf(True)
    assert shelf.reverse(forward).name == "fit"
    assert shelf.reverse(shelf.models["en-fr-attention"].card).name == "fr-en-attention"


def test_a_rival_is_of_the_same_run_or_else_of_the_same_direction():
    data = [{"name": "pairs.tsv", "pairs": 9, "credit": ""}]
    shelve("there", data=data, examples=["Hello"])
    shelve("back", "baseline", data=data, examples=["Hallo"])
    assert len(Shelf(True).of_its_task(Shelf(True).models["there"])) == 1
    shelve("rival", "baseline", data=data, examples=["Hello"])
    for name, preset in (("one", "attention"), ("two", "paper")):
        shelve(name, preset, data=data, examples=["Hello"], run="r")
    shelf = Shelf(True)
    lines = [[m.name for m in shelf.line_up(shelf.models[name])] for name in ("there", "one")]
    assert lines == [["rival", "there"], ["one", "two"]]


@pytest.mark.parametrize(
    ("changes", "labels"),
    [
        ({"context": "fixed"}, ["With attention", "Without attention"]),
        ({"cell": "lstm"}, ["GRU", "LSTM"]),
        (
            {"context": "fixed", "dropout": 0.3},
            ["With attention, dropout 0.1", "Without attention, dropout 0.3"],
        ),
        ({"norm": False}, ["Norm", "No norm"]),
        ({}, ["Model 1", "Model 2"]),
    ],
)
def test_models_are_labelled_by_what_differs(changes, labels):
    assert naming.labels([PRESETS["attention"], PRESETS["attention"].changed(**changes)]) == labels


def test_a_stopped_run_shows_its_true_share(english):
    card = english.card
    said = Parsed(learning.replay(card.history, card.languages, planned=4 * card.tokens)).text
    assert "After 25% of its practice" in said
    assert "After 100%" not in said


def test_a_card_cannot_name_a_folder_to_delete(tmp_path):
    shelve("mine", run="../models")
    other = shelve("other")
    keeping.remove("mine")
    assert other.exists()
    with pytest.raises(UserError, match="no model"):
        keeping.remove("mine")
