"""The tools for questions of everyday living."""

from typing import Any

from ...answers.draft import Draft
from ...errors import UsageError
from ...lexicon.everyday import has_any, season_named, wording
from ...question.intent import Intent, Kind
from ...regex import regex
from ...text import key
from ..context import Context
from ..registry import tool

_PAIR = regex(
    r"(?:请问|[吃喝][了完]?)?(\w{1,5}?)(?:能不能|可不可以|能|可以)?[和与跟同](\w{1,5}?)(?:能|可|一起|一块|同|相|搭配|是不是)"
)

# A complaint that is only described may be a guess from the season's name.
_LIKELY = 0.9


def _two_things(intent: Intent) -> dict[str, Any] | None:
    if Kind.TOGETHER not in intent.asks or any(topic.kind == "formula" for topic in intent.topics):
        return None
    names = [topic.said or topic.name for topic in intent.topics if topic.kind == "herb"]
    if len(names) < 2 and (pair := _PAIR.match(key(intent.question))):
        names = list(pair.groups())
    is_open = any(has_any("哪 什么 啥", name) for name in names)
    return {"one": names[0], "other": names[1]} if len(names) == 2 and not is_open else None


@tool("checkTogether", plan=_two_things)
def check_together(context: Context, one: str, other: str) -> Draft:
    """两种食物或两味药能否同用：给出古籍中相忌、相反的记载，或同用两者的方剂，或说明书中没有记载。不适用于西药。"""
    from ...answers.daily_life import together_draft
    from ...knowledge.together import together

    if not key(one) or not key(other):
        raise UsageError("请给出两种食物或药物的名称。")
    found = together(one, other, context.snapshot, context.books_named(None))
    return together_draft(one, other, found, context.snapshot)


def _of_a_season(intent: Intent) -> dict[str, Any] | None:
    is_general = all(
        topic.kind in ("doctrine", "term", "saying")
        or (topic.said in wording()["of_living"] if topic.said else topic.odds < _LIKELY)
        for topic in intent.topics
    )
    if (
        not is_general
        or (intent.everyday and intent.everyday.want != "to_eat")
        or intent.kind in (Kind.SOURCE, Kind.MEANING)
        or not has_any(wording()["of_living"], key(intent.question))
    ):
        return None
    return {"season": named[1]} if (named := season_named(intent.question)) else None


@tool("seasonAdvice", plan=_of_a_season, alone=True)
def season_advice(context: Context, season: str) -> Draft:
    """古籍对一个季节的起居、饮食建议。season 可以是春、夏、秋、冬，也可以是节气或“三伏”。"""
    from ...answers.daily_life import season_draft
    from ...knowledge.seasons import advice_for

    if not (named := season_named(season)):
        raise UsageError("season 应是春、夏、秋、冬或一个节气。")
    return season_draft(*named, advice_for(named[0], context.snapshot, context.books_named(None)))
