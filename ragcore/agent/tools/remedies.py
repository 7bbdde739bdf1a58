"""The tools that read the entries on herbs and points."""

import re
from dataclasses import replace
from typing import Any

from ...answers.draft import Draft
from ...errors import UsageError
from ...lexicon import lexicon
from ...lexicon.everyday import has_any
from ...question.intent import Intent, Kind
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import own_words, topic_named

_MOST_COMPARED = 4
_NEEDLING = "针灸|艾灸|按摩|穴位|[针灸扎按取刺穴]"
_AT_HOME = "按 揉 好处"
_OF_ONE_REMEDY = (Kind.INDICATION, Kind.CAUTION, Kind.LOCATION)
# These are answered from an entry only when the question opens with the remedy.
_LOOSELY = (Kind.GENERAL, Kind.CAUSE, Kind.MEANING, Kind.TREATMENT)
# Asking words, which a question's phrases have lost, and what the entries say instead.
_SAID_AS = {
    "反": "反",
    "毒": "毒",
    "灸": "灸",
    "长期": "久服",
    "久": "久服",
    "多吃": "多服",
    "扎": "针 刺",
    "孕": "孕妇 妊娠",
}


def _one_remedy(intent: Intent) -> dict[str, Any] | None:
    topic = intent.topics[0] if intent.topics else None
    # 命门 and 气海 are also ideas.
    is_meant = topic and (topic.kind == "herb" or re.search(_NEEDLING, key(intent.question)))
    if topic and topic.kind in ("herb", "point") and intent.kind in (*_OF_ONE_REMEDY, *(_LOOSELY if is_meant else ())):
        return {"name": topic.said + "穴" * (topic.kind == "point")}
    return None


@tool("describeRemedy", _one_remedy)
def describe_remedy(context: Context, name: str, about: str = "", book: str | None = None) -> Draft:
    """查一味药或一个穴位在各书中的条目：性味、主治、禁忌，或经脉、定位。穴名后面加“穴”字。
    about 是特别想知道的事，用古籍的说法，如“孕妇”“生用 炙用”。"""
    from ...answers import entries
    from ...knowledge.remedies import accounts, remedy_named
    from ...knowledge.stretches import Wanted

    intent, topic = context.intent, remedy_named(name)
    found = accounts(topic, context.snapshot, context.books_named(book))
    is_at_home = topic.kind == "point" and has_any(_AT_HOME, key(intent.question)) and not intent.books
    if is_at_home:
        # Someone who would press a point needs one account of it.
        found = sorted(found, key=lambda account: not account.entry.uses)[:1]
    words = about.split() or own_words(intent, [topic])
    if not about:
        words += [said for asking, said in _SAID_AS.items() if asking in key(intent.question)]
    wanted = Wanted(" ".join(words).split(), context.snapshot)
    draft = entries.describe_remedy(topic, found, intent.asks, wanted, plainly=not (book or intent.books))
    return replace(draft, is_final=True) if draft and is_at_home else draft


def _compared(intent: Intent) -> dict[str, Any] | None:
    if intent.kind != Kind.COMPARISON:
        return None
    kinds = [{c.kind for c in lexicon().remedies_by_name.get(topic.terms[0], ())} for topic in intent.topics]
    shared = set.intersection(*kinds) & {"herb", "point"} if kinds else set()
    suffix = "穴" * ("herb" not in shared)
    return {"names": [topic.said + suffix for topic in intent.topics]} if shared else None


@tool("compareRemedies", _compared)
def compare_remedies(context: Context, names: list[str], book: str | None = None) -> Draft:
    """比较二至四味药，或二至四个穴位：性味或经脉、主治，以及书中并论它们的话。比较方剂不用它。"""
    from ...answers import entries
    from ...knowledge.remedies import accounts, remedy_named

    if len(names) < 2:
        raise UsageError("请给出二至四个药名或穴名。")
    topics = list(map(remedy_named, names[:_MOST_COMPARED]))
    books = context.books_named(book)
    draft = entries.compare_remedies(topics, [accounts(topic, context.snapshot, books) for topic in topics])
    if draft and (left_out := names[_MOST_COMPARED:]):
        return replace(draft, summary=f"{draft.summary}一次最多比较四个，未列入{'、'.join(left_out)}。", fit="partial")
    return draft


def _for_a_complaint(intent: Intent) -> dict[str, Any] | None:
    if intent.kind != Kind.POINTS:
        return None
    # The words about needling mislead a guess at the complaint: 头痛…穴 is not 太阳穴痛.
    named = [topic.said for topic in intent.topics if topic.kind in ("complaint", "term") and topic.said]
    words = [word for phrase in intent.phrases if len(word := re.sub(_NEEDLING, "", phrase)) > 1]
    return {"complaint": [*named, "，".join(words)][0]} if named or words else None


@tool("pointsFor", _for_a_complaint)
def points_for(context: Context, complaint: str, book: str | None = None) -> Draft:
    """查古籍治某种病症用哪些穴位，按记载的多少排列，附原文。"""
    from ...answers.points import lay_out_advice
    from ...knowledge.point_advice import advice_for

    topic = topic_named(complaint, context)
    draft = lay_out_advice(complaint, advice_for(topic, context.snapshot, context.books_named(book)))
    is_at_home = has_any(_AT_HOME, key(context.intent.question)) and not context.intent.books
    return replace(draft, is_final=True) if draft and is_at_home else draft


@tool("channelPoints", lambda intent: {"asked": intent.question} if intent.kind == Kind.CHANNEL_POINTS else None)
def channel_points(context: Context, asked: str, book: str | None = None) -> Draft:
    """查经脉的五输（井荥输经合）、原、络、郄、募、背俞、下合穴，附原文。
    asked 如“肺经 五输”“心包经 络穴”“十二经 原穴”。"""
    from ...answers.points import lay_out_named_points
    from ...knowledge.points import channels_and_roles, named_points

    channels, roles = channels_and_roles(asked)
    books = context.books_named(book)
    return lay_out_named_points(
        [p for channel in channels for p in named_points(channel, roles, context.snapshot, books)]
    )
