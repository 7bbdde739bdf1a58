"""The main kinds of one complaint, each with a formula that the books give for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log

from ...books import Book
from ...extract.indications import Indication
from ...lexicon.findings import Findings
from ...lexicon.usage import Picture, pictures
from ...lexicon.vocabulary import vocabulary
from ...question.intent import Intent, Topic
from ...search.headings import is_for_others, is_in_other_setting
from ...store import Snapshot
from ...text import key
from ..formulas import known_formula
from .case import Case
from .citing import Clause, aboutness, clauses_of, closest_clauses, quality, rows_about, spellings
from .matching import Match, Screen
from .profiles import profiles
from .ranking import usual_name

MOST_KINDS, FEWEST_KINDS = 6, 3
_CLAUSES_TRIED = 30
# How far a clause must be about the complaint: by naming it, or by the heading above it.
_ON_TOPIC = 0.8


def kinds_of(topic: Topic, intent: Intent, snapshot: Snapshot, books: Sequence[Book], screen: Screen) -> list[Match]:
    """Today's patterns for which the books treat this very complaint come first."""
    search = _Search(topic, intent, snapshot, books, screen)
    table = search.table()
    found: dict[str, Match] = {}

    def add(matches: Iterator[Match], up_to: int) -> None:
        while len(found) < up_to and (match := next(matches, None)):
            found.setdefault(usual_name(match.formula), match)

    add(search.on_topic(table), MOST_KINDS)
    add(search.of_the_books(), FEWEST_KINDS if table else MOST_KINDS - 1)
    shown = [match.picture for match in found.values()]
    # A table that only takes this complaint in among others may hold patterns that are not its own.
    rest = [picture for picture in table if picture not in shown and topic.name in picture.illness.complaints[:2]]
    add(search.in_general(rest), MOST_KINDS)
    return list(found.values())


def telling_signs(match: Match, others: Sequence[Match], most: int) -> list[str]:
    """The signs most typical of its pattern that the others lack, in order. A pulse is left to the physician."""
    known, numbers = vocabulary(), profiles()
    theirs = [known.with_kinds(other.findings.present) for other in others if other is not match]
    own = [name for name in match.findings.narrowest if known.findings[name].group not in ("pulse", "who")]
    typical = numbers.of_pattern[numbers.pictures.index(match.picture)] if match.picture else numbers.row(own)

    def worth(name: str) -> float:
        return numbers.weight([name]) * float(typical[numbers.columns[name]]) / (1 + sum(name in t for t in theirs))

    best = sorted(own, key=worth, reverse=True)[:most]
    return [name for name in own if name in best]


class _Search:
    def __init__(self, topic: Topic, intent: Intent, snapshot: Snapshot, books: Sequence[Book], screen: Screen) -> None:
        self._topic, self._intent, self._snapshot, self._books, self._screen = topic, intent, snapshot, books, screen
        self._case = Case(f"{intent.question}，{topic.name}")

    def table(self) -> list[Picture]:
        """The illness's patterns in the textbooks' order, but for those that the question's own words favour."""
        listing = [picture for picture in pictures() if self._topic.name in picture.illness.complaints]
        if "child" not in self._intent.who:
            listing = [picture for picture in listing if "小儿" not in picture.illness.chief] or listing
        if not listing:
            return []
        illness = min((p.illness for p in listing), key=lambda illness: illness.complaints.index(self._topic.name))
        own = [picture for picture in listing if picture.illness == illness]
        return sorted(own, key=lambda p: 2 * len(self._case.opposed(p.findings)) - len(self._case.shared(p.findings)))

    def on_topic(self, table: Sequence[Picture]) -> Iterator[Match]:
        for picture in table:
            found = (
                Match(formula, clause, picture)
                for formula in picture.formulas
                for clause in self._best([c for name in spellings(formula) for c in self._clauses[name]], picture)
            )
            if match := next(found, None):
                yield match

    def of_the_books(self) -> Iterator[Match]:
        every = [clause for clauses in self._clauses.values() for clause in clauses]
        return (Match(usual_name(clause.formula), clause, None) for clause in self._best(every, None))

    def in_general(self, table: Sequence[Picture]) -> Iterator[Match]:
        """The books give these formulas for the pattern, though not under this complaint."""
        for picture in table:
            case = Case(picture.text)
            for formula in picture.formulas:
                clauses = closest_clauses(formula, case, picture.findings, self._snapshot, self._books)
                if (clause := next(clauses, None)) and not self._screen(clause):
                    yield Match(formula, clause, picture)
                    break

    @cached_property
    def _clauses(self) -> dict[str, list[Clause]]:
        """Every indication that is about the complaint, by its formula."""
        rows = rows_about(self._topic, self._snapshot, self._books)
        found = [i for i in self._snapshot.facts_in(Indication, rows) if i.role == "prescribed" and not i.of_points]
        by_formula = defaultdict(list)
        for clause in clauses_of(found, self._snapshot):
            if aboutness(clause, self._topic) >= _ON_TOPIC:
                by_formula[clause.formula].append(clause)
        return by_formula

    def _best(self, clauses: Sequence[Clause], picture: Picture | None) -> Iterator[Clause]:
        told = key(self._intent.question) + "".join(self._topic.terms)
        expected = vocabulary().with_kinds((picture.findings if picture else Findings()).present) | self._case.present

        def worth(clause: Clause) -> float:
            has = vocabulary().with_kinds(clause.findings.present)
            elsewhere = is_for_others(self._intent, told, clause.passage) + is_in_other_setting(told, clause.passage)
            fame = 2 * bool(known_formula(clause.formula)) + log(len(self._clauses[clause.formula]))
            about = 8 * aboutness(clause, self._topic) - 4 * elsewhere
            fitting = 0.3 * profiles().weight(has & expected) - 0.4 * len(has - expected)
            return about + fitting + fame + 0.4 * quality(clause)

        best = sorted(clauses, key=worth, reverse=True)[:_CLAUSES_TRIED]
        return (clause for clause in best if not self._screen(clause))
