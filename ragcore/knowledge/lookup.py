"""The passages that a question names outright: a clause, a chapter, a remedy's entry."""

import re
from itertools import islice

from ..books import Passage
from ..books.formulas import formula_name
from ..question.intent import Intent, Kind, Topic
from ..store import Snapshot
from ..text import fold
from .commentary import commentary_on
from .entries import Formula, entry_passages, formula_versions, remedy_entries, teaching_passages

_MOST_OF_A_CHAPTER = 60


def passages_named(intent: Intent, snapshot: Snapshot) -> list[Passage]:
    named = numbered_passages(intent, snapshot)[:_MOST_OF_A_CHAPTER]
    if named and Kind.COMMENTARY in intent.asks:
        named += commentary_on(named[0], snapshot, intent.books if len(intent.books) > 1 else ())
    if not intent.clauses:
        rows = (row for section in intent.sections for row in section.rows)
        named += snapshot.passages(islice(rows, _MOST_OF_A_CHAPTER))
    for topic in intent.topics:
        named += _own_passages(topic, intent, snapshot)
    return list({passage.row: passage for passage in named}.values())


def numbered_passages(intent: Intent, snapshot: Snapshot) -> list[Passage]:
    """Each book's own clauses, in the order that the books were asked for."""
    found: list[Passage] = []
    for book in dict.fromkeys(clause.book for clause in intent.clauses):
        numbers = {clause.number for clause in intent.clauses if clause.book == book}
        within = [section.rows for section in intent.sections if section.book == book]
        wanted = (p for p in snapshot.clauses(book, min(numbers), max(numbers)) if p.clause in numbers)
        found += (passage for passage in wanted if not within or any(passage.row in rows for rows in within))
    return found


def no_such_clause(intent: Intent, snapshot: Snapshot) -> str:
    """Which of the clauses asked for are not there, book by book. Empty if all are."""
    found = {(passage.book.title, passage.clause) for passage in numbered_passages(intent, snapshot)}
    reasons: dict[str, str] = {}
    for clause in intent.clauses:
        title = clause.book.title
        if (title, clause.number) in found or title in reasons:
            continue
        if snapshot.clauses(clause.book, 1, 20):
            reasons[title] = f"《{title}》中没有第{clause.number}条。"
        else:
            reasons[title] = f"书库里的《{title}》没有条文编号，可按篇名或“第几篇”查找。"
    return "".join(reasons.values())


def prescription(topic: Topic) -> re.Pattern[str]:
    """Matches folded text that prescribes this formula, and not a longer one: 柴胡桂枝汤主之 is no use of 桂枝汤."""
    names = "|".join(map(re.escape, topic.terms))
    return re.compile(rf"(?:^|[\W者])(?:{names})主之|[宜与用](?:{names})")


def prescribing(topic: Topic, formula: Formula, snapshot: Snapshot) -> list[Passage]:
    """The clauses of a formula's source that prescribe it; first the one that its recipe follows."""
    start, pattern = formula.passages[0], prescription(topic)
    uses = (p for term in topic.terms[:3] for p in islice(snapshot.containing(f"{term}主之", [formula.book]), 12))
    found = {p.row: p for p in (*snapshot.around(start, 2, 0)[-2::-1], *uses) if pattern.search(fold(p.text))}
    return list(found.values())


def prohibition(topic: Topic) -> re.Pattern[str]:
    """Matches folded text that forbids this formula. The canon shortens 桂枝汤 to 桂枝 when it does."""
    names = "|".join(re.escape(term.removesuffix("汤")) for term in topic.terms)
    return re.compile(
        rf"(?:不[可宜得中]|[勿忌禁])[更复]?[与用服行]?(?:{names})(?:汤|\W|$)|(?:^|\W)(?:{names})汤?不中与"
    )


def forbidding(topic: Topic, formula: Formula, snapshot: Snapshot) -> list[Passage]:
    naming = islice(snapshot.containing(topic.terms[0].removesuffix("汤"), [formula.book]), 300)
    return [passage for passage in naming if prohibition(topic).search(fold(passage.text))][:4]


def case_for(formula: Formula, snapshot: Snapshot) -> list[Passage]:
    """Where a short section describes one condition and ends in its only formula: the section's opening."""
    start = formula.passages[0]
    before = [passage for passage in snapshot.around(start, 5, 0)[:-1] if passage.section == start.section]
    return before[:1] if len(before) < 5 and not any(formula_name(passage.entry) for passage in before) else []


def _own_passages(topic: Topic, intent: Intent, snapshot: Snapshot) -> list[Passage]:
    if topic.kind == "formula":
        versions = next(iter(formula_versions(topic, intent.books, snapshot)), [])
        if not versions:
            return []
        source = versions[0]
        copies = (copy.passages[0] for copy in versions[1:8])
        bans = forbidding(topic, source, snapshot) if Kind.CAUTION in intent.asks else []
        entry = entry_passages(source.passages[0], snapshot, most=4)
        return [
            *case_for(source, snapshot),
            *source.passages,
            *entry,
            *prescribing(topic, source, snapshot),
            *bans,
            *copies,
        ]
    if topic.is_remedy:
        entries = remedy_entries(topic, intent.books, snapshot)[:4]
        return [passage for entry in entries for passage in teaching_passages(entry, snapshot)]
    if Kind.COMMENTARY in intent.asks:
        quoted = (passage for term in topic.terms[:3] for passage in snapshot.containing(term, intent.books))
        return [following for passage in islice(quoted, 1) for following in snapshot.around(passage, 0, 1)]
    return []
