"""Finding indications: in a recipe's heading, in a clause that names a formula or points, and in an addition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from ...books import Passage
from ...lexicon import lexicon
from ...lexicon.channels import point_names
from ...lexicon.findings import Findings, read_folded
from ...lexicon.matcher import Terms
from ...regex import regex
from ...text import fold
from ...text.formula_names import FORMULA_SUFFIXES, name_key
from ..case_records import CaseRecord
from ..fact import Fact
from ..recipes import Recipe
from .clauses import LONGEST_CLAUSE, clause_indications, is_telling
from .model import Indication

_SHORTEST_NAME = 3
_MAY_PRESCRIBE = regex(f"主之|[加雪珠]|(?<![水蜜糊为作])[{FORMULA_SUFFIXES}]")
_HEADING_SENTENCE = regex(rf"[^\n]{{1,{LONGEST_CLAUSE}}}(?:[。\n]|$)|[^\n]{{1,{LONGEST_CLAUSE}}}(?=[,(])")
_ADDITION = regex(r"(?<![^。;\n])([^。;\n加]{2,24}?)(?:,?去[^。;\n加]{1,12})?,?加[^。;\n]{2,30}")
_POINTS_GIVEN = regex(r"([^。\n]{2,120}?),?([^。,\n]{2,24})主之")


def read_indications(passages: Sequence[Passage], facts: Sequence[Fact]) -> Iterator[Indication]:
    recipes = [fact for fact in facts if isinstance(fact, Recipe) and fact.name]
    names = _known_names() | {name for recipe in recipes if len(name := recipe.name) >= _SHORTEST_NAME}
    formulas = Terms({name: name for name in sorted(names)})
    # What was given to one patient is a case record, not a rule.
    records, headings, directions = defaultdict(list), defaultdict(list), defaultdict(list)
    for record in (fact for fact in facts if isinstance(fact, CaseRecord)):
        for piece in record.pieces:
            records[piece.row].append(range(piece.start, piece.end))
    for recipe in recipes:
        for place in recipe.heading:
            headings[place.row].append((name_key(recipe.name), place.start, place.end))
        for place in recipe.directions:
            directions[place.row].append((name_key(recipe.name), place.start, place.end))
    for passage in passages:
        if passage.front_matter or not (passage.row in headings or _MAY_PRESCRIBE.search(passage.key)):
            continue
        row, text = passage.row, fold(passage.text)
        headed = [found for heading in headings[row] for found in _in_heading(row, text, *heading)]
        yield from headed
        yield from (found for place in directions[row] for found in _additions(row, text, *place))
        taken = [*records[row], *(range(found.start, found.end) for found in headed)]
        for found in (*clause_indications(row, text, formulas), *_of_points(row, text)):
            if not any(found.end - 1 in stretch for stretch in taken):
                yield found


@cache
def _known_names() -> set[str]:
    return {name for formula in lexicon().formulas for name in formula.terms if len(name) >= _SHORTEST_NAME}


def _in_heading(row: int, text: str, name: str, start: int, end: int) -> Iterator[Indication]:
    """The first line of a recipe's heading that has findings: 治脾胃不和，不思饮食……."""
    for line in _HEADING_SENTENCE.finditer(text, start, end):
        if is_telling(findings := read_folded(line[0].replace(name, ""))):
            yield Indication(row, line.start(), line.start() + len(line[0].rstrip()), (name,), "prescribed", *findings)
            return


def _additions(row: int, text: str, name: str, start: int, end: int) -> Iterator[Indication]:
    if text.find("加", start, end) >= 0:
        for addition in _ADDITION.finditer(text, start, end):
            if is_telling(findings := read_folded(addition[1])):
                yield Indication(row, *addition.span(), (name,), "added", *findings)


def _of_points(row: int, text: str) -> Iterator[Indication]:
    end = 0
    while (at := text.find("主之", end)) >= 0:
        start, end = max(text.rfind("。", 0, at), text.rfind("\n", 0, at), end - 1) + 1, at + 2
        if (given := _POINTS_GIVEN.fullmatch(text, start, end)) and (points := point_names().find(given[2])):
            findings: Findings = read_folded(text[start : given.start(2) + points[0].start])
            if points[-1].end == len(given[2]) and is_telling(findings):
                names = tuple(point.meaning.name for point in points)
                yield Indication(row, start, end, names, "prescribed", *findings, of_points=True)
