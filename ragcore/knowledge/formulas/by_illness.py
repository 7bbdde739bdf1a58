"""The formulas that some books prescribe for an illness."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ...books import Book
from ...extract.indications import Indication
from ...extract.recipes import Recipe
from ...store import Snapshot
from ...text import fold
from ...text.formula_names import name_key, without_tails
from .by_drugs import usual_formula_name
from .texts import Piece, own_use

_MOST_READ, _ROOM = 300, 110
_SAYS_LITTLE = "上中下大小不气心血风虚病"


def prescribed_for(terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> dict[str, Piece]:
    """Each with its first clause that has one of `terms`, or that stands in a chapter on that illness alone.

    Those of its own chapter come first.
    """
    any_term = "|".join(map(re.escape, terms))
    is_its_title = re.compile(rf"(?:{any_term})[病证门]?(?:脉证并?治)?(?:第?[一二三四五六七八九十]+)?").fullmatch
    says = re.compile(rf"(?<![不无非未])(?:{any_term})(?![止已愈])").search
    sections = [(list(map(fold, section.path)), section.rows) for book in books for section in snapshot.sections(book)]
    filed = _rows_of(rows for path, rows in sections if any(map(is_its_title, path)))
    # A chapter on several illnesses (痰饮咳嗽) calls each by a character of its name: 支饮, 悬饮.
    shared = _rows_of(rows for path, rows in sections if path and terms[0] in path[-1])
    hints = set(terms[0]).difference(_SAYS_LITTLE)
    rows = filed | shared | {p.row for term in terms for p in islice(snapshot.containing(term, books), _MOST_READ)}
    passages = {passage.row: passage for passage in snapshot.passages(rows) if not passage.front_matter}
    # The chapters without numbers mostly repeat the numbered clauses.
    numbered = {passage.book for passage in passages.values() if passage.clause}
    found: dict[str, Piece] = {}
    for told in sorted(
        snapshot.facts_in(Indication, sorted(passages)), key=lambda t: (t.row not in filed, t.row, t.start)
    ):
        piece = Piece(passage := passages[told.row], told.start, told.end)
        if told.role != "prescribed" or told.of_points or (passage.book in numbered and not passage.clause):
            continue
        name, text = told.remedies[0], fold(piece.text)
        is_a_tail = name in name_key(text) and name not in name_key(without_tails(text))
        case = text.partition(name)[0] or text
        if (told.row in filed or says(case) or (told.row in shared and hints.intersection(case))) and not is_a_tail:
            found.setdefault(usual_formula_name(name), piece)
    for recipe in snapshot.facts_in(Recipe, sorted(filed & {*passages})):
        if recipe.name and not recipe.base and not passages[recipe.row].book.is_canon:
            # Under 方用某汤 there are only drugs; its case opens the section.
            section = passages[recipe.row].section
            first = min((p for p in passages.values() if p.section == section), key=lambda passage: passage.row)
            use = own_use(recipe, snapshot) or Piece(first, 0, len(first.text))
            found.setdefault(usual_formula_name(recipe.name), use.opening(_ROOM))
    return dict(sorted(found.items(), key=lambda item: (item[1].passage.row not in filed, item[1].passage.row)))


def _rows_of(sections: Iterable[range]) -> set[int]:
    return set(islice((row for rows in sections for row in rows), _MOST_READ))
