"""The main kinds of one complaint, each with a formula that the books give for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import log
from typing import NamedTuple

from ...books import Book
from ...extract.indications import Indication
from ...lexicon.findings import Findings, read_findings
from ...lexicon.usage import Picture, pictures_of
from ...lexicon.vocabulary import vocabulary
from ...question.intent import Intent, Topic
from ...regex import regex
from ...search.headings import heading_fit, heading_key, is_for_others, is_in_other_setting
from ...store import Snapshot
from ...text import fold, key
from ...text.formula_names import name_key, name_stem
from ..formulas.lineages import known_formula
from .accounts import Statement, as_statement
from .candidates import from_usage
from .case import Case
from .citing import Clause, aboutness, clauses_of, closest_clauses, is_of_a_namesake, quality, rows_about, spellings
from .matching import Match, Screen
from .profiles import profiles
from .ranking import rank, usual_name, weights

MOST_KINDS, FEWEST_KINDS = 5, 3
_CLAUSES_TRIED, _LEAST_SHARED, _FULLY_DESCRIBED = 30, 2, 3
# How far a clause must be about the complaint: by naming it, or by the heading above it.
_ON_TOPIC, _OWN_SECTION = 0.8, 0.6
# A formula's chief use is told within so many characters.
_OPENING, _SHORTEST_CLAUSE, _TELLING_CLAUSE = 16, 7, 20

# In log odds. A clause below this is about some other illness, and its kind is better left out.
_LEAST_WORTH = -2.3
# A list of cross-references, and a clause from which the formula's name has dropped out.
_NO_CLAUSE = regex(r"\([补和攻散寒热固因][一二三四五六七八九十百]+|者, ?主之")

# An illness lists the complaints that it answers, its own first.
_ITS_OWN_ILLNESS = 2
_DURATIONS = ("久病", "急起", "时作时止")


class Kinds(NamedTuple):
    case: Case
    matches: list[Match]
    # Whether the question told enough for them to stand in the order of their fit.
    is_sorted: bool
    # Told findings that the first kind has and no other, if nothing that was told speaks for another instead.
    evidence: list[str]
    # Today's patterns of this very complaint, whether or not the books give their formulas for it.
    usual: list[Picture]


def kinds_of(
    topic: Topic,
    intent: Intent,
    snapshot: Snapshot,
    books: Sequence[Book],
    screen: Screen,
    is_harsh: Screen,
    likeliest: Sequence[Match] = (),
) -> Kinds:
    """Today's patterns for which the books treat this very complaint come first.

    `is_harsh` keeps back a formula that only the books give for it, with no pattern to say whom it suits.
    `likeliest` holds the match that the findings as a whole speak for, if there is a sure one.
    """
    search = _Search(topic, intent, snapshot, books, screen)
    table = search.table()
    found: dict[str, Match] = {}

    def add(matches: Iterator[Match], up_to: int) -> None:
        while len(found) < up_to and (match := next(matches, None)):
            found.setdefault(usual_name(match.formula), match)

    def is_new(clause: Clause) -> bool:
        return all(clause.text != match.clause.text for match in found.values())

    def untaken() -> list[Picture]:
        return [picture for picture in table if all(picture != match.picture for match in found.values())]

    add(iter(likeliest), 1)
    if search.is_described:
        # A kind that was fully described leads, even if the books give its formula only under another name.
        fully = table[: len(search.case.findings.signs) >= _FULLY_DESCRIBED + search.case.tells_one_complaint]
        add(chain(search.on_topic(table[:1]), search.in_general(fully)), 1)
    is_sorted = bool(found)
    add(search.on_topic(untaken()), MOST_KINDS)
    if len(found) == 1 and not is_sorted:
        # One pattern makes no table, so its quotation must be on the complaint by itself.
        found = {name: match for name, match in found.items() if search.is_its_own(match.clause)}
    mild = (match for match in search.of_the_books() if is_new(match.clause) and not is_harsh(match.clause))
    add(mild, FEWEST_KINDS if table else MOST_KINDS - 1)
    matches = list(found.values())
    usual = [picture for picture in table if topic.name in picture.illness.complaints[:_ITS_OWN_ILLNESS]]
    return Kinds(search.case, matches, is_sorted, search.evidence(matches) if is_sorted else [], usual)


def telling_signs(match: Match, others: Sequence[Match], most: int) -> list[str]:
    """The signs most typical of its pattern that the others lack, in order. A pulse is left to the physician."""
    known, numbers = vocabulary(), profiles()
    theirs = [known.with_kinds(other.findings.present) for other in others if other is not match]
    # Only an illness of one sex is told by signs that only that sex has.
    chief = read_findings(match.picture.illness.chief).present if match.picture else ()
    left_out = {"pulse", "who", "men and women"} - {known.findings[name].group for name in chief}
    own = [n for n in match.findings.narrowest if known.findings[n].group not in left_out and n not in chief]
    typical = numbers.of_pattern(match.picture.number) if match.picture else numbers.row(own)

    def worth(name: str) -> float:
        return numbers.weight([name]) * float(typical[numbers.columns[name]]) / (1 + sum(name in t for t in theirs))

    best = sorted(own, key=worth, reverse=True)[:most]
    return [name for name in own if name in best]


class _Search:
    def __init__(self, topic: Topic, intent: Intent, snapshot: Snapshot, books: Sequence[Book], screen: Screen) -> None:
        self._topic, self._intent, self._snapshot, self._books, self._screen = topic, intent, snapshot, books, screen
        self.case = Case(f"{intent.question}，{topic.name}", (topic,))
        own = vocabulary().with_kinds(read_findings(f"{topic.name}，{topic.said}").present)
        told = [name for name in self.case.findings.narrowest if name not in own]
        self._told = [name for name in told if name not in _DURATIONS and vocabulary().findings[name].group != "who"]
        self.is_described = bool(self._told)

    def evidence(self, matches: Sequence[Match]) -> list[str]:
        first, *others = (vocabulary().with_kinds(match.findings.present) for match in matches)
        theirs = set[str]().union(*others)
        own = [name for name in self._told if name in first - theirs]
        return own if len(own) > sum(name in theirs - first for name in self._told) else []

    def table(self) -> list[Picture]:
        """The illness's patterns in the textbooks' order, but for those that the question's own words favour."""
        listing = pictures_of(self._topic.name)
        if "child" not in self._intent.who:
            listing = [picture for picture in listing if "小儿" not in picture.illness.chief] or listing
        if not listing:
            return []
        # Where several illnesses take it in, the one that is most its own; of equals, the fuller table.
        sizes = Counter(picture.illness for picture in listing)
        illness = min(sizes, key=lambda illness: (max(illness.complaints.index(self._topic.name), 1), -sizes[illness]))
        own = [picture for picture in listing if picture.illness == illness]
        if not self.is_described:
            return own
        ranking = [ranked.best.source for ranked in rank(list(from_usage(self.case, own)), weights()["rank"])]
        return sorted(own, key=lambda picture: ranking.index(picture) if picture in ranking else len(ranking))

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
        own = list(filter(self.is_its_own, every))
        return (Match(usual_name(clause.formula), clause, None) for clause in self._best(own, None))

    def is_its_own(self, clause: Clause) -> bool:
        """Whether it stands in the complaint's own section, or gives the complaint as what the formula is chiefly for.

        A list of a dozen ills that happens to hold this one is no kind of it, nor is a sign of some other illness.
        """
        passage, terms = clause.passage, self._topic.terms
        if heading_fit(terms, passage.section):
            return True
        leads = any(len(term) > 1 and term in key(clause.text)[:_OPENING] for term in terms)
        is_entry = passage.book.is_canon or name_stem(clause.formula) in name_key(passage.entry)
        # 治妇人肥盛者，多不受孕 is not for whoever is stout.
        is_for_asker = "妇人" not in key(clause.text) or self._intent.who - {"man", "child"}
        return bool(leads and is_entry and is_for_asker and known_formula(clause.formula))

    def in_general(self, table: Sequence[Picture]) -> Iterator[Match]:
        """The books give these formulas for the pattern, though not under this complaint."""
        for picture in table:
            case = Case(picture.text)
            for formula in picture.formulas:
                clauses = closest_clauses(formula, case, picture.findings, self._snapshot, self._books)
                clause = next(clauses, None)
                if clause and len(case.shared(clause.findings)) >= _LEAST_SHARED and not self._screen(clause):
                    yield Match(formula, clause, picture)
                    break

    @cached_property
    def _clauses(self) -> dict[str, list[Clause]]:
        """Every indication that is about the complaint, by its formula."""
        rows = rows_about(self._topic, self._snapshot.standard, self._books)
        found = [i for i in self._snapshot.facts_in(Indication, rows) if i.role == "prescribed" and not i.of_points]
        by_formula = defaultdict(list)
        for clause in clauses_of(found, self._snapshot):
            if clause.tells_of_failure:
                continue
            is_usable = aboutness(clause, self._topic) >= _ON_TOPIC and not self._is_unusable(clause)
            if is_usable and not is_of_a_namesake(clause, usual_name(clause.formula), self._snapshot):
                by_formula[clause.formula].append(clause)
        return by_formula

    def _is_to_the_point(self, statement: Statement) -> bool:
        """The canon's clauses are what a formula is known by, whomever they speak of (妇人咽中如有炙脔)."""
        features = statement.features
        is_of_others = features["other person"] and not self._intent.who - {"man"}
        is_of_more = is_of_others or features["grave"] or features["other illness"]
        return bool(features["canon"]) or (statement.worth >= _LEAST_WORTH and not is_of_more)

    def _is_unusable(self, clause: Clause) -> bool:
        is_scrap = len(key(clause.text)) < _SHORTEST_CLAUSE or _NO_CLAUSE.search(fold(clause.text))
        is_index = "百病主治" in heading_key(clause.passage.section)
        return bool(is_scrap) or is_index or clause.is_miscut or self._is_elsewhere(clause)

    def _is_elsewhere(self, clause: Clause) -> bool:
        """Whether it treats the complaint only in childbed, in smallpox, or the like."""
        passage, told = clause.passage, key(self._intent.question) + "".join(self._topic.terms)
        if passage.book.is_canon or heading_fit(self._topic.terms, passage.section[-1:]) >= _OWN_SECTION:
            return False
        return is_for_others(self._intent, told, passage) or is_in_other_setting(told, passage)

    def _best(self, clauses: Sequence[Clause], picture: Picture | None) -> Iterator[Clause]:
        expected = vocabulary().with_kinds((picture.findings if picture else Findings()).present) | self.case.present
        judged = {clause: as_statement(clause.passage, clause.text, self._topic, self._intent) for clause in clauses}

        def worth(clause: Clause) -> float:
            has = vocabulary().with_kinds(clause.findings.present)
            fame = 2 * bool(known_formula(clause.formula)) + log(len(self._clauses[clause.formula]))
            about = 4 * aboutness(clause, self._topic) + 3 * judged[clause].worth
            fitting = 0.3 * profiles().weight(has & expected) - 0.4 * len(has - expected)
            is_curt = len(key(clause.text)) < _TELLING_CLAUSE
            return about + fitting + fame + 0.4 * quality(clause) - 2 * is_curt

        fit = (clause for clause in clauses if self._is_to_the_point(judged[clause]))
        best = sorted(fit, key=worth, reverse=True)[:_CLAUSES_TRIED]
        return (clause for clause in best if not self._screen(clause))
