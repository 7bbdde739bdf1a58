"""What a question says beyond its subject, for the tools that cut a text down to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...question.intent import Intent, Kind, Topic
from ...question.understand import understand
from ...text import key
from ..context import Context
from ..registry import Plan

if TYPE_CHECKING:
    from ...knowledge.stretches import Stretch

# What is left of a question's grammar at the ends of its phrases.
_LEFT_OVER = "里在说对和的用治从到穴个能"


def topic_named(name: str, context: Context) -> Topic:
    """The question's own topic of that name; or else what the name means by itself."""
    for topic in context.intent.topics:
        if name in (topic.said, topic.name) and topic.kind != "term":
            return topic
    topics = understand(name, context.snapshot).topics
    return next((t for t in topics if t.kind != "term"), Topic("term", name, (key(name),), said=name))


def own_words(intent: Intent, subjects: Sequence[Topic] = (), without: Iterable[str] = ()) -> list[str]:
    """The question's phrases without its subjects' names, and the books' names for its other topics."""
    text = " ".join(intent.classical_phrases)
    for name in sorted([*(key(topic.said) for topic in subjects), *without], key=len, reverse=True):
        text = text.replace(name, " ") if name else text
    names = {topic.name for topic in subjects}
    others = [
        term
        for topic in intent.topics
        if topic.name not in names and topic.kind != "doctrine"
        for term in topic.terms[:2]
    ]
    return [word for word in (*(word.strip(_LEFT_OVER) for word in text.split()), *others) if word]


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

    for passage in numbered_passages(intent, context.snapshot)[:1]:
        return clauses_of(passage)[0], ""
    sources = [book for book in intent.books if book.is_canon]
    for topic in intent.topics:
        sayings = [term for term in topic.terms if len(term) > 3 and topic.kind in ("saying", "doctrine")]
        sayings += [f"{topic.name}主之"] * (topic.kind == "formula" and f"{key(topic.said)}证" in key(intent.question))
        for saying in sorted(sayings, key=lambda saying: saying not in key(intent.question)):
            if clause := clause_with(saying, context.snapshot, sources) or clause_with(saying, context.snapshot):
                return clause, saying
    return None, ""
