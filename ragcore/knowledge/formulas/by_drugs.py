"""Finding formulas by their drugs: those with given drugs, those akin to one, and those nearest to a list."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from math import ceil

from msgspec import Struct

from ...books import Book
from ...extract.recipes import Recipe, containing, named
from ...lexicon.drugs import read_drugs
from ...store import Snapshot
from ...text.formula_names import name_stem
from .lineages import Lineage, Witness, alike, are_copies, core, is_dependable, known_formula, likeness, lineages

_AKIN, _NEAR, _WELL_KNOWN = 0.6, 0.4, 0.07
_MOST_DRUGS = 0.76


class Neighbour(Struct, frozen=True):
    witness: Witness
    nearness: float
    # The drugs that only the list has, and those that only this formula has.
    extra: tuple[str, ...]
    missing: tuple[str, ...]


def usual_formula_name(name: str) -> str:
    concept = known_formula(name)
    return concept.name if concept else named(name)


def distinct(recipes: Iterable[Recipe], snapshot: Snapshot) -> list[Witness]:
    """Each formula once, in the first of these recipes that gives it. Nameless ones must have just the same drugs."""
    kept: dict[object, list[tuple[frozenset[str], bool]]] = {}
    found, usual_name = [], cache(usual_formula_name)
    for recipe in recipes:
        herbs, is_whole = recipe.herbs, recipe.is_whole
        namesakes, mine = kept.setdefault(usual_name(recipe.name) if recipe.name else herbs, []), core(herbs)
        if not any(are_copies(mine, theirs, is_whole and whole) for theirs, whole in namesakes):
            namesakes.append((mine, is_whole))
            found.append(Witness(recipe, snapshot.book_at(recipe.row)))
    return found


def with_drugs(
    herbs: Sequence[str], without: Sequence[str], snapshot: Snapshot, books: Sequence[Book]
) -> list[Witness]:
    """With no drug required, there must be `books`, which are then read whole."""
    if herbs:
        recipes = snapshot.facts(Recipe, map(containing, herbs), books, every=True)
    else:
        recipes = recipes_of(books, snapshot)
    return distinct((recipe for recipe in recipes if recipe.herbs.isdisjoint(without)), snapshot)


def recipes_of(books: Sequence[Book], snapshot: Snapshot) -> list[Recipe]:
    by_age = sorted(books, key=lambda book: book.year)
    return [recipe for book in by_age for recipe in snapshot.facts_in(Recipe, snapshot.stored(book).rows)]


def canon(snapshot: Snapshot) -> list[Book]:
    return [stored.book for stored in snapshot.books if stored.book.is_canon]


def family(
    stem: str, herbs: Sequence[str], head: Lineage | None, snapshot: Snapshot, books: Sequence[Book]
) -> list[Witness]:
    """The formulas named after `stem` or after all of `herbs`, and those with nearly the drugs of `head`."""

    def belongs(recipe: Recipe) -> bool:
        by_drugs = (
            bool(herbs) and recipe.herbs >= set(herbs) and all(set(herb) & set(recipe.name) for herb in herbs[:1])
        )
        if head is None:
            return stem in recipe.name or (len(herbs) > 1 and by_drugs)
        near = likeness(recipe.herbs, head.herbs)
        return near >= _AKIN or (stem in recipe.name and near > 0) or named(recipe.base) == named(head.name)

    recipes = recipes_of(books, snapshot) if books else _sharing(core(head.herbs if head else herbs), snapshot, ())
    members = distinct((recipe for recipe in recipes if belongs(recipe) and is_dependable(recipe)), snapshot)
    if head is None:
        return members
    return sorted(members, key=lambda w: (w.recipe.name != head.name, len(w.recipe.herbs ^ head.herbs)))


def _is_named_after(name: str, base: str) -> bool:
    """Whether a name is that of `base` with a change: 柴胡加芒硝汤 after 小柴胡汤."""
    head, *changes = re.split("[加去]", name)
    return bool(changes) and len(head) > 1 and name_stem(base).endswith(name_stem(head))


def is_made_from(recipe: Recipe, head: Lineage) -> bool:
    """By its name and its drugs alike: 四逆加人参汤 is made from 四逆汤, and not from 四逆散."""
    keeps_most = 2 * len(core(recipe.herbs) & core(head.herbs)) > len(core(head.herbs))
    return recipe.name != head.name and keeps_most and _is_named_after(recipe.name, head.name)


def names_the_change(name: str, base: str, added: Sequence[str], removed: Sequence[str]) -> bool:
    """Whether a name says just this: 桂枝去芍药加附子汤."""

    def drugs_after(verb: str) -> frozenset[str]:
        words = re.findall(f"{verb}([^加去]+)", name_stem(name))
        return core(drug.herb or word for word in words for drug in read_drugs(word))

    return _is_named_after(name, base) and (drugs_after("加"), drugs_after("去")) == (core(added), core(removed))


def differences(listed: Iterable[str], recipe: Recipe) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What only the list has, and what only the recipe has. 桂枝 for 肉桂 counts: it is the reader's to judge."""
    listed, own = list(dict.fromkeys(listed)), list(dict.fromkeys(item.herb for item in recipe.ingredients))
    return tuple(herb for herb in listed if herb not in own), tuple(herb for herb in own if herb not in listed)


def nearest(herbs: Sequence[str], snapshot: Snapshot, books: Sequence[Book], most: int = 5) -> list[Neighbour]:
    def nearness(recipe: Recipe) -> float:
        exact = len(recipe.herbs & set(herbs)) / len(recipe.herbs | set(herbs))
        return (exact + likeness(herbs, recipe.herbs)) / 2

    recipes = [r for r in _sharing(core(herbs), snapshot, books) if r.name and len(r.herbs) > 1]
    recipes = [recipe for recipe in recipes if nearness(recipe) >= _NEAR and is_dependable(recipe)]
    recipes.sort(key=lambda recipe: -nearness(recipe) - _WELL_KNOWN * bool(known_formula(recipe.name)))
    found = []
    for witness in distinct(recipes[: most * 40], snapshot)[:most]:
        # The source is shown, unless a later book's version is plainly nearer.
        sources = (lineage.soundest for lineage in lineages(witness.recipe.name, snapshot, books))
        shown = next((w for w in sources if nearness(w.recipe) >= nearness(witness.recipe) - 0.1), witness)
        found.append(Neighbour(shown, nearness(shown.recipe), *differences(herbs, shown.recipe)))
    return found


def _sharing(herbs: frozenset[str], snapshot: Snapshot, books: Sequence[Book]) -> list[Recipe]:
    """A recipe with half of these drugs has one of their rarer half, so only those need be looked up."""
    if not books and snapshot.standard is not snapshot:
        # Among the supplementary books' myriad, only one with most of the drugs is worth reading.
        terms = (containing(name) for herb in herbs for name in alike(herb))
        close = snapshot.facts(Recipe, terms, least=ceil(_MOST_DRUGS * len(herbs)))
        others = [recipe for recipe in close if snapshot.book_at(recipe.row).supplementary]
        found = [*_sharing(herbs, snapshot.standard, books), *others]
        return sorted(found, key=lambda recipe: snapshot.book_at(recipe.row).sure_year)
    counts = snapshot.fact_counts(Recipe, map(containing, herbs))
    by_rarity = sorted(sorted(herbs), key=lambda herb: counts.get(containing(herb), 0))
    rarer = by_rarity[: len(herbs) // 2 + 1]
    return snapshot.facts(Recipe, (containing(name) for herb in rarer for name in alike(herb)), books)
