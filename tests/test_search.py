import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import AWKWARD, CHOICES, MENU, PROBES, untrained, vocabulary

from nmtviz import Edits, UserError
from nmtviz.decoding import search
from nmtviz.decoding.beam import Beam
from nmtviz.decoding.describe import written
from nmtviz.decoding.forcing import force
from nmtviz.decoding.translator import MANY_TEXTS, Translator
from nmtviz.lesson import examples
from nmtviz.text.labels import Encoded, Labels
from nmtviz.text.pieces import END
from nmtviz.text.words import END_MARK

TEXT = "The black cat sleeps."
LONG = " ".join(["the cat sleeps on the old chair and then"] * 7)


def assert_same(one, other, tolerance=1e-4):
    assert (one.text, one.words) == (other.text, other.words)
    assert one.score == pytest.approx(other.score, abs=tolerance)
    np.testing.assert_allclose(one.probabilities, other.probabilities, atol=tolerance)
    np.testing.assert_allclose(one.alignment or 0, other.alignment or 0, atol=tolerance)


@pytest.mark.parametrize("config", CHOICES.values(), ids=CHOICES)
def test_every_architecture_searches_alone_in_a_batch_and_forced_alike(config):
    translator = Translator(untrained(config))
    texts = ["cat", TEXT, "", "the black cat"]
    for text, batched in zip(texts, translator.translate_many(texts), strict=True):
        for one, other in zip(
            translator.translate(text).hypotheses, batched.hypotheses, strict=True
        ):
            assert_same(one, other)
            assert_same(one, translator.force(text, one.pieces).hypotheses[0])
            assert (one.alignment is None) != config.attends


@pytest.mark.parametrize("exact", [True, False])
def test_the_bundled_model_does_too(bundled, exact):
    translator = bundled("en-fr-attention", exact=exact)
    texts = ["Hi.", LONG] * 8
    for text, batched in zip(texts[:2], translator.translate_many(texts), strict=False):
        alone = translator.translate(text)
        for guess, other in zip(alone.hypotheses, batched.hypotheses, strict=True):
            assert_same(guess, other)
            assert_same(guess, translator.force(text, guess.pieces).hypotheses[0])


def test_where_rounding_is_on_no_weight_moves_and_probabilities_add_up(english):
    phrases = ["very ", "the red car and ", "I know that you know that ", "1 2 3 "]
    texts = [phrase * count for phrase in phrases for count in (2, 7, 15)]
    texts += [*AWKWARD, *MENU.values()]
    for result in Translator(english.stored, rounded=True).translate_many(texts, 2, pieces=True):
        guess, source = result.hypotheses[0], english.encode(result.source)
        (plain,) = force(english.network, [source], [Encoded("", guess.pieces)])
        expected = Labels(source, by_piece=True).total(plain.weights, axis=1)
        np.testing.assert_allclose(
            guess.alignment,
            Labels(written(plain, plain.endings[0], english.vocabulary), True).mean(expected),
            atol=1e-3,
        )
        assert max(sum(a.probability for a in row) for row in guess.alternatives) <= 1 + 1e-5


def test_rounding_chooses_translations_that_are_as_good(english):
    ours = [*MENU.values(), *examples.TOUR.values(), *(source for source, _ in PROBES)]
    texts = [text for text in ours if len(text) < 100]
    assert len(texts) >= MANY_TEXTS
    for text, chosen in zip(texts, Translator(english.stored, True).texts(texts), strict=True):
        scores = {guess.text: guess.score for guess in english.translate(text).hypotheses}
        assert scores[chosen] > max(scores.values()) - 0.02


def test_batches_side_by_side_come_back_in_order(bundled, monkeypatch):
    english, texts = bundled("en-fr-attention", exact=True), ["", *MENU.values(), " "]
    alone = [english.translate(text).text for text in texts]
    assert english.texts(texts) == alone
    monkeypatch.setattr("nmtviz.decoding.batching.BATCH_PIECES", 400)
    with ThreadPoolExecutor(2) as pool:
        monkeypatch.setattr(english, "map", pool.map)
        assert english.texts(texts) == alone


def test_a_narrow_beam_keeps_the_likeliest_offers():
    for seed in range(200):
        random, beam = np.random.default_rng(seed), Beam(4, limit=9)
        for _ in range(3):
            log_p = -np.sort(random.exponential(size=(len(beam.live), 5)))
            totals = np.array([[last.total] for _, last in beam.live]) + log_p
            beam.grow([list(range(10, 15))] * len(log_p), log_p.tolist(), 0)
            assert [last.total for _, last in beam.live] == sorted(totals.flat, reverse=True)[:4]


def test_a_beam_of_one_is_greedy(bundled):
    translator = bundled("en-fr-attention", exact=True)
    guess = translator.translate(LONG, beam=1).hypotheses[0]
    source = (torch.tensor([row]) for row in translator.vocabulary.pieces(LONG))
    logits = translator.network(*source, torch.tensor([guess.pieces]))
    assert (
        logits[0].argmax(-1).tolist()[: -1 if guess.cut else None]
        == guess.pieces[: -1 if guess.cut else None]
    )


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([0.0, 1.0, 2.0]), st.sampled_from(list(CHOICES)))
def test_a_wide_enough_beam_is_exhaustive_search(seed, penalty, choice):
    network, source = untrained(CHOICES[choice], seed).network, vocabulary().encode(TEXT)
    words = [END + 1, END + 2, END + 3]
    network.readout.E.bias.data[words[-1] + 1 :] = -torch.inf
    outputs = [[*body, END] for n in (1, 2, 3) for body in itertools.product(words, repeat=n)]
    forced = force(network, [source] * len(outputs), [Encoded("", o) for o in outputs], penalty)
    expected = {tuple(o): t.endings[0].score for o, t in zip(outputs, forced, strict=True)}
    (trace,) = search.beam_search(network, [source], len(outputs), penalty, limit=lambda _: 4)
    found = {
        tuple(trace.choices[i].piece for i in trace.path(end.choice)): end.score
        for end in trace.endings
    }
    assert found == pytest.approx(expected, abs=1e-4)
    assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("pieces", [False, True])
def test_the_tree_spells_each_hypothesis_and_keeps_pruned_branches(english, pieces):
    result = english.translate("Noor paid 348 euros for the sleeping cats.", 12, pieces=pieces)
    for rank, guess in enumerate(result.hypotheses):
        (at,) = [i for i, node in enumerate(result.tree) if node.hypothesis == rank]
        words = []
        while at >= 0:
            words.insert(0, result.tree[at].word)
            at = result.tree[at].parent
        assert words == guess.words
    pruned = {i for i, node in enumerate(result.tree) if node.pruned}
    assert pruned
    assert not pruned & {node.parent for node in result.tree}


def test_words_are_their_pieces_merged(english):
    text = "Tallinn is in Estonia."
    whole, split = (english.translate(text, pieces=p) for p in (False, True))
    assert len(split.source_words) > len(whole.source_words)

    def membership(outer, inner):
        return np.array(
            [[a <= c and d <= b and (c < d) == (a < b) for c, d in inner] for a, b in outer]
        )

    rows = membership(whole.hypotheses[0].spans, split.hypotheses[0].spans)
    columns = membership(whole.source_spans, split.source_spans)
    merged = rows / rows.sum(1, keepdims=True) @ np.array(split.hypotheses[0].alignment) @ columns.T
    np.testing.assert_allclose(whole.hypotheses[0].alignment, merged, atol=1e-6)


@settings(max_examples=40)
@given(st.text(st.characters(), max_size=12), st.booleans())
def test_any_text_gives_rows_that_sum_to_one(english, text, pieces):
    result = english.translate(text, 2, pieces=pieces)
    assert all(word in text for word in result.source_words[:-1])
    for guess in result.hypotheses:
        assert np.shape(guess.alignment) == (len(guess.words), len(result.source_words))
        np.testing.assert_allclose(np.sum(guess.alignment, 1), 1, atol=1e-4)
        assert guess.words.index(END_MARK) == len(guess.words) - 1


def test_a_translation_that_never_ends_is_cut_and_says_so():
    model = untrained()
    model.network.readout.E.bias.data[END] = -50
    result = Translator(model).translate("very very very good")
    assert result.hypotheses[0].cut
    assert "cut at the length limit" in result.notes[-1]


def test_hiding_and_pointing_attention(english):
    best = english.translate(TEXT).hypotheses[0]
    hidden = english.translate(TEXT, edits=Edits(hide=(1, 2))).hypotheses[0]
    assert not np.array(hidden.alignment)[:, 1:3].any()
    assert hidden.text != best.text
    edits = Edits(prefix=tuple(best.pieces[:1]), look=((1, 1),))
    pointed = english.translate(TEXT, edits=edits, pieces=False).hypotheses[0]
    assert pointed.words[0] == best.words[0]
    assert pointed.alignment[1][1] == 1
    assert pointed.words[1] != best.words[1]
    forced = english.force(TEXT, best.text, hide=(2,)).hypotheses[0]
    assert not np.array(forced.alignment)[:, 2].any()
    with pytest.raises(UserError, match="hide is a list"):
        Edits(hide=1)
    assert Edits(hide=[np.int64(1)]) == Edits(hide=range(1, 2)) == Edits(hide=(1,))
    for wrong in (Edits(hide=(99,)), Edits(hide=tuple(range(6))), Edits(prefix=(10**6,))):
        with pytest.raises(UserError):
            english.translate(TEXT, edits=wrong)


def test_alternatives_are_whole_words_that_can_be_continued(english):
    best = english.translate(TEXT).hypotheses[0]
    for word, place in enumerate(best.starts):
        options = english.alternatives(TEXT, best.pieces, place, False, Edits())
        own = next(option for option in options if option.text == best.words[word])
        assert own.probability == pytest.approx(best.probabilities[word], abs=1e-4)
        other = next(option for option in options if option is not own)
        prefix = (*best.pieces[:place], *other.pieces)
        continued = english.translate(TEXT, edits=Edits(prefix, whole_word=True)).hypotheses[0]
        assert continued.words[word] == other.text
        assert continued.pieces[: len(prefix)] == list(prefix)


def test_internals_are_what_makes_the_matrix(english):
    inside = english.internals("I love 🍕.")
    shares = torch.tensor(inside.scores).softmax(-1)
    np.testing.assert_allclose(
        shares[:2], inside.translation.hypotheses[0].alignment[:2], atol=1e-4
    )
    assert [len(each) for each in inside.readers] == [len(inside.translation.source_words)] * 2
