"""Chooses each listed word's translation, and works out its gender, forms and position.

A dictionary lists every sense, rare ones too, and leaves out some genders. The corpus decides.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nmtviz.corpus.grammar import AS_LISTED, grammar_of
from nmtviz.corpus.reading import Pair
from nmtviz.corpus.usage import Tokens, Usage, places, tokens
from nmtviz.corpus.wordlist import ADJECTIVE, NOUN, VERB, Entry

LONGEST_PHRASE = 4  # tokens
SENTENCES_READ = 80  # for each form of a word, to see how it is translated
MINOR_USE = 0.3  # a sense or part of speech with less than this share of the best one's support
FEWEST_NOUNS, NEARLY_ALL = 5, 0.9
CLEAR = 6  # sightings that settle a gender or a position
PLURAL_ONLY = "-p"  # ends the gender of a noun such as "ciseaux"


@dataclass(frozen=True)
class Word:
    part: str
    gender: str
    forms: dict[str, Pair]  # by the form's name
    follows_noun: bool  # an adjective's translation does
    seen: int  # in the corpus
    preferred: bool  # it is from the first of several lists


class Lexicon:
    def __init__(self, entries: list[Entry], pairs: Sequence[Pair], languages: list[str]) -> None:
        self.source, self.target = (
            Usage(texts, grammar_of(language))
            for texts, language in zip(zip(*pairs, strict=True), languages, strict=True)
        )
        self._several_lists = any(entry.list_number for entry in entries)
        entries = list(_usable(entries))
        self._genders: dict[str, str] = {}
        for entry in entries:
            if entry.part == NOUN and entry.gender:
                self._genders.setdefault(entry.translation.lower(), entry.gender)
        self.markers = self._gender_markers()
        grammar = self.target.grammar
        self._articles = {*grammar.before_vowel, *grammar.before_consonant}
        chosen = list(self._chosen(entries))
        self._follows_noun = self._positions(chosen)
        self.words = [word for entry in chosen if (word := self._word(entry))]

    def _forms(self, entry: Entry) -> dict[str, Pair]:
        forms = {AS_LISTED: (entry.word, entry.translation)}
        names = [*self.source.grammar.form_names(entry.part)]
        names += self.target.grammar.form_names(entry.part)
        for name in names:
            source = self.source.form(entry.word, entry.part, name)
            target = self.target.form(entry.translation, entry.part, name)
            if source and target:
                forms[name] = (source, target)
        return forms

    def _support(self, entries: list[Entry]) -> Counter[Entry]:
        """How many pairs translate each entry's word as the entry does."""
        expected: defaultdict[Tokens, set[tuple[Entry, Tokens]]] = defaultdict(set)
        for entry in entries:
            for source, target in self._forms(entry).values():
                expected[tokens(source)].add((entry, tokens(target)))
        support: Counter[Entry] = Counter()
        read: Counter[Tokens] = Counter()
        starts = {phrase[:2] for phrase in expected if len(phrase) > 1}
        for sentence, translation in zip(self.source.sentences, self.target.sentences, strict=True):
            for _, phrase in phrases(sentence, starts):
                if phrase in expected and read[phrase] < SENTENCES_READ:
                    read[phrase] += 1
                    found = expected[phrase]
                    support.update({entry for entry, form in found if places(form, translation)})
        return support

    def _chosen(self, entries: list[Entry]) -> Iterator[Entry]:
        """One entry for each word and each part of speech that it is really used as."""
        support = self._support(entries)
        senses: defaultdict[str, defaultdict[str, list[Entry]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for entry in entries:
            senses[entry.word][entry.part].append(entry)

        for parts in senses.values():
            best = [self._best(rivals, support) for rivals in parts.values()]
            most = max(support[entry] for entry in best)
            for entry in best:
                if self._is_preferred(entry) or support[entry] >= MINOR_USE * most:
                    yield entry

    def _best(self, senses: list[Entry], support: Counter[Entry]) -> Entry:
        """The first list's if anything confirms it, else the earliest that is much used."""
        first = senses[0]
        twins = [other for other in senses[1:] if other.translation == first.translation]
        if self._is_preferred(first) and (twins or support[first]):
            return first._replace(gender=first.gender or (twins[0].gender if twins else ""))
        others = [entry for entry in senses if not self._is_preferred(entry)] or senses
        most = max(support[entry] for entry in others)
        usual = [entry for entry in others if support[entry] >= MINOR_USE * most]
        return next((entry for entry in usual if self.target.count(entry.translation)), usual[0])

    def _is_preferred(self, entry: Entry) -> bool:
        return self._several_lists and entry.list_number == 0

    def _gender_markers(self) -> dict[str, str]:
        """Words that nearly always come before nouns of one gender, such as "la" and "un"."""
        genders: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for noun, gender in self._genders.items():
            for previous in self.target.before[noun]:
                genders[previous][gender] += 1
        markers = {}
        for previous, counts in genders.items():
            gender, nouns = counts.most_common(1)[0]
            if nouns >= FEWEST_NOUNS and nouns >= NEARLY_ALL * counts.total():
                markers[previous] = gender
        return markers

    def _gender(self, entry: Entry) -> str:
        """The list's, unless the noun's articles in the corpus clearly show another."""
        head = tokens(entry.translation)[0]
        votes: Counter[str] = Counter()
        for previous, count in self.target.before[head].items():
            if previous in self.markers:
                votes[self.markers[previous]] += count
        shown = max(votes, key=votes.__getitem__, default="")
        listed = entry.gender or self._genders.get(entry.translation.lower(), "")
        if votes[shown] >= CLEAR and not votes[listed] and not listed.endswith(PLURAL_ONLY):
            return shown
        return listed or self._genders.get(head) or shown

    def _positions(self, entries: list[Entry]) -> dict[str, bool]:
        """Whether each adjective's translation follows its noun. Rare ones do as most do."""
        nouns = {entry.translation.lower() for entry in entries if entry.part == NOUN}
        adjectives = {entry.translation.lower() for entry in entries if entry.part == ADJECTIVE}
        nouns -= adjectives
        lead: Counter[str] = Counter()  # times after a noun, less times before one
        for word, before in list(self.target.before.items()):
            for previous, count in before.items():
                if word in adjectives and previous in nouns:
                    lead[word] += count
                elif word in nouns and previous in adjectives:
                    lead[previous] -= count
        most_follow = len(+lead) >= len(-lead)
        return {
            word: lead[word] > 0 if abs(lead[word]) >= CLEAR else most_follow for word in adjectives
        }

    def _word(self, entry: Entry) -> Word | None:
        """None where too little is known to use the entry rightly."""
        forms, gender = self._forms(entry), ""
        seen = sum(map(self.source.count, {source for source, _ in forms.values()}))
        if entry.part == NOUN:
            gender = self._gender(entry)
            if self._genders and (not gender or tokens(entry.translation)[0] in self._articles):
                return None
            if self.source.grammar.is_plural(entry.word) != gender.endswith(PLURAL_ONLY):
                return None  # "headphones" are a "casque"
            if gender.endswith(PLURAL_ONLY):
                gender, forms = gender.removesuffix(PLURAL_ONLY), {"plural": forms[AS_LISTED]}
        elif entry.part == ADJECTIVE and self._genders and len(forms) == 1:
            return None  # it could not agree with its noun
        follows = self._follows_noun.get(entry.translation.lower(), False)
        return Word(entry.part, gender, forms, follows, seen, self._is_preferred(entry))


def phrases(sentence: Tokens, starts: set[Tokens]) -> Iterator[tuple[int, Tokens]]:
    """Each token with its place, and each longer phrase whose first two tokens are in `starts`."""
    for at in range(len(sentence)):
        yield at, sentence[at : at + 1]
        if sentence[at : at + 2] in starts:
            for end in range(at + 2, min(at + LONGEST_PHRASE, len(sentence)) + 1):
                yield at, sentence[at:end]


def _usable(entries: list[Entry]) -> Iterator[Entry]:
    """Common nouns, adjectives and verbs.

    A row with no part of speech takes another row's for the same pair. Failing that it is a noun,
    if it ends in a listed one ("polar bear") or the lists name no parts at all.
    """
    parts = {(entry.word, entry.translation): entry.part for entry in entries[::-1] if entry.part}
    nouns = {(entry.word, entry.translation) for entry in entries if entry.part == NOUN}
    heads = {word for word, _ in nouns}
    for entry in entries:
        pair = (entry.word, entry.translation)
        part = entry.part or (NOUN if pair in nouns else parts.get(pair, NOUN))
        one_word = not set(" '") & set(entry.word + entry.translation)
        if nouns and not entry.part and part == NOUN and entry.word.split()[-1] not in heads:
            continue
        if part == NOUN:
            yield entry._replace(part=part)
        elif part in (ADJECTIVE, VERB) and one_word and not entry.gender.startswith("f"):
            yield entry._replace(part=part, gender="")
