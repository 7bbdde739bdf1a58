"""What a question names, for the tools that are given a name or the whole question."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...question.intent import Intent, Kind, Topic
from ...question.remedies import formulas_in
from ...question.understand import understand
from ...text import key
from ..context import Context
from ..registry import Plan

if TYPE_CHECKING:
    from ...books import Book
    from ...knowledge.stretches import Stretch


def topic_named(name: str, context: Context) -> Topic:
    """The question's own topic of that name; or else what the name means by itself."""
    for topic in context.intent.topics:
        if name in (topic.said, topic.name) and topic.kind != "term":
            return topic
    topics = understand(name, context.snapshot).topics
    return next((t for t in topics if t.kind != "term"), Topic("term", name, (key(name),), said=name))


def question_if(kind: Kind) -> Plan:
    """The plan of a tool that takes the whole question."""
    return lambda intent: {"question": intent.question} if intent.kind == kind else None


def intent_of(question: str, context: Context) -> Intent:
    intent = context.intent
    return intent if question == intent.question else understand(question, context.snapshot, context.books)


def clause_named(intent: Intent, context: Context) -> tuple[Stretch | None, str]:
    """The clause that a question names by its number or its words, with those words."""
    from ...knowledge.lookup import numbered_passages
    from ...knowledge.witnesses import clause_with, clauses_of

    # A commentary's 第16条 is that of the book that it comments on.
    sources = [book for book in commented_on(intent, context) if context.snapshot.clauses(book, 1, 1)]
    numbered = [replace(c, book=sources[0]) if c.book.comments_on and sources else c for c in intent.clauses]
    for passage in numbered_passages(replace(intent, clauses=tuple(numbered)), context.snapshot)[:1]:
        return clauses_of(passage)[0], ""
    asked, formulas = key(intent.question), formulas_named(intent, context)
    sayings = [term for topic in intent.topics if topic.kind in ("saying", "doctrine") for term in topic.terms]
    # A formula's name with a word or two around it is no saying.
    sayings = [
        s for s in sayings if len(s) > 3 and not any(f.terms[0] in s and len(s) < len(f.name) + 4 for f in formulas)
    ]
    sayings.sort(key=lambda saying: saying not in asked)
    sayings += [f"{formula.name}主之" for formula in formulas if f"{key(formula.said)}证" in asked]
    canon = [stored.book for stored in context.snapshot.books if stored.book.is_canon]
    # People join sayings that the canon keeps apart (壮火食气，少火生气), and then only later books have the whole.
    first_parts = [key(re.split("[，,；;]", topic.said)[0]) for topic in intent.topics if topic.kind == "saying"]
    for where, wordings in ((commented_on(intent, context), sayings), (canon, sayings + first_parts), ([], sayings)):
        for saying in wordings:
            if len(saying) > 3 and (clause := clause_with(saying, context.snapshot, where)):
                return clause, saying
    return None, ""


def commented_on(intent: Intent, context: Context) -> list[Book]:
    """The books of the canon that a question names, or that the commentaries it names are about; else the canon."""
    works = {work for book in intent.books for work in (book.work, *book.comments_on.split())}
    canon = [stored.book for stored in context.snapshot.books if stored.book.is_canon]
    return [book for book in canon if book.work in works] or [book for book in canon if book.genre != "herbal"]


def formulas_named(intent: Intent, context: Context) -> list[Topic]:
    """A question about words may have taken a formula's name for a part of them."""
    return [topic for _, _, topic in formulas_in(intent.question, context.snapshot)]
