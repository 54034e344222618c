import csv
import io
import itertools
import json
from dataclasses import replace
from html.parser import HTMLParser

import plotly.graph_objects
import pytest
from support import AWKWARD

from nmtviz.figures import alignment, export, guesses, plots, tree
from nmtviz.figures.markup import el, join
from nmtviz.lesson import comparison, differences, examples, findings
from nmtviz.text.words import split


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def with_matrix(english, source, target, matrix, probabilities=None):
    result = english.force(source, target)
    probabilities = probabilities or [0.9] * len(matrix)
    return result, replace(result.hypotheses[0], alignment=matrix, probabilities=probabilities)


def test_captions_and_remarks_come_from_the_numbers(english):
    matrix = [[0.03, 0.1, 0.87, 0], [0.02, 0.81, 0.17, 0], [0.01, 0.3, 0.25, 0.44]]
    both = with_matrix(english, "do black cat", "chat noir", matrix, [0.9, 0.12, 0.9])
    assert (
        Parsed(join(findings.caption(*both, 1))).text
        == "To write noir, it looked mostly at black (81%)."
    )
    assert (
        "the end of the sentence (44%) and black (30%)"
        in Parsed(join(findings.caption(*both, 2))).text
    )
    assert {name: Parsed(join(found)).text for name, found in findings.remarks(*both)} == {
        "Order changes": "black cat → chat noir",
        "Hardly looked at": "do",
        "Unsure of": "noir (12% sure)",
    }


def test_text_is_escaped_in_elements_and_attributes():
    nasty = '"><img src=x>&amp;'
    parsed = Parsed(el("p", "", nasty, [nasty], title=nasty))
    assert (parsed.tags, parsed.text) == ([("p", {"title": nasty})], nasty * 2)


@pytest.mark.parametrize("text", AWKWARD)
def test_typed_text_makes_no_element_and_no_formula(english, text):
    (result,) = english.align([(text, text)])  # split by spaces only, so that tags stay whole
    guess = result.hypotheses[0]
    parsed = Parsed(alignment.view(result, guess))
    assert not {"s", "img", "a"} & {tag for tag, _ in parsed.tags}
    assert all(word in parsed.text for word in text.split())
    (spec,) = [json.loads(own["data-plot"]) for _, own in parsed.tags if "data-plot" in own]
    ticks = plotly.graph_objects.Figure(spec).layout.xaxis.ticktext
    assert [Parsed(tick).text for tick in ticks] == result.source_words
    rows = list(csv.reader(io.StringIO(export.matrix_csv(result, guess).decode("utf-8-sig"))))
    labels = rows[0][1:] + [row[0] for row in rows[1:]]
    assert [label.removeprefix("'") for label in labels] == result.source_words + guess.words
    assert not any(label[0] in "=+-@0123456789" for label in labels)
    assert [float(cell) for cell in rows[1][1:]] == pytest.approx(guess.alignment[0], abs=1e-5)


def test_charts_are_valid_plotly():
    bands = [{"from": 1, "to": 10, "pairs": 150, "bleu": 20.0}]
    parsed = Parsed(plots.by_length({"a": bands, "b": bands}, "bleu", 7))
    (spec,) = [json.loads(own["data-plot"]) for _, own in parsed.tags if "data-plot" in own]
    figure = plotly.graph_objects.Figure(spec)
    assert (figure.layout.shapes[0].x0, figure.layout.xaxis.ticktext) == (7, ("1–10<br>(150)",))


@pytest.mark.parametrize("text", [examples.FIRST, examples.LONG, "Yes"])
def test_nothing_collides_in_the_widest_tree(english, text):
    nodes = english.translate(text, 12).tree
    layout = tree.Layout(nodes)
    for a, b in itertools.permutations(range(len(nodes)), 2):
        if layout.row[a] == layout.row[b]:
            assert layout.end[a] < layout.start[b] or layout.end[b] < layout.start[a]
        if layout.row[nodes[a].parent] < layout.row[b] < layout.row[a]:  # a's fork passes b's row
            assert not layout.start[b] <= layout.end[nodes[a].parent] + 6 <= layout.end[b]


def test_greedy_is_blamed_at_the_right_word(english):
    best, other = (english.force("I know.", t).hypotheses[0] for t in ("Je sais.", "Je pomme."))
    assert "same" in guesses.versus_greedy(best, best)
    said = Parsed(guesses.versus_greedy(best, other)).text
    assert "worse" in said
    assert "at word 2 it takes pomme, not sais" in said


@pytest.mark.parametrize(
    ("source", "read_back", "lost"),
    [
        ("I do not eat apples.", "I don't eat an apple!", []),
        ("the cat saw the dog", "The cat is seeing a dog.", ["saw", "the"]),
        ("He paid 1234567", "He paid 1234568", ["1234567"]),
    ],
)
def test_lost_words(source, read_back, lost):
    words = split(source)
    assert [words[i] for i in sorted(differences.missing(words, read_back))] == lost


def test_the_verdict_admits_it_when_the_baseline_wins(english):
    def attempt(target, read_back):
        result = english.force("red cars", target)
        return comparison.Attempt(result, result.hypotheses[0], read_back)

    good, bad = attempt("voitures rouges", "red cars"), attempt("chats rouges", "red cats")
    assert comparison.verdict(good, bad).startswith("Attention wins")
    assert comparison.verdict(bad, good).startswith("The model without attention wins")
    assert comparison.verdict(good, good).startswith("A tie")


def test_a_notebook_shows_the_page_that_the_cli_writes(english, cli, tmp_path):
    cli("translate", "Hi </script>.", "--html", tmp_path / "page.html")
    ((tag, attributes),) = Parsed(english.translate("Hi </script>.")._repr_html_()).tags
    assert tag == "iframe"
    assert attributes["srcdoc"].encode() == (tmp_path / "page.html").read_bytes()
