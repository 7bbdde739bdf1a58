"""The tool that lists a book's formulas for an illness."""

from collections.abc import Mapping
from typing import Any

from ...answers.draft import Draft
from ...question.intent import Intent
from ...question.lists import illness_listed_for
from ...regex import regex
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import topic_named

_OF_THE_CANON = regex("(?<![月痛调通])经方|仲景")
_MOST_TERMS = 6


def _plan(intent: Intent) -> Mapping[str, Any] | None:
    """With no book named, the list would have no end, and the asker more likely wants a remedy."""
    if not (intent.books or _OF_THE_CANON.search(key(intent.question))):
        return None
    return {"illness": illness} if (illness := illness_listed_for(intent.question)) else None


@tool("formulasFor", _plan, alone=True)
def formulas_for(context: Context, illness: str, book: str | None = None) -> Draft:
    """列出一部书里治某病症的各方及其条文。不填 book 则查《伤寒论》《金匮要略》。"""
    from ...answers.formulas.tables import list_for_illness
    from ...knowledge.formulas.by_drugs import canon
    from ...knowledge.formulas.by_illness import prescribed_for

    snapshot, said = context.snapshot, key(illness)
    books = context.books_named(book) or [own for own in canon(snapshot) if own.genre == "clinical"]
    if not (said and books):
        return Draft()
    topic = topic_named(illness, context)
    stem = said[:-1] if len(said) > 1 and said[-1] in "病证症" else said
    # A complaint's other names may be other illnesses, to a book that uses the one asked.
    others = [term for term in topic.terms[:_MOST_TERMS] if topic.kind == "complaint" and topic.said]
    is_its_word = stem != key(topic.name) and next(snapshot.containing(stem, books), None)
    terms = [stem] if is_its_word else list(dict.fromkeys([stem, *others]))
    return list_for_illness(illness, terms, prescribed_for(terms, snapshot, books))
