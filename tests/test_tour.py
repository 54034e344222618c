"""What each step of the tour claims is true of the bundled weights."""

import numpy as np
import pytest
from support import Parsed

from nmtviz.figures import slides
from nmtviz.lesson import differences, examples, tour
from nmtviz.ui import shared
from nmtviz.ui.pages import tour as page


@pytest.fixture
def stage(in_each_precision, monkeypatch):
    """The page's own stage, on models of one precision."""

    def ask(file, method, *arguments):
        return getattr(in_each_precision(file.name), method)(*arguments)

    monkeypatch.setattr(shared, "_ask", ask)
    return page.stage()


def shown(step, stage, own=""):
    return slides.view(step, step.slide(stage, own), presenter=False)


def example(make):
    return next(step.example for step in tour.STEPS if step.make is make)


def said(stage, make):
    return Parsed(shown(next(step for step in tour.STEPS if step.make is make), stage)).text


def test_every_example_is_one_that_training_leaves_out():
    assert {step.example for step in tour.STEPS} - {None} <= set(examples.shown())
    assert sum(step.asks for step in tour.STEPS) == 2


def test_it_is_not_word_for_word(stage):
    assert "words became" in said(stage, tour.not_word_for_word)
    assert "pommes de terre" in stage.attention(example(tour.not_word_for_word)).guess.text


def test_a_short_sentence_fits_in_one_vector_and_a_long_one_does_not(stage):
    assert not stage.fixed(example(tour.one_list)).reading.missed
    fixed, attention = (run(example(tour.the_loss)) for run in (stage.fixed, stage.attention))
    assert len(differences.missing(fixed.translation.source_words, fixed.reading.read_back)) > 11
    assert fixed.reading.missed > 5
    assert attention.reading.missed < 3
    assert "Attention wins" in said(stage, tour.the_rescue)


def test_it_looks_back_at_the_matching_word(stage):
    attempt = stage.attention(example(tour.looking_back))
    words = attempt.translation.source_words
    looks = dict(
        zip(
            attempt.guess.words, (words[np.argmax(r)] for r in attempt.guess.alignment), strict=True
        )
    )
    assert (looks["oncle"], looks["chien"]) == ("uncle", "dog")


def test_word_order_and_gender(stage):
    assert stage.attention(example(tour.the_look)).guess.text == "La porte verte est ouverte."
    assert "jumps ahead to door" in said(stage, tour.the_look)
    assert "With book: Le livre vert est ouvert." in said(stage, tour.the_look)


def test_keeping_guesses_beats_taking_the_first(stage):
    kept, greedy = (stage.attention(example(tour.several_guesses), n) for n in (tour.GUESSES, 1))
    assert kept.guess.score > greedy.guess.score
    assert any(node.pruned for node in kept.translation.tree)


def test_the_recorded_matrix_goes_from_grey_to_sharp(english):
    first, last = english.card.history[0], english.card.history[-1]
    assert (first["tokens"], last["tokens"]) == (0, english.card.tokens)
    assert len(english.card.history) >= 20
    before, after = (np.array(entry["probes"][0]["alignment"]) for entry in (first, last))
    assert before.max(1).mean() < 0.2 < 0.65 < after.max(1).mean()
    assert last["bleu"] > first["bleu"] + 30
    probe = last["probes"][0]
    live = (
        english.force(probe["source"], " ".join(probe["words"][:-2]) + probe["words"][-2])
        .hypotheses[0]
        .alignment
    )
    np.testing.assert_allclose(after, live, atol=0.06)  # recorded before the weights were rounded


def test_it_looks_clearly_and_gets_the_idiom_wrong(stage):
    guess = stage.attention(example(tour.not_understanding)).guess
    assert "gâteau" in guess.words
    assert np.max(guess.alignment, 1).mean() > 0.65


@pytest.mark.parametrize("own", ["?", "Yes", "<b>I</b> love 🍕"])
def test_every_step_takes_the_audiences_sentence(stage, own):
    for step in tour.STEPS:
        assert (shown(step, stage, own) != shown(step, stage)) == bool(step.example)
