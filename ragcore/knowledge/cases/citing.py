"""The books' own words for a formula: of all that they say it is for, what comes closest to a case."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ...books import Book, Passage
from ...books.damage import looks_damaged
from ...extract.indications import Indication
from ...extract.recipes import Recipe, named
from ...lexicon.findings import Findings, read_findings
from ...lexicon.vocabulary import vocabulary
from ...question.intent import Topic
from ...regex import regex
from ...search.headings import heading_fit, term_weight
from ...store import Snapshot
from ...store.words import HEADING, TEXT
from ...text import fold, key, statement_spans
from ...text.formula_names import formula_name, name_key, name_stem
from ..formulas.lineages import is_namesake, lineages, names_of
from ..formulas.texts import recipe_pieces
from ..formulas.uses import uses
from .case import Case, without_formula_sizes
from .profiles import profiles

_INDICATIONS_READ, _MENTIONS_READ, _PASSAGES_BEFORE = 12, 25, 2
_LONGEST_MENTION, _SHORTEST_QUOTE, _TELLING_QUOTE = 140, 12, 22
_SHORTEST_STEM = 3
# The clause that a formula was made for is worth two or three more findings in a later book.
_CANON, _ON_THE_COMPLAINT = 9, 9
_PASSAGES_ON_A_COMPLAINT, _TERMS_SEARCHED = 500, 10
_PULSES_BY_SIZE = frozenset({"脉细", "脉大", "脉洪"})
_CROSS_REFERENCE = regex(r"见.{0,6}[卷门条类阵。)]|方见|方在")
_BARE_NAME = regex(r"\w{1,8}[汤丸散饮丹煎]。")
_SENTENCE_END = regex("[。.]")
_PRESCRIBED_LAST = regex(r"[宜用]\w{2,8}[汤丸散饮丹煎][。.]$|主之[。.]$")
# What follows a formula's name where it was tried in vain. 若不效 and 不效者 only say what to try next.
_IN_VAIN = regex("[^。.;若如宜]{0,14}(?:不见?效|[无罔]效|不验)(?![者则])")
_PRESCRIBES = regex("[治宜用主与服]|[者,][^,。]{2,9}[汤丸散饮丹煎]")


class Clause(NamedTuple):
    """Words of a book that give a formula."""

    passage: Passage
    text: str
    findings: Findings
    formula: str

    @property
    def names_formula(self) -> bool:
        return name_stem(self.formula) in name_key(self.text)

    @property
    def is_miscut(self) -> bool:
        """In 治行痹…。防风汤。治痛痹…。五积散。 each name closes a sentence, so 防风汤 is not for what follows it."""
        if not _BARE_NAME.match(self.text):
            return False
        before, _, after = self.passage.text.partition(self.text)
        return before.endswith("。") and bool(_BARE_NAME.match(after))

    @property
    def tells_of_failure(self) -> bool:
        """Whether it names the formula only to say that it did not work."""
        _, named, after = fold(self.text).rpartition(name_stem(self.formula))
        return bool(named and _IN_VAIN.match(after))

    @property
    def whole_sentences(self) -> str:
        """Without the first words of a next sentence, which is about another formula."""
        ends = [end.end() for end in _SENTENCE_END.finditer(self.text)]
        lead = self.text[: ends[-1]] if ends else self.text
        return lead if name_stem(self.formula) in name_key(lead) and _PRESCRIBED_LAST.search(lead) else self.text


def spellings(formula: str) -> list[str]:
    """Its names as keys. A long one is the same formula as a pill or as a decoction."""
    names = [name_key(name) for name in names_of(formula)]
    stem = name_stem(formula)
    return list(dict.fromkeys([*names, *(stem + form for form in "汤丸散饮" if len(stem) >= _SHORTEST_STEM)]))


def prescribing(formula: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Indication]:
    found = snapshot.facts(Indication, spellings(formula), books)
    return [indication for indication in found if indication.role == "prescribed"]


def clauses_of(indications: Iterable[Indication], snapshot: Snapshot) -> list[Clause]:
    wanted = list(indications)
    passages = {passage.row: passage for passage in snapshot.passages(found.row for found in wanted)}
    return [_clause(found, passages[found.row]) for found in wanted]


def _clause(found: Indication, passage: Passage) -> Clause:
    text, findings = passage.text[found.start : found.end], found.findings
    # The stored findings may have taken the first character of 小建中汤 for a pulse.
    if not _PULSES_BY_SIZE.isdisjoint(findings.present) and (bare := without_formula_sizes(text)) != text:
        misread = _PULSES_BY_SIZE.difference(read_findings(bare).present)
        findings = Findings(tuple(name for name in findings.present if name not in misread), findings.denied)
    return Clause(passage, text, findings, found.remedies[0])


def closest_clauses(
    formula: str, case: Case, usage: Findings, snapshot: Snapshot, books: Sequence[Book] = ()
) -> Iterator[Clause]:
    """Best first. `usage` is today's picture of it, which tells the formula that is meant from a namesake."""
    shelves = (snapshot.standard, snapshot) if not books and snapshot.standard is not snapshot else (snapshot,)
    for shelf in shelves:
        yield from (clause for clause in _closest(formula, case, usage, shelf, books) if not clause.tells_of_failure)


def _closest(formula: str, case: Case, usage: Findings, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Clause]:
    weight, expected = profiles().weight, vocabulary().with_kinds(usage.present)
    on_complaint = {row for topic in case.complaints[:1] for row in rows_about(topic, snapshot, books)}
    # The more else is told, the less it matters that a clause names the chief complaint.
    naming = _ON_THE_COMPLAINT / max(len(case.findings.signs) / 3, 1)

    def closeness(findings: Findings) -> float:
        has = vocabulary().with_kinds(findings.present)
        foreign = len(has - case.present - expected)
        against = len(case.opposed(findings))
        return weight(has & case.present) + 0.4 * weight(has & expected) - 0.7 * foreign - 4 * against

    def standing(indication: Indication) -> float:
        age = _CANON * snapshot.book_at(indication.row).is_canon
        return closeness(indication.findings) + age + naming * (indication.row in on_complaint)

    def worth(clause: Clause) -> float:
        heading = vocabulary().with_kinds(read_findings("，".join(clause.passage.section[-2:])).present)
        under = weight(heading & case.present - set(clause.findings.present))
        about = max((aboutness(clause, topic) for topic in case.complaints[:1]), default=0)
        return closeness(clause.findings) + 0.6 * under + quality(clause) + naming * about

    nearest = sorted(prescribing(formula, snapshot, books), key=standing, reverse=True)[:_INDICATIONS_READ]
    read = _best_first((clause for clause in clauses_of(nearest, snapshot) if not clause.is_miscut), worth)
    yield from (clause for clause in read if not is_of_a_namesake(clause, formula, snapshot))
    yield from _best_first(chain(_beside_recipe(formula, snapshot, books), _mentions(formula, snapshot, books)), worth)


def is_of_a_namesake(clause: Clause, formula: str, snapshot: Snapshot) -> bool:
    """八珍丸 is another name of 八珍汤, but one book's 八珍丸 is made of raw aconite."""
    entry = name_key(clause.passage.entry)
    if entry == name_key(formula) or entry not in spellings(formula):
        return False
    recipes = snapshot.facts(Recipe, [named(entry)], [clause.passage.book])
    return any(recipe.row == clause.passage.row and is_namesake(recipe, formula) for recipe in recipes)


def rows_about(topic: Topic, snapshot: Snapshot, books: Sequence[Book]) -> list[int]:
    """The passages that speak most of a complaint, in their text or their heading."""
    terms = list(enumerate(topic.terms[:_TERMS_SEARCHED]))
    weights = {(HEADING, term): term_weight(place) for place, term in terms}
    weights |= {(TEXT, term): term_weight(place) / (len(term) - 1) for place, term in terms if len(term) > 1}
    return snapshot.words.ranked(weights, snapshot.numbers(books), _PASSAGES_ON_A_COMPLAINT)


def aboutness(clause: Clause, topic: Topic) -> float:
    """Up to 1 for naming the complaint, and up to 1 more for standing under it. A scrap's heading counts little."""
    text = key(clause.text)
    naming = max((term_weight(n) for n, term in enumerate(topic.terms) if len(term) > 1 and term in text), default=0)
    return naming + heading_fit(topic.terms, clause.passage.section) * min(len(text) / _TELLING_QUOTE, 1) ** 2


def quality(clause: Clause) -> float:
    """The canon's own clause is best, and an older book's before a later; a scrap or a damaged line is worst."""
    book, length = clause.passage.book, len(key(clause.text))
    damaged = clause.passage.damaged and looks_damaged(clause.text)
    age = _CANON if book.is_canon else (1900 - min(book.year, 1900)) / 500
    is_talk = (
        book.genre == "cases"
        or not _PRESCRIBES.search(fold(clause.text))
        or clause.text.count("（") > clause.text.count("）")
    )
    return age - 5 * damaged - 4 * is_talk - 2 * (length < _SHORTEST_QUOTE) - max(length - 60, 0) / 15


def _best_first(clauses: Iterable[Clause], worth: Callable[[Clause], float]) -> list[Clause]:
    return sorted(clauses, key=worth, reverse=True)


def _beside_recipe(formula: str, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Clause]:
    """Where no indication was read: what its source says of it, what that section tells, or else the recipe itself."""
    for lineage in lineages(formula, snapshot, books)[:1]:
        recipe = lineage.source.recipe
        pieces = [*uses(lineage, snapshot), *recipe_pieces(recipe, snapshot, directions=False)[-1:]]
        told = [(piece.passage, piece.text) for piece in pieces]
        # 傅青主女科 tells the illness, argues at length, and only then says 方用某汤.
        *before, own = snapshot.around(snapshot.passages([recipe.row])[0], _PASSAGES_BEFORE, 0)
        for passage in before:
            if passage.section in (own.section, own.section[:-1]) and not formula_name(passage.entry):
                statements = (passage.text[start:end] for start, end in statement_spans(passage.text))
                told += ((passage, text) for text in statements if len(text) <= _LONGEST_MENTION)
        yield from (Clause(passage, text, read_findings(text), formula) for passage, text in told)


def _mentions(formula: str, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Clause]:
    """The sentences that name it."""
    for name in names_of(formula):
        for passage in islice(snapshot.containing(name, books), _MENTIONS_READ):
            for start, end in statement_spans(passage.text):
                text = passage.text[start:end]
                is_fit = len(name) + 4 < len(text) <= _LONGEST_MENTION and not _CROSS_REFERENCE.search(fold(text))
                if name in key(text) and is_fit and not passage.front_matter:
                    yield Clause(passage, text, read_findings(text), name)
