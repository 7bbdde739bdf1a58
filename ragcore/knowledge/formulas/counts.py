"""Counting over recipes: the drugs used for a complaint, a drug's partners, and its doses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec import Struct

from ...books import Book
from ...extract.recipes import Recipe, containing
from ...regex import regex
from ...store import Snapshot
from ...text import key
from ...text.doses import amount, weight
from .by_drugs import distinct
from .lineages import Witness

MOST_PASSAGES = 3000
_DECOCTION = ("汤", "饮", "煎", "饮子")
# The doses of such a recipe are for a whole batch, of which a little is taken at a time.
_IN_BATCHES = regex("每服|每用|每[一二三四五半]|为[细粗]?[末散丸]|丸如")


class Tally(Struct, frozen=True):
    # The recipes behind each drug or dose, the commonest first.
    counts: list[tuple[str, list[Witness]]]
    recipes: int
    # Whether the search stopped at MOST_PASSAGES.
    is_cut_short: bool = False


def _tally(pairs: Iterable[tuple[str, Witness]], recipes: int, is_cut_short: bool = False) -> Tally:
    groups: dict[str, list[Witness]] = defaultdict(list)
    for label, witness in pairs:
        groups[label].append(witness)
    return Tally(sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])), recipes, is_cut_short)


def drugs_for(terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> Tally:
    """Over the recipes whose stated use, or whose own heading, has one of these words."""
    hits = (passage for term in terms for passage in snapshot.containing(term, books))
    passages = {passage.row: passage for passage in islice(hits, MOST_PASSAGES)}
    sections = [s for s in snapshot.sections_about(terms) if not books or s.book in books]
    headed = {row for section in sections for row in section.rows}

    def treats(recipe: Recipe) -> bool:
        said = (passages[p.row].text[p.start : p.end] for p in recipe.heading if p.row in passages)
        return recipe.row in headed or any(term in words for words in map(key, said) for term in terms)

    near = snapshot.facts_in(Recipe, sorted({*passages, *(row + 1 for row in passages), *headed}))
    by_age = sorted(filter(treats, near), key=lambda recipe: snapshot.book_at(recipe.row).year)
    found = distinct(by_age, snapshot)
    pairs = ((herb, witness) for witness in found for herb in witness.recipe.herbs)
    return _tally(pairs, len(found), next(hits, None) is not None)


def drugs_with(herbs: Sequence[str], recipes: Iterable[Recipe], snapshot: Snapshot) -> Tally:
    """The other drugs of these recipes."""
    found = distinct(recipes, snapshot)
    return _tally(((herb, w) for w in found for herb in w.recipe.herbs if herb not in herbs), len(found))


def partners(herbs: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> Tally:
    return drugs_with(herbs, snapshot.facts(Recipe, map(containing, herbs), books, every=True), snapshot)


def doses(herb: str, snapshot: Snapshot, books: Sequence[Book]) -> Tally:
    """In decoctions whose doses are for one boiling."""
    recipes = [r for r in snapshot.facts(Recipe, [containing(herb)], books) if r.name.endswith(_DECOCTION)]
    texts = {p.row: p.text for p in snapshot.passages({place.row for r in recipes for place in r.directions})}
    spellings: dict[object, str] = {}
    pairs = []
    for witness in distinct(recipes, snapshot):
        directions = key("".join(texts[place.row][place.start : place.end] for place in witness.recipe.directions))
        dose = next(item.dose for item in witness.recipe.ingredients if item.herb == herb)
        if amount(dose) and not _IN_BATCHES.search(directions):
            pairs.append((spellings.setdefault(weight(dose) or amount(dose), dose), witness))
    return _tally(pairs, len(pairs))
