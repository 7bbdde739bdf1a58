"""The tools that read the entries on herbs and points."""

import re
from typing import Any

from msgspec.structs import replace

from ...answers.draft import Draft
from ...errors import UsageError
from ...lexicon import lexicon
from ...lexicon.everyday import has_any
from ...question.authors import names_a_later_man
from ...question.intent import Intent, Kind
from ...question.own_words import own_words
from ...question.remedies import herbs_in
from ...regex import regex
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import topic_named
from .formulas import asks_of_its_drugs

_MOST_COMPARED = 4
_NEEDLING = "针灸|艾灸|按摩|穴位|[针灸扎按取刺穴]"
_NO_COMPLAINT = rf"^\w{{2,6}}[赋歌]里?|歌赋|古人|{_NEEDLING}|[用治配两个何哪里先后]"
_AT_HOME = "按 揉 好处"
_ONLY_ASKING = "炮制 炮炙 制法 加工 别名 归经"
_OF_ITS_USE = "功 效 作用 治什么 主治 禁忌 孕 毒 区别 不同 为什么"
# A question with more characters than this besides the name may ask something else as well.
_ONE_THING = 10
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


_WAY_IN_BOOKS = {"生": "生用", "熟": "熟用", "焦": "炒黑", "炭": "炒黑", "炙": "炙用", "炒": "炒用"}
_PARTS = frozenset("头身尾梢根节皮肉心叶花子仁核须芦茎枝梗")
_WHY_SO_CALLED = regex("(?:为什么|为何|何以).{0,3}(?:[称誉]为|称作|号称|说是)")
_DRUGS_OF_A_CHANNEL = regex("[入归走].{1,7}的中?药|经的中?药|(?:哪些|什么)中?药.{0,4}[入归走]")


def _one_remedy(intent: Intent) -> dict[str, Any] | None:
    # An entry's opening tells neither who gave a drug its byname nor what a man who is only quoted thinks of it.
    is_of_a_man = intent.kind == Kind.GENERAL and not intent.books and names_a_later_man(key(intent.question))
    if asks_of_its_drugs(intent) or is_of_a_man or _WHY_SO_CALLED.search(key(intent.question)):
        return None
    if intent.kind == Kind.COMPARISON and (ways := ways_with_one_herb(intent)):
        return ways
    topic = intent.topics[0] if intent.topics else None
    # 命门 and 气海 are also ideas.
    is_meant = topic and (topic.kind == "herb" or re.search(_NEEDLING, key(intent.question)))
    if topic and topic.kind in ("herb", "point") and intent.kind in (*_OF_ONE_REMEDY, *(_LOOSELY if is_meant else ())):
        return {"name": topic.said + "穴" * (topic.kind == "point")}
    if topic and topic.kind == "herb" and len(intent.topics) == 1 and not intent.options:
        from ...knowledge.aspects import aspects_asked

        # The classifier has no kind for these.
        return {"name": topic.said} if topic.said and aspects_asked(intent.question) else None
    return None


def ways_with_one_herb(intent: Intent) -> dict[str, Any] | None:
    """生栀子与焦栀子, 蒲黄生用与炒黑, 当归头、身、尾: one entry has both sides."""
    herbs = herbs_in(intent.question) if all(topic.kind == "term" for topic in intent.topics) else []
    names = [term for herb in herbs for term in herb.terms if all(term != topic.terms[0] for topic in intent.topics)]
    name = next((name for name in names if name in key(intent.question)), "")
    if len(herbs) != 1 or not name:
        return None
    rests = [key(topic.said).replace(name, "") for topic in intent.topics]
    ways = [rest if rest in _PARTS else _WAY_IN_BOOKS.get(rest[:1]) for rest in rests]
    return {"name": name, "about": " ".join(filter(None, ways))} if all(ways) else None


@tool("describeRemedy", _one_remedy)
def describe_remedy(context: Context, name: str, about: str = "", book: str | None = None) -> Draft:
    """查一味药或一个穴位在各书中的条目：性味、主治、禁忌，或经脉、定位。穴名后面加“穴”字。
    about 是特别想知道的事，用古籍的说法，如“孕妇”“生用 炙用”。"""
    from ...answers import entries
    from ...answers.aspects import lay_out_aspects, unanswered
    from ...knowledge.aspects import aspect_of, aspects_asked
    from ...knowledge.remedies import accounts, remedy_named
    from ...knowledge.stretches import Wanted

    intent, topic = context.intent, remedy_named(name)
    found = accounts(topic, context.snapshot, context.books_named(book))
    if len(parts := about.split()) > 1 and _PARTS.issuperset(parts):
        from ...answers.herb_parts import lay_out_parts

        return lay_out_parts(topic.name, parts, found)
    is_at_home = topic.kind == "point" and has_any(_AT_HOME, key(intent.question)) and not intent.books
    if is_at_home:
        # Someone who would press a point needs one account of it.
        found = sorted(found, key=lambda account: not account.entry.uses)[:1]
    words = about.split() or own_words(intent, [topic])
    if not about:
        words += [said for asking, said in _SAID_AS.items() if asking in key(intent.question)]
    wanted = Wanted(" ".join(words).split(), context.snapshot)
    draft = entries.describe_remedy(topic, found, intent.asks, wanted, plainly=not (book or intent.books))
    if draft and topic.kind == "point":
        from ...answers.needling import with_needling

        draft = with_needling(draft, topic.name, found, about or intent.question)
    asked = aspects_asked(about or intent.question) if draft and topic.kind == "herb" else []
    if aspects := [aspect_of(aspect, found) for aspect in asked]:
        question = key(about or intent.question)
        # The name of the thing asked is in no sentence that tells it.
        telling = Wanted([word for word in wanted.words if not has_any(_ONLY_ASKING, word)], context.snapshot)
        first = lay_out_aspects(topic.name, aspects, found, telling, with_taste=has_any("性味 气味", question))
        if not first:
            return replace(draft, summary=unanswered(topic.name, aspects) + draft.summary, fit="partial")
        if not has_any(_OF_ITS_USE, question) and len(question) <= len(name) + _ONE_THING:
            return first
        rest = (claim for claim in draft.claims if all(claim.quotes != shown.quotes for shown in first.claims))
        fit = draft.fit if first.fit == "direct" else first.fit
        return replace(draft, claims=(*first.claims, *rest), summary=f"{first.summary}\n{draft.summary}", fit=fit)
    return replace(draft, is_final=True) if draft and is_at_home else draft


def _of_a_channel(intent: Intent) -> dict[str, Any] | None:
    if intent.options or any(topic.kind in ("herb", "formula") for topic in intent.topics):
        return None
    if not _DRUGS_OF_A_CHANNEL.search(question := key(intent.question)) or "引经" in question:
        return None
    from ...lexicon.channels import channel_names

    # An organ alone names its channel only as what a drug enters.
    named = [
        term.meaning
        for term in channel_names(True).find(question)
        if term.end - term.start > 2 or question[term.end - 1] == "经" or question[: term.start].endswith(("入", "归"))
    ]
    return {"channel": named[0].name} if len(named) == 1 else None


@tool("herbsOfChannel", _of_a_channel, alone=True)
def herbs_of_channel(context: Context, channel: str, book: str | None = None) -> Draft:
    """列出本草条目写明入某一经的药。channel 如“肺经”。"""
    from ...answers.aspects import lay_out_herbs_of
    from ...knowledge.aspects import herbs_entering
    from ...lexicon.channels import channel_names

    if not (named := channel_names(True).find(key(channel))):
        raise UsageError("请给出一条经脉的名称，如“肺经”。")
    meant = named[0].meaning
    return lay_out_herbs_of(meant, herbs_entering(meant, context.snapshot, context.books_named(book)))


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
    from ...knowledge.remedies import accounts, naming_two, remedy_named

    if len(names) < 2:
        raise UsageError("请给出二至四个药名或穴名。")
    topics = list(map(remedy_named, names[:_MOST_COMPARED]))
    books = context.books_named(book)
    others = naming_two(topics, context.snapshot if books else context.snapshot.standard, books)
    draft = entries.compare_remedies(topics, [accounts(topic, context.snapshot, books) for topic in topics], others)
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
    from ...knowledge.stretches import Wanted

    topic, intent = topic_named(complaint, context), context.intent
    words = [] if context.open_ended else re.sub(_NO_COMPLAINT, " ", " ".join(intent.classical_phrases)).split()
    wanted = Wanted(words or [complaint], context.snapshot)
    found = advice_for(topic, wanted, context.snapshot, context.books_named(book))
    in_section = [a for a in found if any(a.stretch.passage.row in section.rows for section in intent.sections)]
    draft = lay_out_advice(complaint, in_section or found)
    if draft and intent.sections and not in_section:
        lacking = f"“{intent.sections[0].path[-1]}”中没有找到，以下出自别处。"
        draft = replace(draft, summary=lacking + draft.summary, fit="partial")
    is_at_home = has_any(_AT_HOME, key(context.intent.question)) and not context.intent.books
    return replace(draft, is_final=True) if draft and is_at_home else draft


@tool("channelPoints", lambda intent: {"asked": intent.question} if intent.kind == Kind.CHANNEL_POINTS else None)
def channel_points(context: Context, asked: str, book: str | None = None) -> Draft:
    """查经脉的五输（井荥输经合）、原、络、郄、募、背俞、下合穴，附原文。
    asked 如“肺经 五输”“十二经 原穴”；只写经名则列全经的穴。"""
    from ...answers.points import lay_out_all_points, lay_out_named_points
    from ...knowledge.points import asks_for_all, channels_and_roles, named_points, roll_call

    channels, roles = channels_and_roles(asked)
    books = context.books_named(book)
    is_of_all = asks_for_all(asked)
    if is_of_all and len(channels) == 1 and (roll := roll_call(channels[0], context.snapshot, books)):
        return lay_out_all_points(channels[0], roll)
    found = [point for channel in channels for point in named_points(channel, roles, context.snapshot, books)]
    return lay_out_named_points(found, is_of_all)
