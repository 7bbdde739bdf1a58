"""The tools for someone who is ill: a case, what follows a formula, and one complaint."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...answers.draft import Draft
from ...question.intent import Intent, Kind
from ..context import Context
from ..registry import tool
from .asked import topic_named

if TYPE_CHECKING:
    from ...knowledge.cases.citing import Clause
    from ...knowledge.cases.matching import Screen

# With this many clues, a question of that kind tells a case; with fewer, it tells one complaint.
_FEWEST_CLUES = {Kind.CASE: 2, Kind.TREATMENT: 3.5, Kind.CAUSE: 4}
_SHORTEST_CASE = 12


def _is_case(intent: Intent) -> bool:
    if intent.kind == Kind.NEXT_STEP:
        return True
    if intent.kind not in _FEWEST_CLUES or (intent.kind != Kind.CASE and len(intent.question) < _SHORTEST_CASE):
        return False
    from ...knowledge.cases.guessing import with_guesses

    findings = with_guesses(intent.question)
    # What makes it better or worse, and what is denied, tell half as much as a sign.
    clues = (len(findings.signs) + len(findings.narrowest) + len(findings.denied)) / 2
    return clues >= _FEWEST_CLUES[intent.kind] or (intent.kind == Kind.CASE and not _complaints(intent))


def _complaints(intent: Intent) -> list[str]:
    return [topic.name for topic in intent.topics if topic.kind == "complaint"]


def _plan_case(intent: Intent) -> dict[str, Any] | None:
    if not _is_case(intent):
        return None
    taken = [topic.name for topic in intent.topics if topic.kind == "formula" and intent.kind == Kind.NEXT_STEP]
    return {"description": intent.question, "taken": taken}


@tool("matchCase", _plan_case)
def match_case(context: Context, description: str, taken: list[str] | None = None, book: str | None = None) -> Draft:
    """由几个症状、舌象、脉象（包括没有的症状）找出最相合的方剂和原文。
    taken 是已服过而无效、或服后有变化的方剂。"""
    from ...answers.cases import lay_out_matching, lay_out_sequels
    from ...knowledge.cases import matching, sequels
    from ...knowledge.cases.case import Case
    from ...safety.asker import is_study

    intent, snapshot, books, screen = context.intent, context.snapshot, context.books_named(book), _screen(context)
    case = Case(description, tuple(topic for topic in intent.topics if topic.kind == "complaint"))
    for formula in taken or ():
        if following := sequels.after_taking(formula, case, snapshot, books, screen):
            return lay_out_sequels(formula, case, following)
    found = matching.match_case(case, snapshot, books, screen, without=taken or ())
    if found.misses_the_complaint and not taken:
        kinds = kinds_of_complaint(context, case.complaints[0].name, book)
        if kinds or found.confidence < matching.SURE:
            return kinds
    like = sequels.like_case(found.matches[0].formula, case, snapshot, books) if found.matches else None
    return lay_out_matching(found, like, is_learned=is_study(intent))


def _plan_complaint(intent: Intent) -> dict[str, Any] | None:
    # What one book gives for a complaint is its own clause, not today's table.
    if intent.kind in (Kind.TREATMENT, Kind.CASE) and _complaints(intent) and not (intent.books or _is_case(intent)):
        return {"complaint": _complaints(intent)[0]}
    return None


@tool("kindsOfComplaint", _plan_complaint)
def kinds_of_complaint(context: Context, complaint: str, book: str | None = None) -> Draft:
    """一种病症（如失眠）分哪几型，各怎样辨认，书中各用什么方。"""
    from ...answers.cases import lay_out_kinds
    from ...knowledge.cases.complaints import FEWEST_KINDS, kinds_of

    topic = topic_named(complaint, context)
    kinds = kinds_of(topic, context.intent, context.snapshot, context.books_named(book), _screen(context))
    return lay_out_kinds(topic, kinds) if len(kinds.matches) >= FEWEST_KINDS else Draft()


def _screen(context: Context) -> Screen:
    from ...safety.offering import must_not_offer

    def is_unsafe(clause: Clause) -> bool:
        intent, snapshot, passage = context.intent, context.snapshot, clause.passage
        quoted = f"{clause.formula}。{passage.entry}。{clause.text}"
        # The book's own recipe of that name may be milder than the usual one.
        return must_not_offer(quoted, intent, snapshot, passage.book) or must_not_offer(
            clause.formula, intent, snapshot
        )

    return is_unsafe
