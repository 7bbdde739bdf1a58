"""How a formula's drugs and uses changed from book to book."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from ...books import Book
from ...books.formulas import directions_start
from ...extract.recipes import Recipe, containing
from ...lexicon import lexicon
from ...store import Snapshot
from ...text import fold
from ...text.formula_names import name_stem
from ..history import Stage
from ..periods import period_of
from ..stretches import Stretch, opened, opening, sentences_of, whole
from ..witnesses import clauses_of
from .lineages import Lineage, Witness, core, likeness, lineages, names_of, source_recipe, standard_drugs
from .texts import list_places
from .uses import uses

_MOST_VERSIONS, _MOST_READ, _FEW = 5, 120, 4
_SOURCE_USES, _USES_ROOM = 3, 90
# A formula of another name is a forerunner when this much of the two is the same.
_FORERUNNER, _KIN, _SAME = 0.55, 0.45, 0.75
_DERIVES = "(?:即|本|因|从|系|乃)[^。]{0,14}(?:[汤丸散]|二陈|四物|四君|八味)[^。]{0,6}(?:[加减去合]|化裁|变)"


def formula_stages(name: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stage]:
    """Its forerunner, its source, the later versions that differ, and what the books say of its descent."""
    if not (found := lineages(name, snapshot, books)):
        return []
    usual, source = found[0], found[0].source
    others = (w for lineage in found[1:] for w in lineage.witnesses if w.book.year > source.book.year)
    kin = [*usual.witnesses, *(w for w in others if likeness(w.recipe.herbs, source.recipe.herbs) >= _KIN)]
    kin = [witness for witness in kin if witness is source or not witness.book.doubtful]
    used = [Stretch(piece.passage, piece.start, piece.end) for piece in uses(usual, snapshot)[:_SOURCE_USES]]
    used = opening(used, _USES_ROOM)
    standing = "此书年代存疑，不能据以定出处" if source.book.doubtful else "书库中最早的记载"
    stages = [Stage([*used, *_drugs(source.recipe, snapshot)], standing)]
    # A source whose list is damaged is no measure of the others.
    base = source.recipe.herbs if usual.is_whole(source) else standard_drugs(name) or source.recipe.herbs
    if forerunner := _forerunner(name, base, source.book, snapshot, books):
        change = f"更早有{forerunner.recipe.name}；与它相比，本方{_difference(forerunner.recipe.herbs, base)}"
        stages.append(Stage(_use_and_drugs(forerunner.recipe, snapshot), change))
    stages += _versions(kin, base, snapshot)
    stages += islice(_offspring(name, base, source.book, snapshot, books), 2)
    stages += islice(_without_drugs(name, found, snapshot, books), 1)
    for told in islice(_descent(name, kin, snapshot, books), 2):
        if not any(told.stretches[0].overlaps(stage.stretches[0]) for stage in stages):
            stages.append(told)
    return sorted(stages, key=lambda stage: stage.year)


def _versions(kin: Sequence[Witness], base: frozenset[str], snapshot: Snapshot) -> Iterator[Stage]:
    """Each new set of drugs, and for each period that has none, one copy that says what it is for."""
    seen, shown = {core(base)}, [kin[0].book]
    for witness in sorted(kin[1:], key=lambda w: (not w.recipe.is_whole, w.book.year)):
        recipe, period = witness.recipe, period_of(witness.book.year)
        # Copies lose drugs all the time, so only an added drug makes a new version.
        added = {herb for herb in core(recipe.herbs) - core(base) if herb in lexicon().remedies_by_name}
        is_new = bool(added) and core(base | added) not in seen
        fills = (
            bool(recipe.heading)
            and witness.book.genre != "commentary"
            and all(period_of(book.year) != period for book in shown)
        )
        # With as many drugs again, it is another formula under the same name.
        if len(added) >= max(len(base), _FEW):
            continue
        if (is_new or fills) and witness.book not in shown and len(shown) < _MOST_VERSIONS:
            seen.add(core(base | added))
            shown.append(witness.book)
            yield Stage(_use_and_drugs(recipe, snapshot), _difference(base, recipe.herbs) if added else "没有添药")


def _offspring(
    name: str, base: frozenset[str], source: Book, snapshot: Snapshot, books: Sequence[Book]
) -> Iterator[Stage]:
    """The well-known formulas that add a few drugs to it, those that keep its name first."""
    grown = [
        f
        for f in lexicon().formulas
        if 0 < len(core(f.drugs.split())) - len(core(base)) <= 3 and core(f.drugs.split()) > core(base)
    ]
    for formula in sorted(grown, key=lambda formula: name_stem(name) not in formula.name)[:4]:
        recipe = source_recipe(formula.name, snapshot, books)
        if recipe and recipe.herbs != base and snapshot.book_at(recipe.row).year >= source.year:
            yield Stage(
                _use_and_drugs(recipe, snapshot),
                f"衍为{formula.name}：{_difference(base, standard_drugs(formula.name))}",
            )


def _without_drugs(name: str, found: Sequence[Lineage], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Stage]:
    """A copy whose drugs are lost still tells what its book gives the formula for."""
    listed = {w.book for lineage in found for w in lineage.witnesses if lineage is found[0] or len(w.recipe.herbs) > 2}
    for passage in snapshot.entries(names_of(name)[:1]):
        later = passage.book.year > found[0].source.book.year and (not books or passage.book in books)
        if later and passage.book not in listed and "治" in passage.key[:12] and directions_start(passage.text):
            yield Stage(clauses_of(passage)[:1], "录入本的药味不全，主治如下")


def _difference(old: frozenset[str], new: frozenset[str]) -> str:
    """Drugs that copyists put for one another, and the ginger and dates of the directions, are no change."""
    added = [herb for herb in sorted(new) if core([herb]) <= core(new) - core(old)]
    dropped = [herb for herb in sorted(old) if core([herb]) <= core(old) - core(new)]
    changes = [f"{verb}{'、'.join(drugs)}" for verb, drugs in (("多", added), ("药列中未见", dropped)) if drugs]
    return "，".join(changes) or "主要药味相同"


def _drugs(recipe: Recipe, snapshot: Snapshot) -> list[Stretch]:
    return opened(list_places(recipe), snapshot)


def _use_and_drugs(recipe: Recipe, snapshot: Snapshot) -> list[Stretch]:
    heading = opened(recipe.heading, snapshot)
    return [*heading, *_drugs(recipe, snapshot)]


def _forerunner(
    name: str, drugs: frozenset[str], source: Book, snapshot: Snapshot, books: Sequence[Book]
) -> Witness | None:
    """The earliest well-known formula that has all of these drugs and few more, or whose name it bears."""
    counts = snapshot.fact_counts(Recipe, map(containing, drugs))
    rarest = sorted(counts, key=counts.__getitem__)[:3]
    earlier = [book for book in books or (s.book for s in snapshot.books) if book.sure_year < source.year - 20]
    pairs = combinations(rarest, 2) if earlier else ()
    near = [
        Witness(recipe, snapshot.book_at(recipe.row))
        for pair in pairs
        for recipe in snapshot.facts(Recipe, pair, earlier, every=True)
        if (core(recipe.herbs) >= core(drugs) or name_stem(recipe.name) in name)
        and likeness(recipe.herbs, drugs) >= _FORERUNNER
        and likeness(recipe.herbs, standard_drugs(recipe.name)) > _SAME
    ]
    return min(near, key=lambda w: (w.book.year, -likeness(w.recipe.herbs, drugs)), default=None)


def _descent(name: str, kin: Sequence[Witness], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Stage]:
    """Sentences that say what it was made from: under its own name in a recipe, or naming it."""
    names, seen = names_of(name), set[Book]()
    headings = [stretch for witness in kin for stretch in _use_and_drugs(witness.recipe, snapshot)[:1]]
    naming = map(whole, islice(snapshot.containing(names[0], books), _MOST_READ))
    for stretches, subject in ((headings, ""), (naming, f"(?:{'|'.join(map(re.escape, names))})者?,?")):
        pattern = re.compile(subject + _DERIVES)
        for sentence in sentences_of(s for s in stretches if pattern.search(fold(s.text))):
            said = pattern.search(fold(sentence.text))
            if said and sentence.book not in seen and (subject or not any(own in said[0] for own in names)):
                seen.add(sentence.book)
                yield Stage([sentence], "说到它的由来")
