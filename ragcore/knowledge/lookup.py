"""The passages that a question names outright: a clause, a chapter, a remedy's entry."""

from itertools import islice

from ..books import Passage
from ..question.intent import Intent, Kind, Topic
from ..store import Snapshot
from .formulas.lineages import Lineage, meant

_MOST_OF_A_CHAPTER = 60


def passages_named(intent: Intent, snapshot: Snapshot) -> list[Passage]:
    named = numbered_passages(intent, snapshot)[:_MOST_OF_A_CHAPTER]
    if named and Kind.COMMENTARY in intent.asks:
        from .commentary import commentary_on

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


def formula_passages(lineage: Lineage, snapshot: Snapshot) -> list[Passage]:
    """Where its source prescribes it, and the recipe from its name to its directions."""
    from .formulas.texts import list_places
    from .formulas.uses import uses

    recipe = lineage.source.recipe
    rows = [place.row for place in (*recipe.heading, *list_places(recipe), *recipe.directions)]
    used = [piece.passage for piece in uses(lineage, snapshot)[:3] if piece.passage.row not in rows]
    return list({passage.row: passage for passage in (*used, *snapshot.passages(rows))}.values())


def _own_passages(topic: Topic, intent: Intent, snapshot: Snapshot) -> list[Passage]:
    if topic.kind == "formula":
        found = meant(topic, snapshot, intent.books)[:1]
        copies = [witness.recipe.row for lineage in found for witness in lineage.witnesses[1:8]]
        return [*(p for lineage in found for p in formula_passages(lineage, snapshot)), *snapshot.passages(copies)]
    if topic.is_remedy:
        from .remedies import accounts

        found_in = accounts(topic, snapshot, intent.books)[:4]
        return [stretch.passage for account in found_in for stretch in account.teaching[:12]]
    if Kind.COMMENTARY in intent.asks:
        quoted = (passage for term in topic.terms[:3] for passage in snapshot.containing(term, intent.books))
        return [following for passage in islice(quoted, 1) for following in snapshot.around(passage, 0, 1)]
    return []
