"""Figures alone, the tour as a file, and the notebook's calls. Browsers try them elsewhere."""

import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import AWKWARD, LONG, SHOUTED, Parsed, toy_chinese, unpacked

import nmtviz
from nmtviz.figures import gifs, plots
from nmtviz.screens import alone

TEXT = "My brother found a yellow bicycle."
SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("figure", ["links", "matrix", "search", "compare"])
def test_a_figure_of_the_longest_input_is_small(scene, figure):
    text = " ".join(" ".join(SHOUTED).split()[:150])
    page = alone.as_html(scene(text=text, case="typed"), figure)
    assert len(page.encode()) <= 150_000
    assert text.split()[-2].strip(".?!") in Parsed(unpacked(page)[0]).text


@pytest.mark.parametrize("text", [TEXT, AWKWARD[3], "a \uffff b"])
def test_the_plain_matrix_is_the_alignment(scene, english, text):
    result = english.translate(text)
    drawing = ElementTree.fromstring(alone.as_svg(scene(text=text), "matrix"))
    rows = drawing.findall(".//*[@data-t]")
    said = [row.find(f"{SVG}text").text for row in rows]
    assert said == [word.replace("\uffff", "\ufffd") for word in result.hypotheses[0].words]
    for row, weights in zip(rows, result.hypotheses[0].alignment, strict=True):
        _, *squares = row.findall(f"{SVG}path")
        strongest = max(squares, key=lambda square: float(square.get("stroke-opacity")))
        wanted = np.interp(max(weights), *plots.STRENGTHS)
        assert float(strongest.get("stroke-opacity")) == pytest.approx(wanted, abs=0.01)
    assert not drawing.findall(f".//{SVG}s") + drawing.findall(f".//{SVG}img")


@pytest.mark.parametrize("figure", ["links", "matrix", "search"])
def test_play_is_a_gif_that_fills_word_by_word(cli, tmp_path, english, figure):
    assert cli("export", figure, TEXT, "--out", tmp_path / "play.gif")[0] == 0
    gif = Image.open(io.BytesIO((tmp_path / "play.gif").read_bytes()))
    inks = [(np.array(frame.convert("L")) < 200).sum() for frame in ImageSequence.Iterator(gif)]
    assert len(inks) >= len(english.translate(TEXT).hypotheses[0].words) - 1
    assert 0 < inks[0] < inks[len(inks) // 2] < inks[-1]


def test_a_long_gif_draws_each_word_a_few_times_and_not_in_every_frame(scene, monkeypatch):
    drawn, pixels = [], gifs._pixels
    monkeypatch.setattr(gifs, "_pixels", lambda svg, _: drawn.append(svg) or pixels(svg, 0.1))
    long = scene(text=f"{TEXT} " * 3)
    alone.as_gif(long, "links")
    times = [sum(f'data-t="{row}"' in svg for svg in drawn) for row in range(10)]
    assert times == [3] * 10  # fresh, settled, and in the whole picture


def test_the_gif_of_a_long_search_scrolls_and_does_not_shrink(scene):
    long = scene(text=f"{TEXT} " * 6, beam=2)
    whole = ElementTree.fromstring(alone.as_svg(long, "search"))
    gif = Image.open(io.BytesIO(alone.as_gif(long, "search")))
    assert int(whole.get("width")) * 0.8 > gif.width == gifs.FRAME_WIDTH
    assert gif.height == pytest.approx(0.8 * int(whole.get("height")), abs=1)
    gif.seek(gif.n_frames - 1)
    assert np.array(gif.convert("L"))[:, -60:].min() < 200  # the end is in view


def test_a_gif_that_scrolls_names_its_edits_to_the_end(scene):
    edited = scene(text=f"{TEXT} " * 7, beam=2, hide=(4,))
    gif = Image.open(io.BytesIO(alone.as_gif(edited, "search")))
    first, *_, last = (np.array(f.convert("L"))[-28:] < 128 for f in ImageSequence.Iterator(gif))
    assert gif.width == gifs.FRAME_WIDTH
    assert (first & last).sum() > 0.8 * first.sum() > 0


def test_a_saved_picture_names_its_edits(scene):
    edited = scene(text=TEXT, hide=(4,))
    for saved in (alone.as_svg(edited, "links"), unpacked(alone.as_html(edited, "links"))[0]):
        assert "could not see “yellow”" in Parsed(saved).text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("links Hi. --out a.png", ".html or .svg or .gif"),
        ("tour --out a.svg", "end in .html"),
        ("matrix Hi. --model en-fr-baseline --out a.svg", "no attention"),
        ("compare 1999 --model dates --out a.html", "No other model"),
        ("tour --model dates --out a.html", "no tour from date"),
        ("search Hi. --beam 99 --out a.html", "1 to 12"),
        ("heads Hi. --out a.html", "links"),
    ],
)
def test_what_cannot_be_exported_is_refused(refusal, tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    assert said in refusal("export", *arguments.split())
    assert not list(tmp_path.glob("*.*"))


def test_a_translation_as_a_table_and_as_a_figure(english, bundled):
    result = english.translate("the cat saw the <b> dog")
    guess, frame = result.hypotheses[1], result.to_frame(1)
    assert (list(frame.index), list(frame.columns)) == (guess.words, result.source_words)
    assert frame.to_numpy().tolist() == guess.alignment
    figure = result.figure(1)
    np.testing.assert_allclose(figure.data[0].z, guess.alignment, atol=0.001)
    assert figure.layout.xaxis.ticktext[:5] == ("the", "cat", "saw", "the", "&lt;")
    for call in (english.translate(" ").figure, bundled("en-fr-baseline").translate("Hi").to_frame):
        with pytest.raises(nmtviz.UserError):
            call()


def test_ten_long_translations_add_under_a_megabyte_to_a_notebook(english):
    assert 10 * len(json.dumps(english.translate(LONG)._repr_html_())) < 1_000_000


def test_compare_in_a_notebook(english):
    three = nmtviz.compare(TEXT)
    assert list(three.translations) == ["en-fr-baseline", "en-fr-attention", "en-fr-transformer"]
    assert three.translations["en-fr-attention"].text == english.translate(TEXT).text
    ((_, frame),) = Parsed(three._repr_html_()).tags
    said = Parsed(unpacked(frame["srcdoc"])[0]).text
    assert all(result.text in said for result in three.translations.values())
    two = nmtviz.compare(TEXT, "en-fr-paper", "en-fr-baseline")
    assert list(two.translations) == ["en-fr-baseline", "en-fr-paper"]
    with pytest.raises(nmtviz.UserError, match="same task"):
        nmtviz.compare(TEXT, "en-fr-paper", "dates")


def test_train_shows_progress_and_returns_a_translator(tmp_path, capsys):
    settings = {"tokens": 3000, "cell": "lstm", "languages": ["English", "Chinese"]}
    model = nmtviz.train(toy_chinese(), out=(out := tmp_path / "toy.safetensors"), **settings)
    assert "100%" in capsys.readouterr().err
    assert (model.config.cell, model.card.languages) == ("lstm", ["English", "Chinese"])
    assert nmtviz.load(out).texts(["Tom ate fish."]) == model.texts(["Tom ate fish."])
    for data, more, said in (
        ("dates", {"out": out}, "exists"),
        ("dates", {"token": 5}, "no setting called 'token'"),
        ("datse", {}, "no task or file"),
        (["not a pair"] * 30, {}, "pairs"),
    ):
        with pytest.raises(nmtviz.UserError, match=said):
            nmtviz.train(data, **more)
