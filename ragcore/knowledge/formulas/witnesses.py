"""Setting a formula's witnesses side by side: where they disagree, and which is the earliest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from ...books import Book
from ...extract.recipes import Recipe
from ...lexicon.drugs import vocabulary
from ...store import Snapshot
from ...text import fold
from ...text.doses import same_dose
from .lineages import Lineage, Witness, core, names_of
from .texts import Piece, pieces
from .uses import prescription

# A book that agrees in this share of the doses is copying the recipe; one that does not is giving its own doses.
_FAITHFUL = 0.6
_MOST_MENTIONS = 30
# Of a formula this long, the lexicon may give only the chief drugs.
_ALL_GIVEN = 11
# A shorter name may be only the end of another.
_UNMISTAKABLE = 5


class Disagreement(Struct, frozen=True):
    herb: str
    # The dose in the recipe shown, and that in the other books. None where the drug is not there at all.
    here: str | None
    there: str | None
    books: tuple[Book, ...]


def doses_of(recipe: Recipe) -> dict[str, str]:
    return {ingredient.herb: ingredient.dose for ingredient in recipe.ingredients if not ingredient.in_directions}


def faithful_copies(shown: Witness, lineage: Lineage) -> list[Witness]:
    """One from each other book: the one that agrees best."""
    mine = {herb: dose for herb, dose in doses_of(shown.recipe).items() if dose}

    def agreement(witness: Witness) -> float:
        theirs = doses_of(witness.recipe)
        return sum(same_dose(dose, theirs.get(herb, "")) for herb, dose in mine.items()) / max(len(mine), 1)

    others = [w for w in lineage.witnesses if w.book != shown.book and lineage.is_whole(w) and not w.recipe.base]
    best = {witness.book: witness for witness in sorted(others, key=agreement)}
    return sorted((w for w in best.values() if agreement(w) >= _FAITHFUL), key=lambda witness: witness.book.year)


def disagreements(shown: Witness, lineage: Lineage) -> list[Disagreement]:
    """What the faithful copies have otherwise; first what most of them agree on."""
    mine = doses_of(shown.recipe)
    readings: dict[tuple[str, str | None], list[Book]] = defaultdict(list)
    for copy in faithful_copies(shown, lineage):
        theirs = doses_of(copy.recipe)
        # 虫 is what is left of 䗪虫, so such a list does not show which drugs it has or lacks.
        has_lost_a_character = any(len(herb) == 1 or "□" in herb for herb in mine.keys() ^ theirs.keys())
        for herb in dict.fromkeys([*mine, *theirs]):
            if herb in mine and herb in theirs:
                differs = bool(mine[herb] and theirs[herb]) and not same_dose(mine[herb], theirs[herb])
            elif has_lost_a_character:
                continue
            else:
                differs = not core([herb]) <= core(mine) & core(theirs) and herb not in ("生姜", "大枣")
            # Only a list that is counted (右四味) shows that a drug is absent, and was not lost or misread.
            differs &= herb in theirs or bool(copy.recipe.counted)
            if differs and herb not in (shown.recipe.herbs - {*mine}) | (copy.recipe.herbs - {*theirs}):
                readings[herb, theirs.get(herb)].append(copy.book)
    found = [Disagreement(herb, mine.get(herb), there, tuple(books)) for (herb, there), books in readings.items()]
    return sorted(found, key=lambda disagreement: -len(disagreement.books))


def as_today(lineage: Lineage, snapshot: Snapshot) -> Witness | None:
    """Where a later book's version, and not the source's, has just the drugs that the name stands for today."""
    shown = lineage.soundest
    directions = "".join(piece.text for piece in pieces(shown.recipe.directions, snapshot))
    cooked_with = core(term.meaning for term in vocabulary().matcher.find(fold(directions)))
    mine = core(shown.recipe.herbs)
    if shown.book.is_canon or len(lineage.standard) >= _ALL_GIVEN or mine <= lineage.standard <= mine | cooked_with:
        return None
    exact = (w for w in lineage.witnesses if w.book != shown.book and core(w.recipe.herbs) == lineage.standard)
    return next((witness for witness in exact if all(item.dose for item in witness.recipe.ingredients)), None)


def earlier_record(name: str, found: Sequence[Lineage], snapshot: Snapshot, books: Sequence[Book]) -> Piece | None:
    """Where a book older than any recipe has the formula by name: as a title, in its contents, or prescribed.

    Its drugs may be lost, or written in a way that could not be read. A book that gives the name to other drugs is
    passed over.
    """
    year = found[0].source.book.sure_year if found else None
    read = {witness.book for lineage in found for witness in lineage.witnesses}
    older = [s.book for s in snapshot.books if s.book not in read and (year is None or s.book.sure_year < year)]
    if not (older := [book for book in older if not books or book in books]):
        return None
    names = names_of(name)[:1]
    is_title = re.compile(rf"(?:^|[\s》)、]){re.escape(names[0])}(?:[方\s、]|$)")
    # 千金要方 sets a name after what it treats, or sends the reader to another volume for the drugs.
    in_prose = re.compile(rf"(?:宜服|(?<!\w)治[^\W加减味]{{2,12}}(?<![大小])){re.escape(names[0])}(?:方|\W)")
    patterns = [prescription(names), *[in_prose] * (len(names[0]) >= _UNMISTAKABLE)]
    titled = [entry for entry in snapshot.entries(names) if entry.book in older]
    records = [Piece(entry, 0, len(entry.text)).opening(120) for entry in titled[:1]]
    for passage in islice(snapshot.containing(names[0], older), _MOST_MENTIONS):
        text = fold(passage.text)
        matches = (pattern.search(text) for pattern in ([is_title] if passage.front_matter else [is_title, *patterns]))
        if match := next(filter(None, matches), None):
            statements = Piece(passage, 0, len(text)).statements()
            statement = next(piece for piece in statements if piece.end > match.start() + 1)
            start = text.index(names[0], match.start())
            records.append(statement if len(statement.text) < 120 else Piece(passage, start, start + len(names[0])))
            break
    return min(records, key=lambda piece: piece.passage.book.sure_year, default=None)
