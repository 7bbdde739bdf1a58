"""The drugs that a formula's name hides, from its recipe in the library."""

import re
from functools import lru_cache
from weakref import WeakKeyDictionary

from ..books import Book
from ..extract.recipes import Recipe
from ..knowledge.formulas.lineages import is_namesake, known_formula, lineages, source_recipe, standard_drugs
from ..question.remedies import formulas_in
from ..store import Snapshot
from ..store.indexes import Indexes
from ..text import fold
from ..text.formula_names import formula_spans, without_tails
from .substances import Grade, Mention, substances_in

# Answers ask about the same few formulas many times. Any change to the library brings new Indexes.
_MOST_REMEMBERED = 20_000
_RECIPES = WeakKeyDictionary[Indexes, dict[tuple[str, Book | None], list[str]]]()


def formula_drugs(text: str, snapshot: Snapshot, book: Book | None = None) -> dict[str, list[str]]:
    """The drugs of each formula that a text names, by the recipe of `book` where it has one."""
    folded = without_tails(fold(text))
    names = [fold(formula.said) for _, _, formula in formulas_in(folded, snapshot)]
    # Those that no heading or list has, and those such as 紫雪 that have no usual ending.
    others = [
        *(folded[start:end] for start, end in formula_spans(folded)),
        *filter(known_formula, re.findall(r"\w+", folded)),
    ]
    names += [other for other in others if not any(name in other for name in names)]
    return {name: drugs for name in names if (drugs := _drugs(name, snapshot, book))}


def mentions(text: str, snapshot: Snapshot | None, book: Book | None = None) -> list[Mention]:
    """The substances that a text names, and then those in the formulas that it names."""
    formulas = formula_drugs(text, snapshot, book) if snapshot else {}
    outside, hidden = fold(text), []
    for formula in sorted(formulas, key=len, reverse=True):
        # 桂枝汤 names a formula, and not the drug.
        outside = outside.replace(formula, "、")
    for formula, drugs in formulas.items():
        hidden += _inside(formula, "、".join(drugs))
    return [*substances_in(outside), *dict.fromkeys(hidden)]


def sure_mentions(text: str, snapshot: Snapshot, book: Book | None) -> list[Mention]:
    """Without the drugs of a formula whose name several share, unless the lexicon, the canon or `book` says which."""

    def is_sure(name: str) -> bool:
        if standard_drugs(name) or (book and source_recipe(name, snapshot, [book])):
            return True
        found = lineages(name, snapshot)
        return len(found) < 2 or found[0].source.book.is_canon

    found = mentions(text, snapshot, book)
    return [m for m in found if not m.formula or m.word in m.formula or is_sure(m.formula)]


@lru_cache(maxsize=_MOST_REMEMBERED)
def _inside(formula: str, drugs: str) -> list[Mention]:
    return [Mention(found.substance, found.word, formula) for found in (*substances_in(drugs), *substances_in(formula))]


def _drugs(name: str, snapshot: Snapshot, book: Book | None) -> list[str]:
    known = _RECIPES.setdefault(snapshot.indexes, {})
    if (drugs := known.get((name, book))) is None:
        recipe = (_own_recipe(name, snapshot, book) if book else None) or _usual_recipe(name, snapshot)
        listed = _as_prepared(recipe, snapshot) if recipe else []
        if book and recipe and "生附子" in listed and (source := source_recipe(name, snapshot)):
            # One book's raw 附子 is not the formula's. Where that book's list is quoted, its own words are warned of.
            is_processed = "附子" in _as_prepared(source, snapshot)
            listed = ["附子" if is_processed and drug == "生附子" else drug for drug in listed]
        # The lexicon's list makes up for a recipe that the library lacks, or has only in part.
        drugs = listed if recipe and recipe.is_whole else [*listed, *sorted(standard_drugs(name))]
        if len(known) < _MOST_REMEMBERED:
            known[name, book] = drugs
    return drugs


def _own_recipe(name: str, snapshot: Snapshot, book: Book) -> Recipe | None:
    """None where the book has only another formula under a like name: its 地黄丸 need not be 六味地黄丸."""
    recipe = source_recipe(name, snapshot, [book])
    return None if recipe and fold(recipe.name)[:-1] != name[:-1] and is_namesake(recipe, name) else recipe


def _usual_recipe(name: str, snapshot: Snapshot) -> Recipe | None:
    """None where the library has only another formula of the name, whose poisons are not this one's."""
    recipe = source_recipe(name, snapshot)
    return None if recipe and is_namesake(recipe, name) else recipe


def _as_prepared(recipe: Recipe, snapshot: Snapshot) -> list[str]:
    """Each drug by its usual name, and a poison as it is written and prepared."""
    drugs = []
    for drug in recipe.ingredients:
        written = substances_in(f"{drug.written}({drug.preparation})")
        drugs += [mention.substance.name for mention in written] or [drug.herb]
    # A transcription may break a name in two (朱 砂), and the directions may add a drug (朱砂为衣).
    directions = (snapshot.passages([place.row])[0].text[place.start : place.end] for place in recipe.directions)
    rest = substances_in("。".join(["".join(drug.written for drug in recipe.ingredients), *directions]))
    return list(dict.fromkeys([*drugs, *(m.substance.name for m in rest if m.substance.grade == Grade.DEADLY)]))
