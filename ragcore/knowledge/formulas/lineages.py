"""The recipes of one name, grouped by their drugs, so that a formula's copies are told from its namesakes."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress

from msgspec import Struct

from ...books import Book, Passage
from ...extract.recipes import Recipe, named
from ...lexicon import Concept, lexicon
from ...question.intent import Topic
from ...store import Snapshot
from ...text import key
from ...text.formula_names import FORMULA_SUFFIXES

# A recipe this like the standard one is the formula that people mean by the name.
USUAL = 0.5
# And one less like it than this is plainly another formula.
_UNRELATED = 0.25
# Copyists put these for one another freely.
_ALIKE = {
    "熟地黄": "生地黄",
    "赤芍": "白芍",
    "肉桂": "桂枝",
    "橘红": "陈皮",
    "炮姜": "干姜",
    "茯神": "茯苓",
    "枳壳": "枳实",
}
# Often named only in the directions.
SEASONING = frozenset({"生姜", "大枣"})
_ALIAS_VOTE = 0.4


class Witness(Struct, frozen=True):
    """One book's record of a formula."""

    recipe: Recipe
    book: Book


class Lineage(Struct, frozen=True):
    """One formula as the books hand it down: the source first, and then the others from the oldest."""

    witnesses: tuple[Witness, ...]
    # The drugs that the name stands for today, if this is that formula.
    standard: frozenset[str] = frozenset()

    @property
    def source(self) -> Witness:
        return self.witnesses[0]

    @property
    def name(self) -> str:
        return self.source.recipe.name

    @property
    def herbs(self) -> frozenset[str]:
        return self.soundest.recipe.herbs

    @property
    def soundest(self) -> Witness:
        """The source, unless its transcription has lost drugs and another book has them all."""
        return next(filter(self.is_whole, self.witnesses), self.source)

    def is_whole(self, witness: Witness) -> bool:
        """A line that has lost its end has not always lost a drug, and the other books tell which."""
        recipe, mine = witness.recipe, core(witness.recipe.herbs)
        if recipe.counted or not witness.book.collection:
            return recipe.is_whole
        # 麻黄汤 without 麻黄 has been damaged or misread.
        if any(herb in self.name for herb in self.standard - mine):
            return False
        others = [core(w.recipe.herbs) for w in self.witnesses if w is not witness and w.recipe.is_whole]
        others += [self.standard] * bool(self.standard)
        if not recipe.is_whole:
            return any(theirs <= mine for theirs in others)
        has_lost_lines = bool(others) and not recipe.directions and all(len(theirs - mine) > 1 for theirs in others)
        return not (has_lost_lines and any(mine < theirs for theirs in others))


def core(herbs: Iterable[str]) -> frozenset[str]:
    """The drugs by which recipes are compared."""
    return _core(frozenset(herbs))


@lru_cache(maxsize=20_000)
def _core(herbs: frozenset[str]) -> frozenset[str]:
    alike = frozenset[str]().union(*map(_stands_for, herbs))
    return chief if len(chief := alike - SEASONING) > 1 else alike


@cache
def _stands_for(herb: str) -> frozenset[str]:
    # One of the drugs may be a whole formula: 茵陈蒿末十分，五苓散五分.
    drugs = (herb[-1] in FORMULA_SUFFIXES and standard_drugs(herb)) or [herb]
    return frozenset(_ALIKE.get(drug, drug) for drug in drugs)


def alike(herb: str) -> list[str]:
    """One of the drugs of `core`, and those that it stands for."""
    return [herb, *(other for other, usual in _ALIKE.items() if usual == herb)]


def likeness(one: Iterable[str], other: Iterable[str]) -> float:
    mine, theirs = core(one), core(other)
    return len(mine & theirs) / max(len(mine | theirs), 1)


def are_copies(mine: frozenset[str], theirs: frozenset[str], are_whole: bool) -> bool:
    """Of two recipes' `core` drugs. A copy may add a drug or two, or have lost part of its list."""
    shared, sizes = len(mine & theirs), (len(mine), len(theirs))
    return shared >= 0.7 * min(sizes) and shared >= (0.55 if are_whole else 0.3) * max(sizes)


@lru_cache(maxsize=20_000)
def known_formula(name: str) -> Concept | None:
    concepts = [*lexicon().remedies_by_name.get(key(name), ()), *lexicon().remedies_by_name.get(named(name), ())]
    return next((concept for concept in concepts if concept.kind == "formula"), None)


def names_of(name: str) -> tuple[str, ...]:
    """The name as a key, and then the other names that the lexicon gives the formula."""
    concept = known_formula(name)
    return tuple(dict.fromkeys([key(name), *(concept.terms if concept else ())]))


def standard_drugs(name: str) -> frozenset[str]:
    """The drugs that the name stands for today; none if the lexicon does not say."""
    concept = known_formula(name)
    return frozenset(concept.drugs.split() if concept else ())


def source_recipe(name: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Recipe | None:
    """The earliest recipe of the formula that people mean by this name."""
    found = lineages(name, snapshot, books)
    return found[0].source.recipe if found else None


def lineages(name: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Lineage]:
    """The formulas of this name, the one that is usually meant first."""
    names, standard = [named(other) for other in names_of(name)], standard_drugs(name)
    witnesses = [Witness(recipe, snapshot.book_at(recipe.row)) for recipe in snapshot.facts(Recipe, names, books)]
    usual = [w for w in witnesses if _is_usual(w.recipe, standard)]
    others = [w for w in witnesses if not _is_usual(w.recipe, standard)]
    found = [Lineage(_source_first(usual, standard), core(standard))] if usual else []

    def standing(group: list[Witness]) -> tuple[bool, bool, float]:
        # Another name (地黄丸) is often a different formula's own, so the name asked for counts for more.
        votes = {w.book: 1 if named(w.recipe.name) == names[0] else _ALIAS_VOTE for w in group}
        oldest = min(w.book.sure_year for w in group)
        is_standard = not all(w.book.supplementary for w in group)
        return any(w.book.is_canon for w in group), is_standard, sum(votes.values()) - oldest / 1000

    groups = sorted(group_copies(others), key=standing, reverse=True)
    return found + [Lineage(_source_first(group, standard)) for group in groups]


def meant(topic: Topic, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Lineage]:
    """The lineages of the question's formula; first the one that the user chose, if there was a choice."""
    found = lineages(topic.said or topic.name, snapshot, books)
    return sorted(found, key=lambda lineage: not (topic.chosen and topic.chosen == first_passage(lineage, snapshot).id))


def family_members(name: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[str]:
    """The well-known formulas that a family name such as 承气汤 stands for, the oldest first."""
    members = [concept.name for concept in lexicon().formulas if concept.terms[0].endswith(key(name))]
    members = [member for member in members if member != key(name)] or members
    sources = {member: recipe for member in members if (recipe := source_recipe(member, snapshot, books))}
    return sorted(sources, key=lambda member: snapshot.book_at(sources[member].row).year)


def first_passage(lineage: Lineage, snapshot: Snapshot) -> Passage:
    recipe = lineage.source.recipe
    return snapshot.passages([recipe.heading[0].row if recipe.heading else recipe.row])[0]


def is_dependable(recipe: Recipe) -> bool:
    """Named, whole, and not some other set of drugs under a well-known name."""
    standard = standard_drugs(recipe.name)
    return bool(recipe.name) and recipe.is_whole and (not standard or _is_usual(recipe, standard))


def is_namesake(recipe: Recipe, name: str) -> bool:
    """Whether it is plainly not the formula that the name stands for today."""
    standard = standard_drugs(name)
    return bool(standard) and not _is_usual(recipe, standard) and likeness(recipe.herbs, standard) < _UNRELATED


def _is_usual(recipe: Recipe, standard: frozenset[str]) -> bool:
    """The lexicon gives only the chief drugs of a long formula, and a damaged recipe has only some."""
    mine, theirs = core(recipe.herbs), core(standard)
    shared = len(mine & theirs)
    is_part = shared >= max(2, 0.75 * len(mine)) if not recipe.is_whole else mine <= theirs and not recipe.directions
    return bool(standard) and (likeness(mine, theirs) > USUAL or shared >= max(8, 0.8 * len(theirs)) or is_part)


def group_copies(witnesses: Sequence[Witness]) -> list[list[Witness]]:
    groups: list[list[Witness]] = []
    # The drugs of each group's first recipe, and whether that is whole.
    firsts: list[tuple[frozenset[str], bool]] = []
    for witness in sorted(witnesses, key=lambda witness: not witness.recipe.is_whole):
        mine, is_whole = core(witness.recipe.herbs), witness.recipe.is_whole
        fits = (are_copies(mine, theirs, is_whole and whole) for theirs, whole in firsts)
        if (group := next(compress(groups, fits), None)) is None:
            groups.append([witness])
            firsts.append((mine, is_whole))
        else:
            group.append(witness)
    return groups


def _source_first(group: list[Witness], standard: frozenset[str]) -> tuple[Witness, ...]:
    """The earliest book, however damaged; of several recipes in it, the one nearest the standard, and whole."""
    by_age = sorted(group, key=lambda witness: (witness.book.sure_year, witness.book.year, witness.recipe.row))
    source = max(
        (witness for witness in by_age if witness.book == by_age[0].book),
        key=lambda w: (round(likeness(w.recipe.herbs, standard), 1), w.recipe.is_whole, _is_dosed(w.recipe)),
    )
    return (source, *(witness for witness in by_age if witness is not source))


def _is_dosed(recipe: Recipe) -> bool:
    return not recipe.base and any(ingredient.dose for ingredient in recipe.ingredients)


def namesake_remark(name: str, lineage: Lineage, namesakes: Sequence[Lineage]) -> str:
    """A remark on the other books that use this very name for other drugs, or nothing."""
    others = [other.source for other in namesakes if other.is_whole(other.source) and named(other.name) == named(name)]
    own = {witness.book for witness in lineage.witnesses}
    books = dict.fromkeys(f"《{other.book.title}》" for other in others if other.book not in own)
    return f"{''.join(list(books)[:3])}另有同名而药味不同的方子，可用 --book 指定。" if books else ""
