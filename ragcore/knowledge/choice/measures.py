"""Every measure of every statement: by the books' wording, and by their recipes."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from ...books import Passage
from ...question.book_words import in_book_words, other_names
from ...question.intent import Intent
from ...question.options import phrases_of
from ...question.statements import Statements
from ...store import Snapshot
from ...text import fold
from .clauses import Clauses, Floats, Place, alike
from .recipes import Recipes
from .wording import Wording


class Measured(Struct, frozen=True):
    # Where the evidence speaks of the stem, and of each statement.
    stem: Place
    places: list[tuple[Place, ...]]
    # Each measure, with a value for each statement.
    columns: dict[str, Floats]


def measure(intent: Intent, statements: Statements, passages: Iterable[Passage], snapshot: Snapshot) -> Measured:
    stem = [alike(phrase) for phrase in (*intent.phrases, *other_names(fold(statements.lead)))]
    own = [phrases_of(alike(in_book_words(text))) for text in statements.texts]
    wording = Wording(stem, own, Clauses(intent, passages), snapshot.words)
    recipes = Recipes(intent, statements.lead, snapshot)
    rows, places = [], []
    for index, text in enumerate(statements.texts):
        backing, ruling = wording.backing(index), recipes.ruling(text)
        rows.append(backing.measures | ruling.measures)
        places.append(tuple(ruling.places or [backing.place]))
    return Measured(wording.stem_place, places, {name: np.array([row[name] for row in rows]) for name in rows[0]})
