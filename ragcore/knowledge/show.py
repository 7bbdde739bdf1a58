"""Opening whatever a reader names: a passage, a clause, a chapter, a book, a formula, a herb or a point."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from ..books import Book, Passage
from ..lexicon import lexicon
from ..notes import Note
from ..question.chapters import chapters_named
from ..question.intent import Intent, Kind, Topic
from ..question.references import find_references
from ..question.remedies import remedy_topic
from ..question.titles import no_such_book, no_such_name
from ..store import Section, Snapshot
from ..text import key
from ..text.formula_names import formula_name
from ..text.references import DIVIDER
from .ambiguity import Choice, choices, select
from .formulas.lineages import meant, namesake_remark
from .lookup import formula_passages, no_such_clause, numbered_passages
from .remedies import accounts

_WHOLE_FORMULA = 8
_MOST_COMMENTED = 40


class Opened(Struct, frozen=True):
    name: str
    status: Literal["found", "ambiguous", "not_found"]
    kind: str = ""
    passages: list[Passage] = field(default_factory=list)
    contents: list[Section] = field(default_factory=list)
    # Other books that have the same formula.
    also_in: list[Passage] = field(default_factory=list)
    # By the id of the passage commented on.
    commentary: dict[str, list[Passage]] = field(default_factory=dict)
    candidates: list[Choice] = field(default_factory=list)
    message: str = ""
    # On poisons and harmful advice in the passages.
    notes: list[Note] = field(default_factory=list)


def open_named(name: str, snapshot: Snapshot, books: Sequence[Book] = (), chosen: str | None = None) -> Opened:
    references = find_references(name, snapshot, books)
    if references.missing and not references.books:
        return Opened(name, "not_found", message=no_such_book(references.missing[0], snapshot))
    intent = Intent(name, books=tuple(books or references.books), clauses=references.clauses)
    rest = key(references.rest)
    parts = [part for part in DIVIDER.split(references.rest) if key(part)]
    sections = references.sections or (_sections(parts, list(intent.books), snapshot) if rest else [])
    topic = _remedy(rest, intent.books, snapshot)
    if intent.clauses:
        intent = replace(intent, kind=Kind.CLAUSE, sections=tuple(sections))
    elif topic:
        intent = replace(intent, topics=(topic,))
    elif sections:
        intent = replace(intent, kind=Kind.CHAPTER, sections=tuple(sections))
    elif passage := snapshot.passage(name.strip().lower()):
        return Opened(name, "found", "passage", [passage])
    elif intent.books and not rest:
        return Opened(name, "found", "contents", contents=[s for b in intent.books for s in snapshot.sections(b)])
    if candidates := choices(intent, snapshot):
        if not chosen:
            return Opened(name, "ambiguous", candidates=candidates)
        intent = select(candidates, chosen)
    opened = _open(intent, snapshot)
    if not opened.passages and topic and sections:
        opened = _open(replace(intent, kind=Kind.CHAPTER, sections=tuple(sections[:1])), snapshot)
    if opened.passages:
        return opened
    # Last, a few words of the text itself.
    words = intent.topics[0].said if intent.topics else rest
    if (
        not intent.clauses
        and len(words) > (1 if intent.topics else 2)
        and (passage := next(snapshot.containing(words, intent.books), None))
    ):
        return Opened(
            name, "found", "passage", [passage], message="没有以此为名的篇或条目；这是最早含有这几个字的一段。"
        )
    return Opened(name, "not_found", message=_not_found(intent, "".join(parts) or name, snapshot))


def with_context(opened: Opened, neighbours: int, snapshot: Snapshot) -> Opened:
    rows = {p.row: p for passage in opened.passages for p in snapshot.around(passage, neighbours, neighbours)}
    return replace(opened, passages=list(rows.values()))


def with_commentary(opened: Opened, snapshot: Snapshot) -> Opened:
    from .commentary import commentary_on

    clauses = [passage for passage in opened.passages if not formula_name(passage.entry)][:_MOST_COMMENTED]
    found = {passage.id: comments for passage in clauses if (comments := commentary_on(passage, snapshot))}
    return replace(opened, commentary=found, message=opened.message if found else "书库中没有找到后世对此的注解。")


def _sections(parts: list[str], books: list[Book], snapshot: Snapshot) -> list[Section]:
    """`不寐·论治` is the 论治 that stands under 不寐."""
    found = chapters_named(parts[-1], books, snapshot)
    return [section for section in found if all(key(part) in key("".join(section.path)) for part in parts[:-1])]


def _remedy(name: str, books: Sequence[Book], snapshot: Snapshot) -> Topic | None:
    bare = name.removesuffix("穴")
    known = lexicon()
    concepts = known.remedies_by_name.get(name) or [
        c for c in known.remedies_by_name.get(bare, ()) if c.kind == "point"
    ]
    if concepts:
        return remedy_topic(concepts[0], bare)
    if formula := formula_name(name):
        return Topic("formula", formula, (formula,), said=formula)
    topic = Topic("herb" if bare == name else "point", bare, (bare,), said=bare)
    return topic if name and accounts(topic, snapshot, books) else None


def _open(intent: Intent, snapshot: Snapshot) -> Opened:
    name = intent.question
    if intent.kind == Kind.CLAUSE:
        return Opened(
            name, "found", "clause", numbered_passages(intent, snapshot), message=no_such_clause(intent, snapshot)
        )
    if intent.kind == Kind.CHAPTER:
        return Opened(name, "found", "chapter", [p for section in intent.sections for p in snapshot.span(section.rows)])
    if not intent.topics:
        return Opened(name, "not_found")
    topic = intent.topics[0]
    if topic.kind != "formula":
        own = accounts(topic, snapshot, intent.books)
        return Opened(name, "found", topic.kind, [passage for account in own for passage in account.passages])
    found = meant(topic, snapshot, intent.books)
    if not found:
        # An entry whose drugs could not be read.
        entries = [entry for entry in snapshot.entries(topic.terms) if not intent.books or entry.book in intent.books]
        return Opened(name, "found", "formula", [p for entry in entries[:1] for p in _entry_from(entry, snapshot)])
    lineage, source = found[0], found[0].source
    message = "" if lineage.is_whole(source) else "录入本中此方的药味有脱漏，不是完整的方子。"
    message += namesake_remark(topic.said, lineage, found[1:])
    copies = {copy.book: copy.recipe.row for copy in reversed(lineage.witnesses) if copy.book != source.book}
    also_in = snapshot.passages(reversed(copies.values()))
    return Opened(name, "found", "formula", formula_passages(lineage, snapshot), also_in=also_in, message=message)


def _entry_from(first: Passage, snapshot: Snapshot) -> list[Passage]:
    following = snapshot.around(first, 0, _WHOLE_FORMULA)[1:]
    return [first, *takewhile(lambda passage: passage.section == first.section and not passage.entry, following)]


def _not_found(intent: Intent, name: str, snapshot: Snapshot) -> str:
    if intent.clauses:
        return no_such_clause(intent, snapshot)
    if intent.books and (elsewhere := chapters_named(name, [], snapshot)):
        return f"所指的书里没有“{name}”；《{elsewhere[0].book.title}》有这一篇。"
    books = intent.books or [stored.book for stored in snapshot.books if stored.book.is_canon]
    chapters = (section.subject for book in books for section in snapshot.sections(book))
    return no_such_name(name, snapshot, [*chapters, *(stored.book.title for stored in snapshot.books)])
