"""Files as people really save them read as the same pairs, or are refused with the cause."""

import bz2
import csv
import gzip
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import workbook
from test_corpus import PAIRS, SIDES, TSV, sheet, write, zipped

from nmtviz import UserError
from nmtviz.corpus.reading import Options, read_corpus

WORDS = [("Yes", "Ja"), ("dog", "Hund"), ("Source", "Quelle"), ("Question", "Question")]
WORDS += [("English", "Englisch"), ("Translation", "Übersetzung"), ("It", "Es")]
FIRST_COLUMNS = {
    "ids": lambda n: f"s{n:03}",
    "ordinals": lambda n: f"{n}.",
    "scores": lambda n: f"{1.24 + n * n / 97:.4f}",
    "times": lambda n: f"2024-03-{n + 1:02}T10:{7 * n:02}:00Z",
    "corpus": lambda _: "ted",
    "language": lambda _: "eng",
}
SCRIPTS = {
    "cp1250": ["Lubię żółte jabłka.", "Gdzie jest mój mały pies?", "Dziękuję, że przyszłaś."],
    "cp1254": [
        "Sarı elmaları çok seviyorum.",
        "Küçük köpeğim şimdi nerede?",
        "Geldiğin için sağ ol.",
    ],
    "mac-roman": [
        "J'aime les pommes dorées.",
        "Où est passé mon garçon ?",
        "Merci d'être là, à côté.",
    ],
    "gbk": ["我喜欢黄色的苹果。", "我的小狗在哪里？", "谢谢你今天来看我们。"],
    "shift-jis": [
        "黄色いりんごが好きです。",
        "私の小さな犬はどこですか。",
        "来てくれてありがとう。",
    ],
    "cp1251": ["Я люблю жёлтые яблоки.", "Где моя маленькая собака?", "Спасибо, что пришла."],
}
ENGLISH = ["I like yellow apples.", "Where is my little dog?", "Thank you for coming."]


@pytest.fixture
def read(tmp_path):
    def pairs(*contents, name="a.txt", **options):
        paths = [write(tmp_path, f"{n}{name}", each) for n, each in enumerate(contents)]
        return read_corpus(*paths, options=Options(**options)).pairs

    return pairs


def tmx(pairs):
    units = "".join(
        f'<tu><tuv xml:lang="fr-FR"><seg>{escape(t)}</seg></tuv>'
        f'<tuv xml:lang="en"><seg><bpt i="1">&lt;b&gt;</bpt>{escape(s)}</seg></tuv></tu>'
        for s, t in pairs
    )
    return f'<?xml version="1.0"?>\n<tmx><header srclang="en"/><body>{units}</body></tmx>'


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.mark.parametrize("first", FIRST_COLUMNS)
@pytest.mark.parametrize("header", [[], [("id", "en", "fr")], [("Nr.", "English", "German")]])
def test_a_column_of_labels_is_no_side(read, first, header):
    rows = [(FIRST_COLUMNS[first](n), *pair) for n, pair in enumerate(PAIRS)]
    assert read(sheet(header + rows, delimiter=";")) == PAIRS


def test_the_header_gives_the_direction(read):
    backwards = [pair[::-1] for pair in PAIRS]
    assert read(sheet([("target", "source"), *backwards])) == PAIRS
    french_first = sheet([("French", "English"), *backwards])
    assert read(french_first) == backwards
    assert read(french_first, languages=["English", "French"]) == PAIRS
    assert read(french_first, columns=["english", "fr"]) == PAIRS


@pytest.mark.parametrize("start", range(len(WORDS)))
def test_no_pair_of_a_word_list_is_taken_for_a_header(read, start):
    words = WORDS[start:] + WORDS[:start]
    assert read(sheet(words, delimiter="\t")) == words


@pytest.mark.parametrize(
    "top",
    [
        [("English (US)", "German (Germany)")],
        [("0", "1")],
        [("text1", "text2")],
        [("Englischer Satz", "Deutscher Satz")],
        [("Term", "Definition")],
        [("Anglais", "Français")],
        [("English - German", "Class 9"), ("English", "German")],
        [("English - German", "Class 9")],
    ],
)
def test_headers_and_titles_are_skipped(read, top):
    assert read(sheet(top + PAIRS, delimiter=";")) == PAIRS


def test_the_user_can_say_which_row_is_the_header(read):
    assert read(sheet([("Foo", "Bar"), *PAIRS]), header=1) == PAIRS
    assert read(sheet([("en", "fr"), *PAIRS]), header=0) == [("en", "fr"), *PAIRS]


def test_notes_and_line_breaks_lose_no_pair(read):
    noted = [(*pair, "see lesson 3") if n % 3 == 0 else pair for n, pair in enumerate(PAIRS)]
    assert read(sheet(noted)) == PAIRS
    assert read(sheet([tuple(text.replace(" ", "\n") for text in pair) for pair in PAIRS])) == PAIRS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", lines({"id": n, "en": s, "fr": t} for n, (s, t) in enumerate(PAIRS))),
        ("a.txt", lines({"translation": {"en": s, "fr": t}} for s, t in PAIRS)),
        ("a.json", json.dumps([{"target": t, "source": s} for s, t in PAIRS], indent=2)),
        ("a.json", json.dumps({"version": 1, "data": PAIRS})),
        ("a.json", json.dumps(dict(PAIRS))),
        ("a.json", json.dumps({"en": [s for s, _ in PAIRS], "fr": [t for _, t in PAIRS]})),
        ("a.tmx", tmx(PAIRS).encode("utf-16")),
        ("a.xlsx", workbook([["Read me"]], [(), (None, "en", "fr"), *((None, *p) for p in PAIRS)])),
        (
            "a.xlsx",
            workbook([("en", "fr"), *PAIRS[:4]], [("fr", "en"), *(p[::-1] for p in PAIRS[4:])]),
        ),
        ("a.json", json.dumps({"one": PAIRS[:3], "two": [{"cards": PAIRS[3:]}]})),
        (
            "a.xlsx",
            workbook([("Pupil", "Comment"), ("Ana Roy", "Works well")], [("en", "fr"), *PAIRS]),
        ),
        ("a.xlsx", workbook(*([[text] for text in side] for side in zip(*PAIRS, strict=True)))),
        ("a.zip", zipped({"pairs.tsv": TSV, "logo.png": b"\x89PNG\0"})),
        ("a.txt", TSV.replace("\t", " = ")),
        ("a.txt", TSV.replace("\t", "\t\t", 3)),
        ("a.txt", "#html:true\n" + TSV.replace("\t", "&nbsp;<br>\t[sound:a.mp3]")),
        ("a.txt", "".join(f"{n}. {line}\n" for n, line in enumerate(TSV.splitlines(), 1))),
        ("a.csv", sheet([*PAIRS, ("Lost", "#N/A")])),
        ("a.csv", sheet([("Word", "IPA", "Meaning"), *((s, f"/{s}/", t) for s, t in PAIRS)])),
        ("a.csv", sheet([("en", "fr"), *PAIRS[:4], ("fr", "en"), *(p[::-1] for p in PAIRS[4:])])),
        (
            "a.csv",
            sheet(
                [
                    ("French", "English", *PAIRS[0][::-1]),
                    *(("English", "French", *p) for p in PAIRS[1:]),
                ]
            ),
        ),
        ("a.tsv.bz2", bz2.compress(TSV.encode())),
        ("a.zip", zipped({"test.csv": sheet(PAIRS[:4]), "train.csv": sheet(PAIRS[4:])})),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_other_formats(read, name, content):
    assert read(content, name=name) == PAIRS


def test_two_tables_are_not_glued_side_by_side(read):
    assert read(TSV, TSV) == read(sheet(), sheet(delimiter=";")) == PAIRS * 2


def test_line_aligned_files_with_stray_returns_numbers_and_commas(read):
    assert read(SIDES[0].replace(" is ", " is\r", 1).replace("\n", "\r\n"), SIDES[1]) == PAIRS
    numbered = ["".join(f"{n}\t{line}\n" for n, line in enumerate(s.splitlines())) for s in SIDES]
    assert read(*numbered) == read(numbered[0], SIDES[1]) == PAIRS
    assert read("Yes, please.\nNo, thanks.\n", "Oui, merci.\nNon, merci.\n")[1][1] == "Non, merci."
    with pytest.raises(UserError, match="numbered 3 in"):
        read(numbered[0], numbered[1].replace("3\t", "30\t"))


@pytest.mark.parametrize("encoding", SCRIPTS)
def test_older_encodings(read, encoding):
    pairs = list(zip(ENGLISH, SCRIPTS[encoding], strict=True)) * 8
    data = sheet(pairs, delimiter=";").encode(encoding)
    assert read(data) == read(data, encoding=encoding) == pairs


def test_an_accent_after_a_long_plain_start_is_seen(read):
    assert read("Good day.\tBonjour.\n" * 20_000 + "Summer\tÉté\n")[-1] == ("Summer", "Été")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (
            sheet([("en", "fr", "de"), *((*p, p[1] + "!") for p in PAIRS)]),
            {},
            r"1 \(en\).*3 \(de\)",
        ),
        (sheet([(n, f"{s} And so on.") for n, (s, _) in enumerate(PAIRS)]), {}, "numbers the rows"),
        (sheet([("en", "fr"), *PAIRS]), {"columns": ["en", "de"]}, r"from: 1 \(en\), 2 \(fr\)"),
        (TSV, {"encoding": "cp1252"}, "is UTF-8, and would be garbled"),
        (TSV.encode("cp1252"), {"encoding": "utf-8"}, "Line 1 of"),
        (TSV.encode("mac-roman"), {"encoding": "latin-1"}, "Line 1 of .* garbled"),
        (TSV, {"encoding": "klingon"}, "no encoding"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello.\n", {}, "subtitles"),
        ("When I came, he left.\nIf it rains, we stay.\n", {}, "one column"),
    ],
    ids=range(9),
)
def test_what_is_ambiguous_or_garbled_is_refused_with_the_cause(read, content, options, cause):
    with pytest.raises(UserError, match=cause):
        read(content, **options)


CELLS = st.text("ab ,;\"'é<&", max_size=8).map(lambda text: " ".join(f"So {text} it.".split()))
LAYOUTS = {
    "a.csv": sheet,
    "b.csv": lambda rows: sheet(rows, delimiter=";", quoting=csv.QUOTE_ALL),
    "a.txt": lambda rows: sheet(rows, delimiter="\t", lineterminator="\n"),
    "a.xlsx": workbook,
}


@settings(max_examples=150)
@given(
    st.lists(st.tuples(CELLS, CELLS), max_size=5),
    st.sampled_from([*LAYOUTS, "a.jsonl", "a.tmx"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([None, *FIRST_COLUMNS]),
    st.sets(st.sampled_from(["header", "title", "gaps", "padding", "notes", "gzip"])),
)
def test_any_layout_encoding_and_decoration(tmp_path_factory, more, name, encoding, first, extras):
    pairs = PAIRS + more
    rows = [[f" {cell}  " if "padding" in extras else cell for cell in pair] for pair in pairs]
    names = ["English", "French"]
    if name == "a.tmx":
        content = tmx(rows)
    else:
        if first:
            rows = [[FIRST_COLUMNS[first](n), *row] for n, row in enumerate(rows)]
            names.insert(0, "id")
        if "notes" in extras:
            rows[1].append("a note")
        if name == "a.jsonl":
            content = lines(dict(zip([*names, "note"], row, strict=False)) for row in rows)
        else:
            if "gaps" in extras:
                rows.insert(3, [""] * len(names))
            if "header" in extras:
                rows.insert(0, names)
            if "title" in extras:
                rows.insert(0, ["My phrases"] + [""] * (len(names) - 1))
            content = LAYOUTS[name](rows)
    data = content if isinstance(content, bytes) else content.encode(encoding)
    if "gzip" in extras:
        name, data = f"{name}.gz", gzip.compress(data)
    assert read_corpus(write(tmp_path_factory.getbasetemp(), name, data)).pairs == pairs
