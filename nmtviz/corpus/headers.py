"""What a column's name means, and which row, if any, holds the names."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from nmtviz.corpus.delimited import Row
from nmtviz.text.words import bare

HEADER_ROWS = 10  # a header is looked for among this many
MOST_TITLES = 2  # rows above it that could have been pairs
BRIEF = 4  # words
SOURCE, TARGET, ASIDE, TEXT = "source", "target", "aside", "text"  # meanings, besides languages
_WORDS = {
    SOURCE: "source src input original from front prompt question quelle frage origen",
    TARGET: """target tgt trg output translation translations translated to back completion answer
        reference response summary meaning definition bedeutung
        cible traduction réponse ziel übersetzung antwort
        traducción""",
    ASIDE: """id ids index idx nr number row unnamed note notes comment comments credit credits
        attribution licence license score date time url domain tag tags category level lesson
        lang language type gender pos notiz notizen remarque ipa pronunciation""",
    TEXT: """text texts sentence sentences phrase phrases word words term column col side texte mot
        satz wort vokabel vocabulary palabra frase""",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
# Languages that are known by their codes too. Rarer codes are more often words: "my", "so", "to".
_CODES = """ar bg bn ca cs cy da de el en eo es et eu fa fi fr he hi hr hu id is it ja ko lt lv nb
    nl no pl pt ro ru sk sl sr sv sw th tr uk ur vi zh"""
_NAMED_IN = "zh ja ko ru tr pl nl pt it es de fr en"  # the languages in which names are known


@cache
def _languages() -> tuple[dict[str, str], dict[str, str]]:
    """A language's English name, by its names and by its codes."""
    english = {code: name for code, name in Locale("en").languages.items() if len(code) == 2}
    names = {"mandarin": "Chinese", "英文": "English", "farsi": "Persian"}
    for locale in map(Locale, _NAMED_IN.split()):
        names |= {bare(locale.languages.get(code, name)): name for code, name in english.items()}
    codes = {code: english[code] for code in _CODES.split()}
    aliases = get_global("language_aliases").items()
    return names, codes | {alias: codes[code] for alias, code in aliases if code in codes}


@lru_cache(maxsize=1024)
def language(name: str) -> str | None:
    """The English name of the one language that `name` names: "Deutsch (CH)", "text_de", "de"."""
    found = _named_languages(name)
    return found[0] if len(found) == 1 else None


def _named_languages(name: str) -> list[str]:
    names, codes = _languages()
    name = re.sub(r"\(.*?\)", " ", name).strip()
    if bare(name) in names:
        return [names[bare(name)]]
    if tag := re.fullmatch(r"([a-z]{2,3})[-_][A-Za-z]{2,4}|([a-z]{2,3}|[A-Z]{2,3})", name):
        code = (tag[1] or tag[2]).lower()  # but "It" and "Ja" are words
        if code in codes and code not in _MEANINGS:
            return [codes[code]]
    words = [word for word in bare(name).split() if word not in _MEANINGS and not word.isdigit()]
    known = names | codes if len(words) < len(bare(name).split()) else names
    if known is not names:  # "Deutscher Satz"
        words = [word if word in known else re.sub("e[rs]?$", "", word) for word in words]
    return [known[word] for word in words] if all(word in known for word in words) else []


def role(name: str) -> str | None:
    """SOURCE, TARGET, ASIDE or TEXT, where all the words of `name` say so or name its language."""
    if name in ("#", "№", "No.", "N°"):
        return ASIDE
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\d|\(.*?\)", " ", name)
    words = [word for word in bare(spaced).split() if len(word) > 1]
    meanings = [_MEANINGS[word] for word in words if word in _MEANINGS]
    if len(meanings) < len(words) and not language(name):
        return None
    return next((m for m in (ASIDE, SOURCE, TARGET, TEXT) if m in meanings), None)


def in_file_name(name: str) -> str:
    """The part of a file's name that says what it holds: "fr" of "news.en-fr.fr.txt"."""
    parts = re.split(r"[/._ ]", name.removesuffix(".txt"))[::-1]
    said = (part for part in parts if "-" not in part)
    return next((part for part in said if language(part) or role(part) in (SOURCE, TARGET)), "")


def header(top: Sequence[Row]) -> tuple[int | None, int]:
    """Of a table's first rows, the place of the header if there is one, and of the first data."""
    full = [place for place, row in enumerate(top[:HEADER_ROWS]) if len(filled(row)) > 1]
    for number, place in enumerate(full[: MOST_TITLES + 1]):
        cells = filled(top[place])
        if not all(len(cell.split()) <= BRIEF and cell[-1] not in "!?。" for cell in cells):
            continue
        if len(cells) > 3 and all(language(cell) for row in top[place:][:2] for cell in row[:2]):
            continue  # each row starts with its own two languages
        if names_both_sides(cells) or (
            number == 0 and _opens_the_table(top[place], top[place + 1 :])
        ):
            return place, place + 1
    is_title = full and any(len(set(_named_languages(cell))) > 1 for cell in top[full[0]])
    return None, full[0] + 1 if is_title else 0


def filled(row: Row) -> Row:
    return [cell for cell in row if cell.strip()]


def names_both_sides(cells: Row) -> bool:
    """A word and its translation mean the same, so "English, Englisch" is a pair."""
    cells = [cell for cell in cells if not cell.endswith(".")]
    return len(set(filter(None, map(language, cells)))) > 1 or {SOURCE, TARGET} <= set(
        map(role, cells)
    )


def _opens_the_table(row: Row, body: Sequence[Row]) -> bool:
    """Weaker signs, which only count in the first row."""
    cells, body = filled(row), [other for other in body if len(filled(other)) > 1]
    if cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1)):
        return not all(cell.isdecimal() for other in body[:1] for cell in other)
    meanings = [language(c) or role(c) for c in cells if not c.endswith(".") or role(c) == ASIDE]
    if len(set(filter(None, meanings))) > 1:
        return True
    if [cell.upper() for cell in cells] == ["L1", "L2"]:
        return True
    if all(meanings) and len(set(cells)) == len(cells) and len({c[:-1] for c in cells}) == 1:
        return len(meanings) == len(cells)  # text1, text2
    if (
        any(cell.endswith(".") and role(cell) != ASIDE for cell in cells)
        or len(body) < HEADER_ROWS // 2
    ):
        return False
    columns = list(zip(row, *body, strict=False))
    if any(not name.isdecimal() and all(map(str.isdecimal, below)) for name, *below in columns):
        return len(cells) > 2  # words above a column of numbers
    names_one = [cell for cell in cells if len(cell) > 3 and (language(cell) or role(cell))]
    are_sentences = all(len(" ".join(other).split()) > BRIEF for other in body[:HEADER_ROWS])
    return len(names_one) == 1 and are_sentences
