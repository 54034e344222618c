"""A language's regular endings and elisions, from grammar.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import regex

AS_LISTED = ""  # the name of the form that a word list gives


@dataclass(frozen=True)
class Grammar:
    vowel: str = "[aeiouàáâäèéêëìíîïòóôöùúûü]"  # how a word that starts with a vowel sound starts
    before_vowel: list[str] = field(default_factory=list)  # words that only come before one
    before_consonant: list[str] = field(default_factory=list)
    plural: str = ""  # matches a listed noun that is a plural already
    not_before: dict[str, list[str]] = field(default_factory=dict)  # as "se" changes a verb
    forms: dict[str, dict[str, list[list[str]]]] = field(default_factory=dict)

    def form_names(self, part: str) -> list[str]:
        return list(self.forms.get(part, {}))

    def inflect(self, word: str, part: str, name: str) -> str | None:
        """That form of `word`, or None where no regular ending makes it."""
        rules = self.forms.get(part, {}).get(name)
        if rules is None:
            return word
        for pattern, replacement in rules:
            inflected, matched = _compiled(pattern).subn(replacement, word, count=1)
            if matched:
                return inflected
        return None

    def is_plural(self, noun: str) -> bool:
        return bool(self.plural and _compiled(self.plural).search(noun))

    def looks_like_vowel(self, word: str) -> bool:
        return bool(_compiled(self.vowel).match(word))


_compiled = cache(regex.compile)


def grammar_of(language: str) -> Grammar:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return Grammar(**tables.get(language.strip().title(), {}))
