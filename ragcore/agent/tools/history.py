"""The tool that traces a disease, a doctrine, a herb or a formula through the periods."""

import re
from typing import Any

from msgspec.structs import replace

from ...answers.draft import Draft
from ...question.intent import Intent, Kind, Topic
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import own_words, topic_named

_MOST_NAMES, _LONGEST_NAME = 3, 6
_ASKING = ("病名", "病因", "学说", "理论", "认识", "演变", "变化", "发展", "源流", "沿革", "历代", "历史")


def _subject(intent: Intent) -> dict[str, Any] | None:
    if intent.kind != Kind.HISTORY:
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
    subject = next(iter([*named, *(topic.name for topic in topics), *own_words(intent, without=_ASKING)]), "")
    return {"subject": subject} if subject else None


@tool("traceHistory", _subject)
def trace_history(context: Context, subject: str) -> Draft:
    """按年代列出一个病名、学说、药或方的源流：每个时期的原文、有什么变化、各名称的使用频率，并指出缺哪些时期。"""
    from ...answers.history import lay_out_history
    from ...knowledge.formulas.history import formula_stages
    from ...knowledge.herb_history import herb_stages
    from ...knowledge.history import stages_of
    from ...knowledge.periods import usage
    from ...knowledge.stretches import Wanted

    # The books that such a question names are its landmarks (从内经到景岳), not its bounds.
    topic, snapshot, books = topic_named(subject, context), context.snapshot, context.books
    wanted = Wanted(own_words(context.intent, [topic], _ASKING), snapshot)
    stages = []
    if topic.kind == "formula":
        stages = formula_stages(topic.said or topic.name, snapshot, books)
    elif topic.is_remedy:
        stages = herb_stages(topic, wanted, snapshot, books)
    else:
        topic = _under_its_own_name(topic, subject)
    stages = stages or stages_of(topic, wanted, snapshot, books)
    names = [term for term in topic.terms if 1 < len(term) <= _LONGEST_NAME or term == topic.terms[0]]
    # The names that the question or the stages speak of are those whose rise and fall matter.
    spoken = key(context.intent.question + "".join(stage.change for stage in stages))
    names.sort(key=lambda name: (name != key(subject), name not in spoken))
    usages = [usage(name, snapshot, books) for name in names[: 1 if topic.kind == "formula" else _MOST_NAMES]]
    draft = lay_out_history(subject, stages, usages, topic.name * (topic.kind in ("herb", "point")))
    # A search for a remedy's name finds only the recipes that use it.
    return replace(draft, gaps=()) if topic.is_remedy else draft


def _under_its_own_name(topic: Topic, subject: str) -> Topic:
    """A doctrine's terms are its sayings, and a history needs its name as well."""
    own = () if topic.modern else (key(subject),)
    terms = (*own, *topic.terms) if topic.kind == "doctrine" else (*topic.terms, *own)
    return replace(topic, said=subject, terms=tuple(dict.fromkeys(terms)))
