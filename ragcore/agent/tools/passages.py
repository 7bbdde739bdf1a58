"""The tools that find and weigh passages."""

from collections.abc import Iterable
from dataclasses import replace

from ...errors import UsageError
from ...knowledge.lookup import passages_named
from ...knowledge.show import open_named
from ...limits import QUESTION_CHARS
from ...question.exam import option_evidence
from ...question.intent import Intent, Topic
from ...question.understand import understand
from ...search import rank
from ...search.gaps import ALL_BOOKS, Gap
from ...search.rank import Hit
from ...search.recall import recall
from ...text import key, printable, simplify
from ..context import Context
from ..gaps import find_gaps
from ..gates.relevance import relevant
from ..registry import tool

SHOWN_PASSAGES, SHOWN_CHARS = 6, 90


@tool("rewriteQuery")
def rewrite_query(context: Context, question: str) -> str:
    """把现代说法换成古籍里的名称（失眠→不寐、不得卧），并认出问题的类型和指定的书。
    不知道古人怎么称呼时使用；已经知道古名就直接检索。它不返回原文。"""
    return _understood(context, question).describe()


@tool("searchClassicChunks")
def search_classic_chunks(context: Context, query: str, book: str | None = None) -> str:
    """在古籍中检索段落。query 可以是一句问话，也可以是用空格分开的几个古名、方名、药名。
    book 限定一部书（书名、简称或作者）；不填则沿用问题里指定的书，填“全部”则不限。不要重复同样的检索。"""
    wanted = _within(context, _understood(context, query), book)
    evidence = context.evidence
    named = passages_named(wanted, context.snapshot)
    # A second search is made because the first was too narrow, so it casts wider.
    found = recall(wanted, context.snapshot, breadth=2 if evidence.searches else 1)
    found += option_evidence(wanted, context.snapshot, wanted.books if book else context.books)
    evidence.searches += 1
    evidence.add(named, named=True)
    evidence.add(found)
    _take_up(context, wanted, query)
    rows = {passage.row for passage in (*named, *found)}
    hits = [hit for hit in _scored(context) if hit.passage.row in rows]
    if context.open_ended:
        # A model needs to see what this search found, not the question's best passages again.
        hits = rank.first_pass(wanted, [hit.passage for hit in hits], context.snapshot)
    if not hits:
        return "没有找到段落。可换用古名、更短的词，或去掉 book。"
    return f"找到 {len(hits)} 段，靠前的是：\n" + _listing(context, hits)


@tool("rerank")
def rerank(context: Context) -> str:
    """把已检索到的全部段落逐句对照问题，重新排序，并把后世的重复引用并入最早的出处。在检索之后使用；它不会找到新段落。"""
    if not context.evidence.passages:
        return "还没有段落，请先用 searchClassicChunks 检索。"
    return "排序后靠前的是：\n" + _listing(context, ranked(context))


@tool("judgeNeedMoreEvidence")
def judge_need_more_evidence(context: Context) -> str:
    """判断现有段落够不够回答：比较要两方都有，方剂要药味完整，病症要有几部书的论述。不够时给出下一步检索的建议。"""
    if found := gaps(context):
        return "证据不足。" + "".join(f"缺少{gap.missing}，建议检索“{gap.query}”。" for gap in found)
    hits = relevant(context.intent, ranked(context))
    return (
        f"证据足够：{len({hit.passage.book for hit in hits})} 部书的 {len(hits)} 段切题。"
        if hits
        else "没有切题的段落。"
    )


@tool("lookUp")
def look_up(context: Context, name: str, select: str | None = None) -> str:
    """按名称取原文：条文（伤寒论 96、难经 69）、篇（素问·逆调论）、方剂（含全部药味、用量、煎法）、药、穴或段落 id。
    知道确切名称时用它；按症状或意思找段落不要用它。
    它只给开头几段，问某药的毒性、禁忌时还要检索。名称有歧义时会列出候选，再用 select 填其 id。"""
    opened = open_named(_checked(name), context.snapshot, context.books, select)
    if opened.candidates:
        return "这个名称有几种可能：\n" + "\n".join(f"{choice.id} {choice.label}" for choice in opened.candidates)
    if opened.contents:
        return "篇目：" + simplify("、".join(dict.fromkeys(section.subject for section in opened.contents)))[:600]
    passages = opened.passages[:SHOWN_PASSAGES]
    context.evidence.add(passages, named=True)
    return "\n".join(filter(None, [opened.message, *(context.line(passage, passage.text) for passage in passages)]))


def ranked(context: Context) -> list[Hit]:
    evidence = context.evidence
    if evidence.ranked is None:
        evidence.ranked = rank.rerank(context.intent, _scored(context), context.reranker)
    return evidence.ranked


def _scored(context: Context) -> list[Hit]:
    evidence = context.evidence
    if evidence.scored is None:
        passages = list(evidence.passages.values())
        evidence.scored = rank.first_pass(context.intent, passages, context.snapshot, evidence.named)
    return evidence.scored


def gaps(context: Context) -> list[Gap]:
    return find_gaps(context.intent, relevant(context.intent, ranked(context)), context.snapshot)


def _listing(context: Context, hits: Iterable[Hit]) -> str:
    lines = []
    for hit in list(hits)[:SHOWN_PASSAGES]:
        text = hit.passage.text[hit.span[0] :]
        lines.append(context.line(hit.passage, text[:SHOWN_CHARS] + "…" * (len(text) > SHOWN_CHARS)))
    return "\n".join(lines)


def _understood(context: Context, text: str) -> Intent:
    if text == context.intent.question:
        return context.intent
    return understand(_checked(text), context.snapshot, context.books)


def _checked(text: str) -> str:
    if not key(text) or len(text) > QUESTION_CHARS:
        raise UsageError(f"请给出要查的词句（1 到 {QUESTION_CHARS} 字）。")
    return printable(text)


def _within(context: Context, query: Intent, book: str | None) -> Intent:
    if book == ALL_BOOKS:
        context.intent = replace(context.intent, books=context.books)
        return replace(query, books=context.books)
    return replace(query, books=context.books_named(book) if book or not query.books else query.books)


def _take_up(context: Context, searched: Intent, text: str) -> None:
    """Makes what was searched for count as on topic, though below what the question itself named."""
    if searched.question == context.intent.question or not context.open_ended or context.intent.options:
        return
    known = {term for topic in context.intent.topics for term in topic.terms}
    words = tuple(word for word in map(key, text.split()) if 1 < len(word) < 9 and word not in known)
    topics = [topic for topic in searched.topics if known.isdisjoint(topic.terms)]
    if words:
        topics.append(Topic("term", text, words))
    context.intent = replace(context.intent, topics=(*context.intent.topics, *topics)[:8])
