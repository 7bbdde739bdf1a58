"""The tool that traces a disease, a doctrine, a herb or a formula through the periods."""

import re
from typing import Any

from msgspec.structs import replace

from ...answers.draft import Draft
from ...question.intent import Intent, Kind, Topic
from ...question.own_words import own_words
from ...regex import regex
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import topic_named

_MOST_NAMES, _LONGEST_NAME, _SURE = 3, 6, 0.5
_ASKING = ("病名", "病因", "学说", "理论", "认识", "演变", "变化", "发展", "源流", "沿革", "历代", "历史")
_OF_ITS_ORIGIN = regex("始于|起源|由来|来历|何时|什么时候|最早|最初|改名|又叫|叫什么|古称|得名|传入|古今|古方|典故")
# 内经里有没有“痰”字; 怔忡之名内经里有吗.
_WORD = r"(\w{1,5}?)(?:这个|一|[二两]|之|的)?(?:病名|名称|说法|[字词名])"
_HAS_THE_WORD = regex(rf"(?:有没有|有无|是否有|出现过){_WORD}吗?$|^{_WORD}在?\w{{2,8}}[里中](?:有吗|有没有)$")


def _subject(intent: Intent) -> dict[str, Any] | None:
    # Books that are left to a history are what it is about (朱丹溪的学术渊源), and are searched.
    if intent.kind != Kind.HISTORY or (intent.books and not intent.topics):
        return None
    from ...lexicon.landmarks import history_names

    asked, topics = key(intent.question), intent.topics
    if topics and topics[0].is_remedy:
        return {"subject": topics[0].said + "穴" * (topics[0].kind == "point")}
    if quoted := [word for word in re.findall(r"[“「](\w+)[”」]", intent.question) if key(word) in history_names()]:
        return {"subject": quoted[0]}
    # The first that the question names, and of 郁 and 郁证, the longer.
    names = [*history_names(), *(key(topic.said) for topic in topics)]
    # 从内经到温病学派 only bounds the time.
    asked = re.sub("从.{2,8}[到至].{2,6}?[对论]", "", asked)
    named = sorted((name for name in names if len(name) > 1 and name in asked), key=lambda n: (asked.index(n), -len(n)))
    # A whole history of what was only guessed at would mislead.
    guessed = (topic.name for topic in topics if topic.odds >= _SURE or topic.kind == "complaint")
    subject = next(iter([*named, *guessed, *own_words(intent, without=_ASKING)]), "")
    return {"subject": subject} if subject else None


def _planned(intent: Intent) -> dict[str, Any] | None:
    if intent.classical and not intent.options and (asked := _HAS_THE_WORD.search(key(intent.question))):
        return {"subject": asked[1] or asked[2], "first_use": True}
    return _subject(intent)


@tool("traceHistory", _planned)
def trace_history(context: Context, subject: str, first_use: bool = False) -> Draft:
    """按年代列出一个病名、学说、药或方的源流：每个时期的原文、有什么变化、各名称的使用频率，并指出缺哪些时期。
    first_use 为真时，只查问题里提到的书有没有这个词，以及它最早见于哪里。"""
    from ...answers.history import lay_out_history
    from ...knowledge.formulas.history import formula_stages
    from ...knowledge.herb_history import herb_stages
    from ...knowledge.history import stages_of, turning_points, with_turning_points
    from ...knowledge.origins import origin_remarks
    from ...knowledge.periods import usage
    from ...knowledge.remedies import all_accounts
    from ...knowledge.stretches import Wanted

    if first_use:
        return _first_use(key(subject), context)
    # The books that such a question names are its landmarks (从内经到景岳), not its bounds.
    topic, snapshot, books = topic_named(subject, context), context.snapshot, context.books
    wanted = Wanted(own_words(context.intent, [topic], _ASKING), snapshot)
    accounts = all_accounts(topic, snapshot, books) if topic.kind in ("herb", "point") else []
    if topic.is_remedy:
        own = herb_stages(accounts, wanted) if accounts else formula_stages(topic.said or topic.name, snapshot, books)
        stages = with_turning_points(own, turning_points(topic, snapshot, books))
    else:
        topic, stages = _under_its_own_name(topic, subject), []
    stages = stages or stages_of(topic, wanted, snapshot, books)
    remarks = []
    if _OF_ITS_ORIGIN.search(key(context.intent.question)) and topic.kind != "formula":
        remarks = origin_remarks(topic, wanted, (p for account in accounts for p in account.passages), snapshot, books)
    names = [term for term in topic.terms if 1 < len(term) <= _LONGEST_NAME or term == topic.terms[0]]
    # The names that the question or the stages speak of are those whose rise and fall matter.
    spoken = key(context.intent.question + "".join(stage.change for stage in stages))
    names.sort(key=lambda name: (name != key(subject), name not in spoken))
    usages = [usage(name, snapshot, books) for name in names[: 1 if topic.kind == "formula" else _MOST_NAMES]]
    draft = lay_out_history(subject, stages, usages, topic.name * (topic.kind in ("herb", "point")), remarks)
    # A search for a remedy's name finds only the recipes that use it.
    return replace(draft, gaps=()) if topic.is_remedy else draft


def _first_use(word: str, context: Context) -> Draft:
    from ...answers.history import lay_out_first_use
    from ...knowledge.origins import first_use, origin_remarks
    from ...knowledge.stretches import Wanted
    from ...question.references import find_references

    snapshot = context.snapshot
    named = find_references(context.intent.question, snapshot).books
    if not (earliest := first_use(word, snapshot, context.books)):
        return Draft()
    titles = Wanted(("内经" if book.genre == "theory" and book.is_canon else book.title for book in named), snapshot)
    remarks = origin_remarks(Topic("term", word, (word,)), titles, (), snapshot, context.books)
    uses = {book: first_use(word, snapshot, [book]) for book in named}
    prefaces = (first_use(word, snapshot, [book], of_a_preface=True) for book in named if not uses[book])
    return lay_out_first_use(word, uses, list(filter(None, prefaces)), earliest, remarks)


def _under_its_own_name(topic: Topic, subject: str) -> Topic:
    """A doctrine's terms are its sayings, and a history needs its name as well."""
    own = () if topic.modern else (key(subject),)
    terms = (*own, *topic.terms) if topic.kind == "doctrine" else (*topic.terms, *own)
    return replace(topic, said=subject, terms=tuple(dict.fromkeys(terms)))
