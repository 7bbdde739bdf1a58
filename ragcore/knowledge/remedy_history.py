"""How a herb's entry, or a formula's drugs and uses, changed from book to book."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from ..books import Book
from ..extract.comments import marks
from ..extract.recipes import Recipe, containing
from ..extract.running import Piece
from ..lexicon import lexicon
from ..lexicon.physicians import physician
from ..question.intent import Topic
from ..store import Snapshot
from ..text import fold
from .formula_texts import list_places
from .formulas import Witness, core, likeness, lineages, names_of
from .history import Stage
from .periods import period_of
from .remedies import Account, accounts
from .stretches import Stretch, Wanted, opened, sentences_of, whole
from .witnesses import clauses_of

_MOST_VERSIONS, _MOST_READ = 6, 120
# A formula of another name is a forerunner when this much of the two is the same.
_FORERUNNER, _KIN = 0.6, 0.45
_DERIVES = "(?:即|本|因|从|系|乃)[^。]{0,14}(?:[汤丸散]|二陈|四物|四君|八味)[^。]{0,6}(?:[加减去合]|化裁|变)"


def herb_stages(topic: Topic, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stage]:
    """Each book's entry; and for a period that has none, what a later herbal quotes from it."""
    found, stages, taste = accounts(topic, snapshot, books), [], ""
    for account in found:
        entry = account.entry
        same = set(entry.taste) - set("，、性气") == set(taste) - set("，、性气")
        # An essay may be quoting another book's taste.
        is_own = bool(entry.taste) and entry.nature[0].start < 40 and "《" not in account.part(entry.nature)[0].text
        change = "" if not is_own else "性味同前" if same else f"性味{'改' * bool(taste)}记为{entry.taste}"
        taste = entry.taste if is_own else taste
        nature, uses = account.part(entry.nature), account.part(entry.uses)
        overlap = any(part.overlaps(other) for part in nature for other in uses)
        is_of_taste = wanted and any(word in "".join(wanted.words) for word in "性味寒温")
        labelled = [replace(nature[0], end=len(nature[0].passage.text))] if nature and is_of_taste else [*nature, *uses]
        stages.append(Stage(uses if overlap else labelled or [whole(account.passages[0])], change))
    covered = {period_of(stage.year) for stage in stages}
    for stage in (stage for account in found for stage in _quoted_in(account, wanted)):
        if period_of(stage.year) not in covered:
            covered.add(period_of(stage.year))
            stages.append(stage)
    return sorted(stages, key=lambda stage: stage.year)


def _quoted_in(account: Account, wanted: Wanted) -> list[Stage]:
    found = []
    for stretch in account.part(account.entry.discussion):
        named = marks(fold(stretch.text), account.book)
        for mark, end in zip(named, [*(mark.start for mark in named[1:]), len(stretch.text)], strict=False):
            if (known := physician(mark.speaker)) and known.year < account.book.year - 50 and end - mark.start > 20:
                words = Stretch(stretch.passage, stretch.start + mark.start, stretch.start + end)
                found.append(Stage([words], f"{known.name}的论述，转引", known.name, known.year))
    return sorted(found, key=lambda stage: -wanted.share(stage.stretches[0].key))


def formula_stages(name: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stage]:
    """Its forerunner, its source, the later versions that differ, and what the books say of its descent."""
    found = lineages(name, snapshot, books)
    if not found:
        return []
    source = found[0].source
    kin = [
        w
        for lineage in found
        for w in lineage.witnesses
        if lineage is found[0] or likeness(w.recipe.herbs, source.recipe.herbs) >= _KIN
    ]
    first, *later = sorted(kin, key=lambda witness: (witness.book.year, witness is not source))
    stages = [Stage(_use_and_drugs(first, snapshot), f"书库中最早的记载，{len(first.recipe.herbs)} 味")]
    if forerunner := _forerunner(first, snapshot, books):
        change = f"更早的{forerunner.recipe.name}，药味相近；本方比它{_difference(forerunner.recipe, first.recipe)}"
        stages.append(Stage(_use_and_drugs(forerunner, snapshot), change))
    seen, shown = {core(first.recipe.herbs)}, {first.book}
    for witness in sorted(later, key=lambda witness: not witness.recipe.is_whole):
        drugs, period = core(witness.recipe.herbs), period_of(witness.book.year)
        is_new = (drugs not in seen and witness.recipe.is_whole) or all(period_of(b.year) != period for b in shown)
        if is_new and witness.book not in shown and len(shown) < _MOST_VERSIONS:
            change = _difference(first.recipe, witness.recipe) if witness.recipe.is_whole else "录入本的药味有脱漏"
            stages.append(Stage(_use_and_drugs(witness, snapshot), change))
            seen.add(drugs)
            shown.add(witness.book)
    # A copy whose drugs are lost still tells what its book gives the formula for.
    listed = {witness.book for lineage in found for witness in lineage.witnesses}
    damaged = [p for p in snapshot.entries(names_of(name)[:1]) if p.book not in listed and "治" in p.key[:12]]
    for passage in [p for p in damaged if p.book.year > first.book.year and (not books or p.book in books)][:1]:
        stages.append(Stage(clauses_of(passage)[:1], "录入本的药味不全，主治如下"))
    for told in islice(_descent(name, kin, snapshot, books), 2):
        if not any(told.stretches[0].overlaps(stage.stretches[0]) for stage in stages):
            stages.append(told)
    return sorted(stages, key=lambda stage: stage.year)


def _difference(old: Recipe, new: Recipe) -> str:
    """Drugs that copyists put for one another, and the ginger and dates of the directions, are no change."""
    added = [d.herb for d in new.ingredients if core([d.herb]) <= core(new.herbs) - core(old.herbs)]
    dropped = [d.herb for d in old.ingredients if core([d.herb]) <= core(old.herbs) - core(new.herbs)]
    if any(herb not in lexicon().remedies_by_name for herb in added):
        return "药名有异文或讹字"
    if dropped and not added and not new.counted:
        return f"未见{'、'.join(dropped)}，也可能是录入本脱漏"
    changes = [f"{verb}{'、'.join(drugs)}" for verb, drugs in (("多", added), ("少", dropped)) if drugs]
    return "，".join(changes) or "主要药味相同"


def _use_and_drugs(witness: Witness, snapshot: Snapshot) -> list[Stretch]:
    """What the book gives it for. The canon says so in a clause of its own."""
    recipe = witness.recipe
    stretches = opened([Piece(p.row, p.start, p.end) for p in (*recipe.heading, *list_places(recipe))], snapshot)
    if witness.book.is_canon and sum(len(stretch.key) for stretch in stretches[:-1]) < len(recipe.name) + 6:
        uses = (line for p in snapshot.containing(f"{recipe.name}主之", [witness.book]) for line in clauses_of(p))
        return [*islice((line for line in uses if f"{recipe.name}主之" in line.key), 1), *stretches[-1:]]
    return stretches


def _forerunner(source: Witness, snapshot: Snapshot, books: Sequence[Book]) -> Witness | None:
    """The earliest of the nearest. Any such recipe has two of the source's three rarest drugs."""
    counts = snapshot.fact_counts(Recipe, map(containing, source.recipe.herbs))
    rarest = sorted(counts, key=counts.__getitem__)[:3]
    earlier = [b for b in books or (stored.book for stored in snapshot.books) if b.year < source.book.year - 20]
    recipes = (
        (r for pair in combinations(rarest, 2) for r in snapshot.facts(Recipe, pair, earlier, every=True))
        if earlier
        else ()
    )
    near = [
        Witness(r, snapshot.book_at(r.row))
        for r in recipes
        if r.name and likeness(r.herbs, source.recipe.herbs) >= _FORERUNNER
    ]
    return min(near, key=lambda w: (w.book.year, -likeness(w.recipe.herbs, source.recipe.herbs)), default=None)


def _descent(name: str, kin: Sequence[Witness], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Stage]:
    """Sentences that say what it was made from: under its own recipe, or naming it."""
    names, seen = names_of(name), set[Book]()
    under = [p for witness in kin for p in snapshot.span(range(witness.recipe.row, witness.recipe.row + 4))]
    own = {witness.recipe.row for witness in kin}
    under = [p for n, p in enumerate(under) if p.row in own or not any(q.entry for q in under[n - n % 4 + 1 : n + 1])]
    naming = islice(snapshot.containing(names[0], books), _MOST_READ)
    for passages, subject in ((under, ""), (naming, f"(?:{'|'.join(names)})者?,?")):
        pattern = re.compile(subject + _DERIVES)
        for sentence in sentences_of(whole(p) for p in passages if pattern.search(fold(p.text))):
            said = pattern.search(fold(sentence.text))
            if said and sentence.book not in seen and (subject or not any(n in said[0] for n in (*names, "本方"))):
                seen.add(sentence.book)
                yield Stage([replace(sentence, end=len(sentence.passage.text))], "说到它的由来")
