"""Every sentence that the app shows. Training leaves out any pair that matches one."""

from collections.abc import Iterator
from typing import NamedTuple

MENU = {
    "Colours swap": "The white rabbit sleeps on the red chair.",
    "From the paper": ("The agreement on the European Economic Area was signed in August 1992."),
    "One word becomes two": "My sister does not like red wine.",
    "A name and a number": "Zainab paid 1,348 euros in Tallinn.",
    "A second thought": "The empty bedroom is never quiet.",
    "A question": "Where did you buy this beautiful white dress?",
    "Three sentences": "Hello! I missed the bus. Can you wait?",
    "A long sentence": (
        "My brother bought an old house near the river last year, and he spends every weekend "
        "repairing the roof with his two daughters, because he wants to invite the whole family "
        "for Christmas before the weather becomes too cold."
    ),
    "It gets this wrong": "It is raining cats and dogs in my garden.",
}
FIRST = next(iter(MENU.values()))
LONG = MENU["A long sentence"]
STORY = (
    "My neighbour has a small dog",
    "who sleeps in the garden all day",
    "but last night he ran to the station",
    "because he heard a strange noise",
    "and the children looked for him in every street",
    "until a young woman found him behind the church",
)
TOUR = {
    "word for word": "I do not eat potatoes in the morning.",
    "short": "My uncle has a big dog.",
    "next": "The green door is open.",
    "guesses": MENU["A second thought"],
    "idiom": "My last exam was a piece of cake.",
}


class Idiom(NamedTuple):
    literal: str  # a sentence in which the same words mean what they say
    plain: str  # and one that says what the idiom means


IDIOMS = {
    TOUR["idiom"]: Idiom("Our dentist is eating a piece of cake.", "My last exam was really easy.")
}
# The matrices of these pairs are recorded while the bundled models train.
PROBES = [
    (FIRST, "Le lapin blanc dort sur la chaise rouge."),
    (
        MENU["From the paper"],
        "L'accord sur l'Espace économique européen a été signé en août 1992.",
    ),
    ("My sister does not like green apples.", "Ma sœur n'aime pas les pommes vertes."),
]
TASKS = {
    "dates": [
        ("27 September 1986", "1986-09-27"),
        ("3 March 1994", "1994-03-03"),
        ("Mar 3rd, 1994", "1994-03-03"),
    ],
    "reverse": [("a t t e n t i o n w o r k s", "s k r o w n o i t n e t t a")],
    "questions": [
        (
            "Ana has the kite. Ben is in the park. Kim has the map. Who has the kite?",
            "The one with the kite is Ana.",
        )
    ],
    "summary": [
        (
            "Believe it or not, Hugo finally repaired the old clock at the station.",
            "Hugo repaired the clock.",
        )
    ],
}


def story(clauses: int) -> str:
    """The first `clauses` clauses of the sentence that grows."""
    return ", ".join(STORY[:clauses]) + "."


CONTRAST = story(4)  # Compare opens on this, where the typed sentence shows no difference


def probes(task: str, languages: list[str]) -> list[tuple[str, str]]:
    """The pairs to record while a model of this task, or of these languages, trains."""
    if languages == ["French", "English"]:
        return [(french, english) for english, french in PROBES]
    return PROBES if languages == ["English", "French"] else TASKS.get(task, [])


def shown() -> Iterator[str]:
    yield from MENU.values()
    yield from TOUR.values()
    yield from (text for idiom in IDIOMS.values() for text in idiom)
    yield from (story(count + 1) for count in range(len(STORY)))
    yield from (text for pair in PROBES for text in pair)
    yield from (source for pairs in TASKS.values() for source, _ in pairs)
