"""The tools that read the texts themselves: case records, closed sets, commentators and variant readings."""

from typing import Any

from ...answers.draft import Draft
from ...question.intent import Intent, Kind
from ...question.understand import understand
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import own_words

_NAMES_FOR_A_CASE = ("医案", "治验", "验案", "病案", "案例", "病例", "一位", "一个", "患者", "病人")
# With fewer characters of its own than this, a question only names a complaint or a formula.
_A_STORY = 6


def _question_if(*kinds: Kind) -> Any:
    return lambda intent: {"question": intent.question} if intent.kind in kinds else None


def _intent_of(question: str, context: Context) -> Intent:
    intent = context.intent
    return intent if question == intent.question else understand(question, context.snapshot, context.books)


@tool("caseRecords", _question_if(Kind.CASE_RECORD))
def case_records(context: Context, question: str) -> Draft:
    """找完整的医案（患者、见证、处方、结果）。question 里写医家、病症、方名或案情，如“叶天士 胃痛”。"""
    from ...answers.case_records import lay_out_cases
    from ...knowledge.case_records import find_cases
    from ...knowledge.stretches import Wanted
    from ...lexicon.physicians import physicians_in

    intent, snapshot = _intent_of(question, context), context.snapshot
    doctors = physicians_in(question)
    topics = [topic for topic in intent.topics if topic.kind != "doctrine"][:2]
    names = [name for doctor in doctors for name in doctor.names]
    words = own_words(intent, topics, [*names, *_NAMES_FOR_A_CASE])
    is_told = len("".join(words)) >= _A_STORY
    wanted = Wanted([*words, *(phrase for phrase in intent.phrases if is_told)], snapshot)
    # A physician's cases are also told in other men's books.
    books = context.books if doctors and "《" not in question else intent.books
    cases = find_cases(topics, wanted, snapshot, intent.books, doctors[0].name if doctors else "")
    if doctors and not any(case.on_topic for case in cases):
        cases = find_cases(topics, wanted, snapshot, books, doctors[0].name) or cases
    if not topics and not is_told:
        cases = [case for case in cases if all(word in key(case.part((0, 9999))) for word in wanted.words)]
    return lay_out_cases(cases, "、".join(topic.said or topic.name for topic in topics), is_told)
