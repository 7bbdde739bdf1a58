"""Reading a book's recipes: which lists of drugs are recipes, what they are called, and how they are taken."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from ...books import Passage
from ...regex import regex
from ...text import key
from ..fact import Fact
from .derived import Derivation, derivations
from .directions import added_in_cooking, directions_span
from .finding import opens_line, recipe_lists
from .lists import DrugList, Item
from .model import Ingredient, Recipe, named
from .names import Name, heading_name, name_before, other_names
from .stretch import Stretch
from .tidying import tidied

_NAMED_AFTER = regex(r"[^\n]{0,80}?[,。]名曰?(\w{2,8}?[汤丸散丹膏饮])[。,(]")
_MAY_HAVE_RECIPE = regex(r"[ 、\d加]|[一二三四五六七八九十半等][两兩钱錢分斤升枚味物]")
_LONGEST_HEADING, _FARTHEST_NAME, _CLAUSE_END = 600, 1500, 40


def read_recipes(passages: Sequence[Passage], facts: Sequence[Fact] = ()) -> list[Recipe]:
    recipes: list[Recipe] = []
    derived: list[tuple[Recipe, Derivation]] = []
    by_section = groupby((p for p in passages if not p.front_matter), lambda passage: passage.section)
    for section in (list(members) for _, members in by_section):
        # Most chapters of theory are not worth folding.
        if any(_MAY_HAVE_RECIPE.search(passage.text) for passage in section):
            stretch = Stretch(section)
            own = list(_recipes(stretch))
            recipes += own
            derived += _derived(stretch, own)
    by_name = {named(recipe.name): recipe for recipe in reversed(recipes) if recipe.name}
    # A name that the book gives to another recipe is not this one's as well.
    for index, recipe in enumerate(recipes):
        if any(named(other) in by_name for other in recipe.other_names):
            recipes[index] = replace(
                recipe, other_names=tuple(n for n in recipe.other_names if named(n) not in by_name)
            )
    for recipe, derivation in derived:
        if base := by_name.get(named(recipe.base)):
            recipes.append(_changed(recipe, base, derivation))
            by_name.setdefault(named(recipe.name), recipes[-1])
    return sorted(recipes, key=lambda recipe: (recipe.row, recipe.start))


def _recipes(stretch: Stretch) -> Iterator[Recipe]:
    text, previous_end, sentence_end, directions_end = stretch.text, 0, 0, 0
    headed = heading_name(stretch.passages[0].section[-1], text[:3]) if stretch.passages[0].section else ""
    for listed in recipe_lists(stretch):
        # What is cooked with a recipe (姜三片，枣一枚) is no second recipe.
        if listed.start < sentence_end and not listed.counted:
            continue
        earliest = max(previous_end, listed.start - _FARTHEST_NAME)
        since, title = _title_since(stretch, earliest, listed.start, "" if previous_end else headed)
        herbs = frozenset(item.herb for item in listed.items)
        name = name_before(text, since, listed.start, title, herbs)
        name = name._replace(name=tidied(name.name, herbs))
        if not name.name and (after := _NAMED_AFTER.match(text, listed.end)):
            name = name._replace(name=heading_name(after[1]))
        stands_alone = opens_line(stretch, listed)
        if not listed.counted and (
            (listed.start < directions_end and not name.name)
            or (len(listed.items) < 2 and not (name.name and stands_alone))
        ):
            continue
        start, end = directions_span(stretch, listed)
        yield _with_directions(stretch, name, listed, start, end)
        previous_end, sentence_end = listed.end, start + len(text[start:end].partition("。")[0])
        directions_end = end if stands_alone else 0


def _with_directions(stretch: Stretch, name: Name, listed: DrugList, start: int, end: int) -> Recipe:
    text, recipe = stretch.text, _recipe(stretch, name, listed.start, listed.end, listed.items)
    if name.name:
        before, own = (
            text[max(name.start - _CLAUSE_END, 0) : name.start],
            text[name.start : listed.start] + text[start:end],
        )
        added = added_in_cooking(text[start:end], name.name, recipe.herbs)
        recipe = replace(
            recipe, ingredients=(*recipe.ingredients, *added), other_names=other_names(name.name, before, own)
        )
    cut = listed.cut and bool(stretch.passages[0].book.collection)
    return replace(recipe, directions=stretch.places(start, end), counted=listed.counted, cut=cut)


def _title_since(stretch: Stretch, start: int, end: int, headed: str) -> tuple[int, str]:
    """The last entry that opens between the two, if it is a formula's, takes the heading's place."""
    for index in range(stretch.index(end), stretch.index(start) - 1, -1):
        opens, entry = stretch.starts[index], stretch.passages[index].entry
        if entry and opens > start:
            return opens, heading_name(entry)
    return start, headed


def _recipe(stretch: Stretch, name: Name, start: int, end: int, items: list[Item]) -> Recipe:
    first, *rest = stretch.places(start, end)
    ingredients = tuple(
        Ingredient(
            item.herb or key(stretch.text[item.start : item.end]),
            re.sub(r"[\s、。，]", "", stretch.written[item.start : item.end]),
            item.dose,
            "，".join(item.preparation),
        )
        for item in items
    )
    heading = stretch.places(max(name.start, start - _LONGEST_HEADING), start)
    return Recipe(
        row=first.row,
        start=first.start,
        end=first.end,
        name=name.name,
        ingredients=ingredients,
        heading=heading,
        rest_of_list=tuple(rest),
        credit=name.credit,
    )


def _derived(stretch: Stretch, own: list[Recipe]) -> Iterator[tuple[Recipe, Derivation]]:
    """Each with only the drugs that are added: the formula that it is made from may come later in the book."""
    text = stretch.text
    headed = heading_name(stretch.passages[0].section[-1]) if stretch.passages[0].section else ""
    for derivation in derivations(text):
        start, line = derivation.start, stretch.line_start(derivation.start)
        if derivation.name:
            row = stretch.passages[stretch.index(start)].row
            name = Name(derivation.name, start)
            base = derivation.base or headed or next((r.name for r in reversed(own) if r.row <= row and r.name), "")
        elif start == line or re.search(r"(?:方 |\((?:方见.,)?)$", text[line:start]):
            since = stretch.line_start(line - 1) if start == line and line else line
            name = name_before(
                text, since, start - (text[start - 1 : start] == "("), "" if line else headed, frozenset()
            )
            base = derivation.base or re.sub("[加去].*(?=.$)", "", name.name)
        else:
            continue
        if name.name and name.name != base:
            yield replace(_recipe(stretch, name, start, derivation.end, derivation.added), base=base), derivation


def _changed(recipe: Recipe, base: Recipe, derivation: Derivation) -> Recipe:
    """More of a drug that is already there (更加桂二两) leaves its dose to be read in the quotation."""
    added = {ingredient.herb: ingredient for ingredient in recipe.ingredients}
    if "肉桂" in added and "桂枝" in base.herbs and added["肉桂"].written == "桂":
        added["桂枝"] = added.pop("肉桂")
    kept = [
        replace(ingredient, dose="") if ingredient.herb in added else ingredient
        for ingredient in base.ingredients
        if ingredient.herb not in derivation.removed
    ]
    new = [ingredient for herb, ingredient in added.items() if herb not in base.herbs]
    return replace(recipe, ingredients=(*kept, *new), cut=not base.is_whole)
