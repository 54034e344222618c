import csv
import gzip
import io
import lzma
import subprocess
import sys
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TOP

from nmtviz.corpus import tasks, unpacking
from nmtviz.corpus.reading import read_corpus

PAIRS = [
    ("The tea is ready.", "Le thé est prêt."),
    ("None", "NA"),
    ("007", "007"),
    ('"Stop, he said.', "Arrête, dit-il."),
    ("Wait; I'm coming.", "Attends ; j'arrive."),
    ('She said "no".', "Elle a dit « non »."),
    ("Where is the boy?", "Où est le garçon ?"),
    ("It was summer.", "C'était l'été."),
]
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
SIDES = ["\n".join(side) + "\n" for side in zip(*PAIRS, strict=True)]


def sheet(rows=PAIRS, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


SAVED = {
    "plain.tsv": TSV,
    "no-last-newline.txt": TSV.rstrip(),
    "notepad.txt": TSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac.txt": TSV.replace("\n", "\r"),
    "unicode.txt": sheet(delimiter="\t").encode("utf-16"),
    "windows.csv": sheet(delimiter=";").encode("cp1252"),
    "comma.csv": sheet(),
    "line-break.txt": sheet(
        [("The tea\nis ready.", "Le thé\test prêt."), *PAIRS[1:]], delimiter="\t"
    ),
    "all-quoted.csv": sheet(quoting=csv.QUOTE_ALL),
    "all-quoted.tsv": sheet(quoting=csv.QUOTE_ALL, delimiter="\t"),
    "header.csv": sheet([("English", "French"), *PAIRS]),
    "titled.csv": sheet(
        [("My phrases", ""), ("", ""), ("source", "target"), *PAIRS], delimiter=";"
    ),
    "gaps.tsv": "\n" + TSV.replace("\n", " \t\n\t\n"),
    "numbered.csv": sheet([("id", "en", "fr"), *((i, *pair) for i, pair in enumerate(PAIRS))]),
    "pairs.tsv.gz": gzip.compress(TSV.encode()),
    "pairs.tsv.xz": lzma.compress(TSV.encode()),
    "manythings.zip": zipped(
        {"_about.txt": "About", "fra.txt": TSV.replace("\n", "\tCC-BY 2.0\n")}
    ),
    "opus.zip": zipped(
        {
            "README": "x",
            "LICENSE": "x",
            "T.en-fr.xml": "<x>",
            "T.en-fr.fr": SIDES[1],
            "T.en-fr.en": SIDES[0],
        }
    ),
}


def write(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_pairs(tmp_path, cli, name):
    assert cli("corpus", write(tmp_path, name, SAVED[name]))[:2] == (0, TSV)


def test_two_files_and_swapped_columns(tmp_path, cli):
    files = write(tmp_path, "en", SIDES[0]), write(tmp_path, "fr", SIDES[1] + "\n\n")
    assert cli("corpus", *files)[1] == TSV
    assert cli("corpus", *files[::-1], "--columns", "2,1")[1] == TSV


def test_quotes_between_tabs_stay_as_written(tmp_path):
    text = '"Hello."\t"Bonjour."\n"Open\tOuvert\nShut"\tFermé\nYes\u2028no\tOui\n'
    assert read_corpus(write(tmp_path, "a.tsv", text)).pairs == [
        ('"Hello."', '"Bonjour."'),
        ('"Open', "Ouvert"),
        ('Shut"', "Fermé"),
        ("Yes no", "Oui"),
    ]


def test_what_was_skipped_is_reported(tmp_path, cli):
    text = (
        sheet([("en", "fr"), *PAIRS]) + "\r\nAlone,\r\nYes, please,Oui\r\n" + "x" * 3000 + ",y\r\n"
    )
    _, out, err = cli("corpus", write(tmp_path, "a.csv", text))
    assert out == TSV
    for part in (
        "8 pairs",
        "header (row 1)",
        "empty (row 10)",
        "missing (row 11)",
        "unquoted ','",
        "2,000",
    ):
        assert part in err


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": SIDES[0], "b": SIDES[1] + "More.\n"}, "a has 8 lines and b has 9"),
        ({"a.txt": SIDES[0]}, "one column"),
        ({"a.tsv": " \n"}, "empty"),
        ({"a.tsv": TSV}, "Too few pairs"),
        ({"a.xlsx": "x"}, "Cannot read a.xlsx as a workbook"),
        ({"a.gz": SAVED["pairs.tsv.gz"][:-20]}, "Cannot read a.gz"),
        ({"a.zip": zipped(dict.fromkeys("abc", SIDES[0]))}, "one column"),
        ({"a.jsonl": '{"en": "Hi", "fr": "Salut"}\n{"en": "Oh'}, "Line 2 of a.jsonl is not JSON"),
        ({"a.tmx": "<tmx><body>"}, "Cannot read a.tmx as TMX"),
        ({"a.tsv": TSV.encode() + b"Caf\xe9\tBar\n" + TSV.encode()}, "line 9 has a byte"),
        ({"a.bin": bytes(range(256)) * 9}, "not a text file"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(tmp_path, refusal, files, cause):
    paths = [write(tmp_path, *file) for file in files.items()]
    assert cause in refusal("train", *paths, "--out", tmp_path / "model")


@pytest.mark.parametrize("name", ["plain.tsv", "pairs.tsv.xz", "opus.zip"])
def test_the_size_limit_counts_unpacked_bytes(tmp_path, refusal, monkeypatch, name):
    big = TSV * 500
    content = {"plain.tsv": big, "pairs.tsv.xz": lzma.compress(big.encode())}.get(name)
    monkeypatch.setattr(unpacking, "MAX_BYTES", 5000)
    assert "over the limit" in refusal(
        "corpus", write(tmp_path, name, content or zipped({"a": big}))
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_oversized_input_is_refused_under_a_memory_cap(tmp_path):
    bomb = write(tmp_path, "bomb.gz", gzip.compress(b"a\tb\n" * 2**22) * 200)
    for arguments in (
        ["corpus", bomb],
        ["translate", "x " * 50_000],
        ["translate", "x", "--beam=999999999"],
    ):
        capped = [
            "bash",
            "-c",
            'ulimit -v 400000 && exec "$@"',
            "-",
            sys.executable,
            "-m",
            "nmtviz",
        ]
        done = subprocess.run([*capped, *arguments], cwd=TOP, capture_output=True, text=True)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr


cells = st.text("ab ,;\"'é", min_size=1, max_size=8).map(lambda text: " ".join(f"x{text}.".split()))


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_comes_back(tmp_path_factory, pairs, separator):
    text = sheet([("en", "fr"), *PAIRS, *pairs], delimiter=separator)
    assert read_corpus(write(tmp_path_factory.getbasetemp(), "a.csv", text)).pairs == PAIRS + pairs


def test_generated_tasks_have_right_answers():
    for source, target in tasks.generate("dates", 300):
        day = date.fromisoformat(target)
        assert all(
            part in source.lower() for part in (f"{day.year}", f"{day.day}", f"{day:%b}".lower())
        )
    reversals = tasks.generate("reverse", 300)
    assert all(source == target[::-1] for source, target in reversals)
    assert max(len(source.split()) for source, _ in reversals) == 30
    for source, answer in tasks.generate("questions", 300):
        *facts, question = (set(part.split()) for part in source[:-1].split(". "))
        named = set(answer[:-1].split()) & {*tasks.PEOPLE, *tasks.PLACES, *tasks.THINGS}
        assert (sum(named <= fact for fact in facts), len(named & question)) == (1, 1)
    for source, gist in tasks.generate("summary", 300):
        assert all(word in source for word in gist[:-1].split())
