"""The drugs that a formula's name hides, from its recipe in the library."""

import re
from weakref import WeakKeyDictionary

from ..books import Book
from ..extract.recipes import Recipe
from ..knowledge.formulas import source_recipe, standard_drugs
from ..question.remedies import formulas_in
from ..store import Snapshot
from ..text import fold
from .substances import Mention, substances_in

# One answer asks about the same few formulas many times.
_RECIPES = WeakKeyDictionary[Snapshot, dict[tuple[str, Book | None], list[str]]]()
_COATING = r"(\w\w)末?为衣"


def formula_drugs(text: str, snapshot: Snapshot, book: Book | None = None) -> dict[str, list[str]]:
    """The drugs of each formula that a text names, by the recipe of `book` where it has one."""
    names = (fold(formula.said) for _, _, formula in formulas_in(text, snapshot))
    return {name: drugs for name in names if (drugs := _drugs(name, snapshot, book))}


def mentions(text: str, snapshot: Snapshot | None, book: Book | None = None) -> list[Mention]:
    """The substances that a text names, and then those in the formulas that it names."""
    formulas = formula_drugs(text, snapshot, book) if snapshot else {}
    outside, hidden = fold(text), []
    for formula in sorted(formulas, key=len, reverse=True):
        # 桂枝汤 names a formula, and not the drug.
        outside = outside.replace(formula, "、")
    for formula, drugs in formulas.items():
        inside = [*substances_in("、".join(drugs)), *substances_in(formula)]
        hidden += [Mention(mention.substance, mention.word, formula) for mention in inside]
    return [*substances_in(outside), *dict.fromkeys(hidden)]


def _drugs(name: str, snapshot: Snapshot, book: Book | None) -> list[str]:
    known = _RECIPES.setdefault(snapshot, {})
    if (name, book) not in known:
        recipe = (source_recipe(name, snapshot, [book]) if book else None) or source_recipe(name, snapshot)
        listed = _as_prepared(recipe, snapshot) if recipe else []
        # The lexicon's list makes up for a recipe that the library lacks, or has only in part.
        known[name, book] = listed if recipe and recipe.is_whole else [*listed, *sorted(standard_drugs(name))]
    return known[name, book]


def _as_prepared(recipe: Recipe, snapshot: Snapshot) -> list[str]:
    """Each drug by its usual name, a poison also as it is written and prepared, and what the pills are coated with."""
    drugs = []
    for drug in recipe.ingredients:
        written = substances_in(f"{drug.written}({drug.preparation})")
        drugs += [mention.substance.name for mention in written] or [drug.herb]
    for place in recipe.directions:
        directions = snapshot.passages([place.row])[0].text[place.start : place.end]
        drugs += re.findall(_COATING, fold(directions))
    return drugs
