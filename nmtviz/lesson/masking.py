"""Hides offensive words in what a model wrote. Every number and every span stays as it is."""

from dataclasses import replace
from itertools import takewhile

from nmtviz.results import Alternative, Hypothesis, Node, Translation
from nmtviz.text import offensive
from nmtviz.text.words import END_MARK, Span

NOTE = "Dots hide an offensive word that the model wrote."


class Masked(str):
    """A text with dots in it, which remembers what they hide so that it can be read back."""

    original: str


def unmasked(text: str) -> str:
    return text.original if isinstance(text, Masked) else text


def is_needed(typed: str, language: str) -> bool:
    """Someone who types such a word has asked for its translation."""
    return not offensive.found_in(typed, language)


def text(written: str, language: str) -> str:
    dotted = offensive.masked(written, language)
    if dotted == written:
        return written
    masked = Masked(dotted)
    masked.original = written
    return masked


def alternatives(options: list[Alternative], language: str) -> list[Alternative]:
    return [
        replace(option, text=text(option.text, language))
        if offensive.found_in(option.text, language)
        else option
        for option in options
    ]


def translation(result: Translation, by_the_model: bool = True) -> Translation:
    """Where a person wrote the translation, only the model's alternatives are masked."""
    reads, writes = result.languages
    if not is_needed(result.source, reads):
        return result
    guesses = [_hypothesis(guess, writes, by_the_model) for guess in result.hypotheses]
    return replace(result, hypotheses=guesses, tree=_tree(result.tree, writes))


def _hypothesis(guess: Hypothesis, language: str, by_the_model: bool) -> Hypothesis:
    masked = text(guess.text, language) if by_the_model else guess.text
    rows = zip(guess.alternatives, guess.spans, strict=True)
    options = [_at(row, guess.text, masked, span, language) for row, span in rows]
    guess = replace(guess, alternatives=options)
    if not isinstance(masked, Masked):
        return guess
    words = [masked[start:end] or END_MARK for start, end in guess.spans]
    marks = [replace(mark, word=masked[slice(*mark.span)]) for mark in guess.marks]
    return replace(guess, text=masked, words=words, marks=marks)


def _at(
    options: list[Alternative], written: str, masked: str, span: Span, language: str
) -> list[Alternative]:
    """A piece is hidden too if it would finish an offensive word, or is part of a hidden one."""
    start, end = span
    begun = "".join(takewhile(str.isalpha, reversed(written[:start])))[::-1]
    hidden = written[start:end] if masked[start:end] != written[start:end] else ""
    return [
        replace(option, text=offensive.MASK * len(option.text))
        if hidden.startswith(option.text)
        or (begun and offensive.found_in(begun + option.text, language))
        else option
        for option in alternatives(options, language)
    ]


def _tree(nodes: list[Node], language: str) -> list[Node]:
    """In a tree of pieces a word runs through several nodes, and is judged wherever it ends."""
    continued = {node.parent for node in nodes if not node.spaced and node.word[0].isalpha()}
    followed = {node.parent for node in nodes if node.spaced or not node.word[0].isalpha()}
    runs: list[list[int]] = []
    hidden: set[int] = set()
    for index, node in enumerate(nodes):
        joins = node.parent >= 0 and not node.spaced and node.word[0].isalpha()
        joins = joins and nodes[node.parent].word[-1].isalpha()
        runs.append([*runs[node.parent], index] if joins else [index])
        ends_a_word = index in followed or index not in continued
        if ends_a_word and offensive.found_in("".join(nodes[i].word for i in runs[-1]), language):
            hidden.update(runs[-1])
    return [
        replace(node, word=offensive.MASK * len(node.word)) if index in hidden else node
        for index, node in enumerate(nodes)
    ]
