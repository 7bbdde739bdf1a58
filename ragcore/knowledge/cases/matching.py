"""The formulas that fit a case, each with the books' words for it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct

from ...books import Book
from ...extract.recipes import Recipe
from ...lexicon.findings import Findings, read_findings
from ...lexicon.usage import Picture, pictures
from ...lexicon.vocabulary import vocabulary
from ...regex import regex
from ...store import Snapshot
from ...text import key
from ...text.formula_names import name_key
from ..formulas.lineages import likeness, standard_drugs
from .candidates import from_usage
from .case import Case
from .citing import Clause, aboutness, clauses_of, closest_clauses
from .ranking import Ranked, confidence, rank, usual_name, weights
from .recall import from_books

SHOWN = 3
# With this confidence the matches are a direct answer.
SURE = 0.8
_NEARLY_ALL, _LIKELY, _UNLIKELY = 0.8, 0.6, 0.45
_FORMULAS_TRIED, _CLAUSES_TRIED = 40, 5
# With less of the usual drugs than this, a recipe only shares the name.
_SAME_FORMULA = 0.2
# Past this, the findings are plainly of heat or of cold, and a formula for the other is no runner-up.
_PLAIN_HEAT = 3.0
_PICTURES_ASKED_ABOUT, _PLAINLY_A_CASE = 8, 4
_SUMMER = regex("暑|夏|伏|天热|热天|空调|冷气|晒")
# Whether a clause, or the formula that it gives, must be kept from the one who asks.
Screen = Callable[[Clause], bool]


class Match(Struct, frozen=True):
    formula: str
    clause: Clause
    # Today's description of it; None if it matched by the book's words alone.
    picture: Picture | None

    @property
    def findings(self) -> Findings:
        return self.picture.findings if self.picture else self.clause.findings


class Matching(Struct, frozen=True):
    case: Case
    matches: tuple[Match, ...] = ()
    # How likely it is that the right formula is among them.
    confidence: float = 0
    # What today's textbooks would give before any of them, and the library lacks.
    not_in_library: str = ""
    # Whether a likelier formula was kept back as unsafe to offer.
    withheld: bool = False
    # The findings, not yet told, that would decide most.
    deciding: tuple[str, ...] = ()

    @property
    def is_one_clause(self) -> bool:
        """Whether the first quotation has nearly all that was told."""
        return any(self.case.likeness(match.clause.findings)[0] >= _NEARLY_ALL for match in self.matches[:1])

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE and len(self.case.findings.signs) >= _PLAINLY_A_CASE

    @property
    def _names_a_pattern(self) -> bool:
        """Whether the first match's pattern has the listed signs; or, of several complaints, all but one."""
        case, first = self.case, next(iter(self.matches), None)
        if not (first and first.picture and self.confidence >= _LIKELY and case.is_list_of_signs):
            return False
        return len(case.shared(first.findings)) >= len(case.findings.signs) - (not case.tells_one_complaint)

    @property
    def misses_the_complaint(self) -> bool:
        """Whether few findings only describe one complaint, for which the books hardly give these formulas."""
        case = self.case
        is_a_case = len(case.findings.signs) >= _PLAINLY_A_CASE * (1 + (self.confidence < _UNLIKELY))
        if not case.complaints or (is_a_case and not case.tells_one_complaint):
            return False
        if self._names_a_pattern:
            return False
        on_it = sum(aboutness(match.clause, case.complaints[0]) > 0 for match in self.matches)
        return on_it < (1 if self.confidence >= SURE and not case.tells_one_complaint else SHOWN)


def match_case(
    case: Case, snapshot: Snapshot, books: Sequence[Book], screen: Screen, without: Collection[str] = ()
) -> Matching:
    """`without` names formulas that were already tried."""
    if not case.findings.signs:
        return Matching(case)
    tried = set(map(usual_name, without))
    candidates = [*from_usage(case), *from_books(case, snapshot if books else snapshot.standard, books)]
    ranking = rank([c for c in candidates if usual_name(c.formula) not in tried], weights()["rank"])
    shown: dict[Match, Ranked] = {}
    lacking, withheld = list[Ranked](), False
    for ranked in ranking[:_FORMULAS_TRIED]:
        source = ranked.best.source
        picture = source if isinstance(source, Picture) else None
        if len(shown) == SHOWN:
            break
        if picture and (not case.shared(picture.findings) or _is_contrary(picture, list(shown), case)):
            continue
        if picture and _is_out_of_season(picture, case):
            continue
        clauses = _clauses(ranked, case, snapshot, books)
        if not (first := next(clauses, None)):
            lacking.append(ranked)
            continue
        if _is_of_another_patient(first, case, is_first=not shown) or (picture and _is_a_namesake(first, snapshot)):
            # Its next words in the books are mostly of that same use, so they must have something of this case.
            others = (c for c in islice(clauses, _CLAUSES_TRIED) if case.shared(c.findings))
            clauses = (c for c in others if not _is_of_another_patient(c, case, is_first=not shown))
            if not (first := next(clauses, None)):
                continue
        if clause := next((c for c in chain([first], clauses) if not screen(c)), None):
            name = ranked.best.formula if picture else usual_name(ranked.best.formula)
            shown[Match(name, clause, picture and _aptly_named(picture, name, case))] = ranked
        else:
            withheld = withheld or not shown
    if not shown:
        return Matching(case, withheld=withheld)
    citable = max(1 - sum(ranked.share for ranked in lacking), 1e-9)
    sure = confidence(case, [Ranked(r.best, r.share / citable) for r in shown.values()], weights()["fit"])
    missing = ranking[0].best.formula if lacking and lacking[0] is ranking[0] else ""
    return Matching(case, tuple(shown), sure, missing, withheld, _deciding(case, ranking))


def _is_of_another_patient(clause: Clause, case: Case, *, is_first: bool) -> bool:
    """A woman's clause is none for a man. One on childbearing that was not told is no runner-up for anyone."""
    theirs = vocabulary().with_kinds(clause.findings.present)
    if case.is_of_a_man and "女性" in theirs and "男性" not in theirs:
        return True
    return not is_first and bool(theirs & {"妊娠", "产后"} - case.present)


def _is_a_namesake(clause: Clause, snapshot: Snapshot) -> bool:
    """Whether its passage gives quite other drugs under the name that today's books use."""
    if clause.passage.book.is_canon or not (usual := standard_drugs(clause.formula)):
        return False
    own = [r for r in snapshot.facts_in(Recipe, [clause.passage.row]) if r.name == name_key(clause.formula)]
    return bool(own) and all(likeness(recipe.herbs, usual) < _SAME_FORMULA for recipe in own)


def _aptly_named(picture: Picture, formula: str, case: Case) -> Picture:
    """A pattern named for a finding that was not told (气虚发热 with no fever) yields to another of the formula's."""

    def presumes(words: str, of: Picture) -> bool:
        named = vocabulary().with_kinds(of.findings.present).intersection(read_findings(words).present)
        return bool(named - case.present)

    if not presumes(picture.pattern.name, picture):
        return picture
    fitting = [
        other
        for other in pictures()
        if formula in other.formulas and case.shared(other.findings) and not case.opposed(other.findings)
        if not presumes(f"{other.pattern.name}，{other.illness.chief}", other)
    ]
    return max(fitting, key=lambda other: len(case.shared(other.findings)), default=picture)


def _is_out_of_season(picture: Picture, case: Case) -> bool:
    """A few signs fit a summer illness as well as any other, so summer must be told."""
    is_of_summer = "暑" in picture.pattern.name
    return is_of_summer and case.is_list_of_signs and not _SUMMER.search(key(case.text))


def _is_contrary(picture: Picture, shown: Sequence[Match], case: Case) -> bool:
    """Whether it is for heat where the findings plainly speak for cold, or the reverse, and so unlike the first."""
    heat = picture.pattern.heat
    is_unlike = any(not first.picture or first.picture.pattern.heat != heat for first in shown[:1])
    return is_unlike and case.heat * heat < -_PLAIN_HEAT


def _clauses(ranked: Ranked, case: Case, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Clause]:
    source = ranked.best.source
    closest = closest_clauses(ranked.best.formula, case, source.findings, snapshot, books)
    if isinstance(source, Picture) or snapshot.book_at(source.row).supplementary:
        return closest
    return chain((clause for clause in clauses_of([source], snapshot) if not clause.tells_of_failure), closest)


def _deciding(case: Case, ranking: Sequence[Ranked]) -> tuple[str, ...]:
    """The signs that part the likeliest pictures most evenly. Nobody can be asked to feel their own pulse."""
    likeliest = ranking[:_PICTURES_ASKED_ABOUT]
    shares = Counter[str]()
    for ranked in likeliest:
        for place, name in enumerate(case.lacking(ranked.best.source.findings)):
            # Of a picture's signs, the earlier are the more typical.
            shares[name] += ranked.share * (1 - place / 100)  # type: ignore[assignment]
    half = sum(ranked.share for ranked in likeliest) / 2
    askable = [name for name in shares if vocabulary().findings[name].group != "pulse"]
    return tuple(sorted(askable, key=lambda name: abs(shares[name] - half))[:3])
