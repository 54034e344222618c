"""What each step of the tour claims is true of the bundled weights."""

import numpy as np
import pytest
from test_figures import Parsed

from nmtviz import examples
from nmtviz.figures import slides
from nmtviz.figures.compare import Attempt
from nmtviz.figures.markup import join


@pytest.fixture(scope="module")
def stage(bundled, english):
    def run(model, text, beam=5):
        result = model.translate(text, beam)
        read_back = bundled("fr-en-attention").texts([result.text])[0]
        return Attempt(result, result.hypotheses[0], read_back, model.summary(text))

    return slides.Stage(
        lambda *given: run(english, *given),
        lambda text: run(bundled("en-fr-baseline"), text),
        english.card.history,
        False,
    )


def example(make):
    return next(step.example for step in slides.STEPS if step.make is make)


def said(stage, make):
    slide = make(stage, example(make))
    return Parsed(join(slide.lead, " ", slide.lesson)).text


def test_every_example_is_one_that_training_leaves_out():
    assert {step.example for step in slides.STEPS} - {None} <= set(examples.shown())
    assert sum(step.asks for step in slides.STEPS) == 2


def test_it_is_not_word_for_word(stage):
    assert "words became" in said(stage, slides.not_word_for_word)
    assert "pommes de terre" in stage.attention(example(slides.not_word_for_word)).guess.text


def test_a_short_sentence_fits_in_one_vector_and_a_long_one_does_not(stage):
    assert not stage.fixed(example(slides.one_list)).lost
    fixed, attention = (run(example(slides.the_loss)) for run in (stage.fixed, stage.attention))
    assert fixed.kept < 0.7 * fixed.words
    assert attention.kept > 0.8 * fixed.words
    assert "Attention wins" in said(stage, slides.the_rescue)


def test_it_looks_back_at_the_matching_word(stage):
    attempt = stage.attention(example(slides.looking_back))
    words = attempt.translation.source_words
    looks = dict(
        zip(
            attempt.guess.words, (words[np.argmax(r)] for r in attempt.guess.alignment), strict=True
        )
    )
    assert (looks["oncle"], looks["chien"]) == ("uncle", "dog")


def test_word_order_and_gender(stage):
    assert stage.attention(example(slides.the_look)).guess.text == "La porte verte est ouverte."
    assert "jumps ahead to door" in said(stage, slides.the_look)
    assert "With book: Le livre vert est ouvert." in said(stage, slides.the_look)


def test_keeping_guesses_beats_taking_the_first(stage):
    kept, greedy = (
        stage.attention(example(slides.several_guesses), n) for n in (slides.GUESSES, 1)
    )
    assert kept.guess.score > greedy.guess.score
    assert any(node.pruned for node in kept.translation.tree)


def test_the_recorded_matrix_goes_from_grey_to_sharp(stage, english):
    first, last = stage.history[0], stage.history[-1]
    assert (first["tokens"], last["tokens"]) == (0, english.card.tokens)
    assert len(stage.history) >= 20
    before, after = (np.array(entry["probes"][0]["alignment"]) for entry in (first, last))
    assert before.max(1).mean() < 0.2 < 0.65 < after.max(1).mean()
    assert last["bleu"] > first["bleu"] + 30
    live = english.force(*examples.PROBES[0]).hypotheses[0].alignment
    np.testing.assert_allclose(after, live, atol=0.06)  # recorded before the weights were rounded


def test_it_looks_clearly_and_gets_the_idiom_wrong(stage):
    guess = stage.attention(example(slides.not_understanding)).guess
    assert "gâteau" in guess.words
    assert np.max(guess.alignment, 1).mean() > 0.65


@pytest.mark.parametrize("own", ["?", "Yes", "<b>I</b> love 🍕"])
def test_every_step_takes_the_audiences_sentence(stage, own):
    for step in slides.STEPS:
        assert (slides.view(step, stage, own) != slides.view(step, stage, "")) == bool(step.example)
