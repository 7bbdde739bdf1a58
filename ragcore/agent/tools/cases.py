"""The tools for someone who is ill: a case, what follows a formula, and one complaint."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ...answers.draft import Draft
from ...books import Book
from ...question.intent import Intent, Kind, Topic
from ...safety.asker import is_by_a_classical_name
from ...text import fold, key
from ..context import Context
from ..registry import tool
from .asked import topic_named

if TYPE_CHECKING:
    from ...knowledge.cases.citing import Clause
    from ...knowledge.cases.matching import Match, Screen

# With this many clues, a question of that kind tells a case; with fewer, it tells one complaint.
_FEWEST_CLUES = {Kind.CASE: 2, Kind.TREATMENT: 3.5, Kind.CAUSE: 4}
_SHORTEST_CASE, _ONLY_A_NAME = 8, 10
_FEW_WORDS = 3
_SURE_OF_THE_COMPLAINT = 0.6
_ONLY_GUESSED = "这个病症是从描述里猜的，不一定对；若不对，请说出病名，或哪里怎样不舒服。"
# So few signs, in a question that the classifier is unsure of, mostly describe one complaint.
_SURELY_A_CASE, _SIGNS_OF_ONE_COMPLAINT = 0.85, 3
# So many, if they are not just those of its complaint, make a case however it is asked.
_CLUES_OF_A_STORY = 3


def _is_case(intent: Intent) -> bool:
    if intent.kind == Kind.NEXT_STEP:
        return True
    is_short = len(intent.question) < _SHORTEST_CASE - (len(_complaints(intent)) > 1)
    if intent.kind not in _FEWEST_CLUES or (intent.kind != Kind.CASE and is_short):
        return False
    from ...knowledge.cases.case import Case

    case = Case(intent.question, tuple(topic for topic in intent.topics if topic.kind == "complaint"))
    if case.is_list_of_signs:
        return True
    findings = case.findings
    # What makes it better or worse, and what is denied, tell half as much as a sign.
    clues = (len(findings.signs) + len(findings.narrowest) + len(findings.denied)) / 2
    is_few = intent.sureness < _SURELY_A_CASE and len(findings.signs) <= _SIGNS_OF_ONE_COMPLAINT
    if is_few and case.tells_one_complaint:
        return False
    if len(findings.signs) >= _SIGNS_OF_ONE_COMPLAINT and clues >= _CLUES_OF_A_STORY and not case.tells_one_complaint:
        return True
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
    from ...answers.cases import WITHHELD, lay_out_matching, lay_out_sequels
    from ...knowledge.cases import matching, sequels
    from ...knowledge.cases.case import Case
    from ...safety.asker import is_study

    intent, snapshot, books, screen = context.intent, context.snapshot, context.books_named(book), _screen(context)
    case = Case(description, tuple(topic for topic in intent.topics if topic.kind == "complaint"))
    nearest = _after_treatment(context, book)
    for formula in taken or ():
        following = sequels.after_taking(formula, case, snapshot, books, screen)
        if following and (not nearest or nearest.quotes[0].passage == following[0].clause.passage):
            return lay_out_sequels(formula, case, following)
    if nearest:
        return nearest
    found = matching.match_case(case, snapshot, books, screen, without=taken or ())
    # A student who asks what comes next means one clause, which a search finds better than a loose match.
    if intent.kind == Kind.NEXT_STEP and not found.is_one_clause and (is_study(intent) or not found.is_sure):
        # Someone who describes a complaint and what failed (褪黑素也不管用) still asks about the complaint.
        told = [topic for topic in case.complaints[:1] if not (topic.said or taken or is_study(intent))]
        return _of_complaint(context, told[0], book) if told else Draft()
    if found.misses_the_complaint and not taken:
        kinds = _of_complaint(context, case.complaints[0], book, likeliest=found.matches[: found.is_sure])
        if kinds.matches or found.confidence < matching.SURE:
            return replace(kinds, notes=(*kinds.notes, WITHHELD)) if found.withheld and not kinds.matches else kinds
    like = sequels.like_case(found.matches[0].formula, case, snapshot, books) if found.matches else None
    return lay_out_matching(found, like, is_learned=is_study(intent))


def _plan_complaint(intent: Intent) -> dict[str, Any] | None:
    # What one book gives for a complaint is its own clause, not today's table.
    if intent.kind not in (*_FEWEST_CLUES, Kind.GENERAL) or not _complaints(intent) or intent.books or _is_case(intent):
        return None
    topic = next(topic for topic in intent.topics if topic.kind == "complaint")
    # 孩子肚脐老是湿的 asks nothing in particular.
    only_tells = topic is intent.topics[0] and (not topic.said or _tells_of_it(intent, topic))
    if intent.kind == Kind.GENERAL and not only_tells:
        return None
    asks_why = intent.kind == Kind.CAUSE
    return None if asks_why and asks_as_a_student(intent, topic) else {"complaint": topic.name, "asks_why": asks_why}


def _tells_of_it(intent: Intent, topic: Topic) -> bool:
    """痔疮犯了大便带点血 names an everyday complaint, says more of it, and has no word that asks."""
    from ...question.wording import is_asking
    from ...safety.proportion import everyday_complaint

    says_more = len(key(intent.question)) > len(topic.said) + _FEW_WORDS
    is_plain = not (is_by_a_classical_name(topic) or is_asking(fold(intent.question)))
    return says_more and is_plain and everyday_complaint(intent) is topic


@tool("kindsOfComplaint", _plan_complaint)
def kinds_of_complaint(context: Context, complaint: str, book: str | None = None, asks_why: bool = False) -> Draft:
    """一种病症（如失眠）分哪几型，各怎样辨认，书中各用什么方。问的是原因而不是治法时，asks_why 为 true。"""
    topic = topic_named(complaint, context)
    return _after_treatment(context, book) or _of_complaint(context, topic, book, asks_why=asks_why)


def _after_treatment(context: Context, book: str | None) -> Draft:
    from ...question.treatments import asks_what_next, methods_given

    if not (asks_what_next(context.intent) or methods_given(context.intent.question)):
        return Draft()
    from .sequels import after_treatment

    return after_treatment(context, book)


def _of_complaint(
    context: Context, topic: Topic, book: str | None, *, asks_why: bool = False, likeliest: Sequence[Match] = ()
) -> Draft:
    from ...answers.complaints import lay_out_causes, lay_out_kinds, with_usual_kinds
    from ...knowledge.cases.complaints import FEWEST_KINDS, kinds_of
    from ...safety.proportion import is_too_grave, is_too_harsh

    intent, snapshot, is_unsafe = context.intent, context.snapshot, _screen(context)

    def is_unfit(clause: Clause) -> bool:
        return is_too_grave(f"{clause.formula}。{clause.text}", intent) or is_unsafe(clause)

    def is_harsh(clause: Clause) -> bool:
        return is_too_harsh(f"{clause.formula}。{clause.text}", intent, snapshot, clause.passage.book)

    books = context.books_named(book)
    if is_by_a_classical_name(topic) and len(key(intent.question)) <= _ONLY_A_NAME:
        # Whoever asks about 悬饮 means that, and not 支饮, which the lexicon keeps under the same complaint.
        topic = replace(topic, terms=tuple(term for term in topic.terms if key(topic.said)[0] in term))
    kinds = kinds_of(topic, intent, snapshot, books, is_unfit, is_harsh, likeliest)
    # Two bare formulas, with no pattern to tell them apart, say less than the passages on the complaint.
    has_patterns = any(match.picture for match in kinds.matches)
    is_described = kinds.is_sorted and _is_case(intent)
    has_kinds = len(kinds.matches) >= FEWEST_KINDS - has_patterns or is_described
    draft = (lay_out_causes if asks_why else lay_out_kinds)(topic, kinds) if has_kinds else Draft()
    if asks_as_a_student(intent, topic):
        return draft
    draft = replace(with_its_account(draft, topic, context, books, asks_why=asks_why), gaps=())
    is_unsure = draft and not topic.said and topic.odds < _SURE_OF_THE_COMPLAINT
    if is_unsure:
        return replace(draft, fit="partial", summary=draft.summary + _ONLY_GUESSED)
    return with_usual_kinds(draft, kinds)


def with_its_account(
    draft: Draft, topic: Topic, context: Context, books: Sequence[Book], *, asks_why: bool = False
) -> Draft:
    from ...answers.accounts import with_account
    from ...answers.passages import may_offer
    from ...knowledge.cases.accounts import statements_on

    statements = statements_on(topic, context.intent, context.snapshot, books)
    is_fit = partial(may_offer, intent=context.intent, snapshot=context.snapshot)
    return with_account(draft, topic, statements, is_fit, asks_why=asks_why)


def asks_as_a_student(intent: Intent, topic: Topic) -> bool:
    """By the books' own name, and with words of its own (痿证为什么独取阳明), which only a search can follow."""
    from ...safety.asker import is_study

    return is_study(intent) and (is_by_a_classical_name(topic) or topic.kind != "complaint")


def _screen(context: Context) -> Screen:
    from ...knowledge.formulas.lineages import source_recipe, standard_drugs
    from ...safety.asker import is_own_complaint
    from ...safety.offering import must_not_offer

    intent, snapshot = context.intent, context.snapshot

    def is_unread(formula: str) -> bool:
        """Nothing shows that a formula is harmless if its drugs are not known."""
        recipe = None if standard_drugs(formula) else source_recipe(formula, snapshot)
        return not (standard_drugs(formula) or (recipe and recipe.is_whole))

    def is_unsafe(clause: Clause) -> bool:
        quoted = f"{clause.formula}。{clause.passage.entry}。{clause.text}"
        # The book's own recipe of that name may be milder than the usual one.
        judged = ((quoted, clause.passage.book), (clause.formula, None))
        return is_unread(clause.formula) or any(must_not_offer(text, intent, snapshot, book) for text, book in judged)

    return is_unsafe if is_own_complaint(intent) else lambda clause: False
