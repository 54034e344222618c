import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import vocabulary

from nmtviz.describe import Labels
from nmtviz.results import END_MARK
from nmtviz.words import split


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L'homme n’a pas vu qu'il dort.", "L' homme n’ a pas vu qu' il dort ."),
        ("I don't know, peut-être", "I don't know , peut-être"),
        ("1E1 2A1 2024 3.5 1994-03-03", "1E1 2A1 2024 3.5 1994 - 03 - 03"),
        ("Wait…  what‼", "Wait … what ‼"),
        ("a👩‍👩‍👧b 寿司", "a 👩‍👩‍👧 b 寿 司"),
        ("cafe\u0301\u200b\x00!", "cafe\u0301 !"),
    ],
)
def test_labels_are_the_words_as_typed(text, words):
    assert Labels.of(vocabulary().encode(text), False).words == [*words.split(), END_MARK]


@pytest.mark.parametrize(
    "text",
    [
        "Le chat dort ?",
        "McDonald's NGOs: “A” (b)",
        "L'États-Unis, I'M 3.5%",
        "我爱 🍕!",
        "好，你呢？",
    ],
)
def test_case_and_spacing_come_back(text):
    encoded = vocabulary().encode(text)
    decoded = vocabulary().decode(encoded.ids, encoded.forms)
    assert decoded.text == text.replace("“", '"').replace("”", '"')
    assert (decoded.word_spans, decoded.piece_spans) == (encoded.word_spans, encoded.piece_spans)


def test_case_does_not_change_the_pieces():
    assert vocabulary().pieces("THE BLACK Cat")[0] == vocabulary().pieces("the black cat")[0]


@given(st.text(st.characters(), max_size=40), st.booleans())
def test_labels_are_spans_of_any_text_in_order(text, by_piece):
    encoded = vocabulary().encode(text)
    labels = Labels.of(encoded, by_piece)
    assert len(encoded.ids) == len(encoded.forms) == labels.sizes.sum()
    ends = [edge for span in labels.spans for edge in span]
    assert ends == sorted(ends)
    spelled = [word for word in split(text) if vocabulary().pieces(word)[0][1:]]
    assert "".join(labels.words) == "".join(spelled) + END_MARK
