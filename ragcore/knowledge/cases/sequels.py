"""What the books give after a formula has been taken, and the recorded case that is most like a told one."""

from collections.abc import Sequence
from typing import NamedTuple

from ...books import Book
from ...extract.case_records import CaseRecord
from ...extract.indications import Indication, following
from ...lexicon.findings import read_findings
from ...store import Snapshot
from ..stretches import Stretch, placed
from .case import Case
from .citing import clauses_of, quality, spellings
from .matching import SHOWN, Match, Screen
from .ranking import usual_name

# A clause must have this share of the told findings.
_LEAST_EXPLAINED = 0.45
_RECORDS_READ, _LONGEST_RECORD, _LEAST_SHARED, _LEAST_LIKENESS = 60, 130, 2, 0.15


class LikeCase(NamedTuple):
    record: CaseRecord
    stretches: list[Stretch]


def after_taking(formula: str, case: Case, snapshot: Snapshot, books: Sequence[Book], screen: Screen) -> list[Match]:
    """With no findings told, all that follow it; otherwise those that fit."""
    found = snapshot.facts(Indication, map(following, spellings(formula)), books)
    clauses = clauses_of((indication for indication in found if indication.role == "prescribed"), snapshot)
    if case.findings.signs:
        clauses = [clause for clause in clauses if case.likeness(clause.findings)[0] >= _LEAST_EXPLAINED]
    clauses.sort(key=lambda clause: -10 * sum(case.likeness(clause.findings)) - quality(clause))
    matches: dict[str, Match] = {}
    for clause in clauses:
        if len(matches) <= SHOWN and not screen(clause):
            matches.setdefault(name := usual_name(clause.formula), Match(name, clause, None))
    return list(matches.values())


def like_case(formula: str, case: Case, snapshot: Snapshot, books: Sequence[Book]) -> LikeCase | None:
    """A short record in which the formula was given for much the same findings."""
    records = [
        record
        for record in snapshot.facts(CaseRecord, spellings(formula), books)
        if sum(piece.end - piece.start for piece in record.pieces) <= _LONGEST_RECORD
    ][:_RECORDS_READ]
    passages = snapshot.passages({piece.row for record in records for piece in record.pieces})
    best, closest = None, _LEAST_LIKENESS
    for record in records:
        stretches = placed(record.pieces, passages)
        findings = read_findings("\n".join(stretch.text for stretch in stretches)[slice(*record.findings)])
        explained, met = case.likeness(findings)
        if explained * met > closest and len(case.shared(findings)) >= _LEAST_SHARED and not case.opposed(findings):
            best, closest = LikeCase(record, stretches), explained * met
    return best
