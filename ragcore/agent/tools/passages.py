"""The tools that find and weigh passages."""

from msgspec.structs import replace

from ...answers.merging import merged
from ...errors import UsageError
from ...knowledge.lookup import passages_named
from ...limits import QUESTION_CHARS
from ...question.intent import Intent, Kind
from ...question.rewording import rewordings
from ...question.understand import understand
from ...search.features import Known
from ...search.gaps import ALL_BOOKS, Gap
from ...search.pipeline import gather
from ...search.rank import Hit, rank, unranked
from ...text import key, printable, simplify
from ..context import Context, Search
from ..gaps import find_gaps
from ..gates.relevance import relevant
from ..gates.usefulness import is_settled
from ..listing import listing
from ..registry import tool

SHOWN_PASSAGES, _MOST_WEIGHED = 6, 20


@tool("rewriteQuery")
def rewrite_query(context: Context, question: str) -> str:
    """把现代说法换成古籍里的名称（失眠→不寐、不得卧），把几个问题拆开；检索过后再用，会给出别的说法。
    不知道古人怎么称呼，或检索结果不切题时使用。它不返回原文。"""
    intent, evidence = _understood(context, question), context.evidence
    if intent.parts:
        evidence.parts = [understand(part, context.snapshot, context.books) for part in intent.parts]
        return "\n".join(f"{part.question}：{part.describe()}" for part in evidence.parts)
    if not evidence.searches:
        return intent.describe()
    evidence.rewordings = {" ".join(other.topics[0].terms[:3]): other for other in rewordings(intent)}
    return "可改查：" + "；".join(evidence.rewordings) if evidence.rewordings else "没有别的说法。"


@tool("searchClassicChunks")
def search_classic_chunks(context: Context, query: str, book: str | None = None) -> str:
    """在古籍中检索段落。query 可以是一句问话，也可以是用空格分开的几个古名、方名、药名。
    book 限定一部书（书名、简称或作者）；不填则沿用问题里指定的书，填“全部”则不限。不要重复同样的检索。"""
    intent, evidence = _within(context, _understood(context, query), book), context.evidence
    named = passages_named(intent, context.snapshot)
    found = gather(intent, named, context.snapshot, intent.books if book else context.books)
    # What the fact tools quote is weighed against what the search finds.
    drafts = evidence.drafts if query == context.intent.question else []
    quotes = [quote for draft in drafts for quote in draft.quotes][:_MOST_WEIGHED]
    passages = {passage.row: passage for passage in (*found, *(quote.passage for quote in quotes))}
    quoted = tuple((quote.passage.row, quote.text) for quote in quotes)
    known = Known({passage.row for passage in named}, quoted, any(draft.fit == "direct" for draft in drafts))
    search = Search(intent, list(passages.values()), known)
    evidence.searches[query, book] = search
    evidence.add(named, named=True)
    evidence.add(search.passages)
    if not search.passages:
        return "没有找到段落。可换用古名、更短的词，或去掉 book。"
    if not context.open_ended:
        return f"找到 {len(search.passages)} 段。"
    # A model reads what each search found, so for it they are ranked at once.
    return f"找到 {len(search.passages)} 段，靠前的是：\n" + listing(context, _ranked(context, search))


@tool("rerank")
def rerank(context: Context) -> str:
    """把已检索到的全部段落逐句对照问题，重新排序，并把后世的重复引用并入最早的出处。在检索之后使用；它不会找到新段落。"""
    if not context.evidence.searches:
        return "还没有段落，请先用 searchClassicChunks 检索。"
    for search in context.evidence.searches.values():
        _ranked(context, search)
    return "排序后靠前的是：\n" + listing(context, candidates(context))


@tool("judgeNeedMoreEvidence")
def judge_need_more_evidence(context: Context) -> str:
    """判断现有证据够不够回答：比较的各方、成套条文的各条、沿革的各个时期是否都有，最好的段落是否切题。
    不够时给出下一步的建议。"""
    evidence, hits = context.evidence, relevant(context.intent, candidates(context))
    evidence.gaps = [gap for draft in evidence.drafts for gap in draft.gaps]
    if not evidence.drafts:
        evidence.gaps += find_gaps(context.intent, hits)
    elif not evidence.searches and not is_settled(merged(evidence.drafts), context.intent, context.snapshot):
        evidence.gaps.insert(0, Gap("更切题的段落", context.intent.question))
    if not evidence.gaps:
        return f"证据足够：{len({hit.passage.book for hit in hits})} 部书的 {len(hits)} 段切题。"
    advice = (
        f"缺少{g.missing}，建议{f'检索“{g.query}”' if g.query else '用 rewriteQuery 换个说法'}。" for g in evidence.gaps
    )
    return "证据不足。" + "".join(advice)


@tool("lookUp")
def look_up(context: Context, name: str, select: str | None = None) -> str:
    """按名称取原文：条文（伤寒论 96、难经 69）、篇（素问·逆调论）、方剂（含全部药味、用量、煎法）、药、穴或段落 id。
    知道确切名称时用它；按症状或意思找段落不要用它。
    它只给开头几段，问某药的毒性、禁忌时还要检索。名称有歧义时会列出候选，再用 select 填其 id。"""
    from ...knowledge.show import open_named

    opened = open_named(_checked(name), context.snapshot, context.books, select)
    if opened.candidates:
        return "这个名称有几种可能：\n" + "\n".join(f"{choice.id} {choice.label}" for choice in opened.candidates)
    if opened.contents:
        return "篇目：" + simplify("、".join(dict.fromkeys(section.subject for section in opened.contents)))[:600]
    passages = opened.passages[:SHOWN_PASSAGES]
    context.evidence.add(passages, named=True)
    return "\n".join(filter(None, [opened.message, *(context.line(passage, passage.text) for passage in passages)]))


def candidates(context: Context) -> list[Hit]:
    """What was found for the question itself, best first, then what was named. A model's own searches count too."""
    evidence, best = context.evidence, dict[int, Hit]()
    # An English question is searched for by its Chinese reading.
    wordings = (context.intent.question, context.intent.respelled.text)
    for search in evidence.searches.values():
        if context.open_ended or search.intent.question in wordings:
            for hit in search.hits or unranked(search.passages, evidence.named):
                if hit.passage.row not in best or hit.score > best[hit.passage.row].score:
                    best[hit.passage.row] = hit
    repeats = {passage.row for hit in best.values() for passage in hit.also_in} - evidence.named
    hits = sorted((hit for row, hit in best.items() if row not in repeats), key=lambda hit: -hit.score)
    named = [passage for row, passage in evidence.passages.items() if row in evidence.named and row not in best]
    return hits + unranked(named, evidence.named)


def _ranked(context: Context, search: Search) -> list[Hit]:
    if search.hits is None:
        intent, known = search.intent, search.known
        # A text is read in its own order, and an examination's options are weighed by themselves.
        in_order = intent.kind in (Kind.CLAUSE, Kind.CHAPTER, Kind.CHOICE)
        found = search.passages
        search.hits = (
            unranked(found, known.named) if in_order else rank(intent, found, context.snapshot, known, context.reranker)
        )
    return search.hits


def _understood(context: Context, text: str) -> Intent:
    asked = context.intent
    if text == asked.question:
        return asked
    if text in context.evidence.rewordings:
        return context.evidence.rewordings[text]
    for topic in asked.topics:
        if text == (topic.said or topic.name):
            words = (key(text),)
            return replace(
                asked, question=text, kind=Kind.GENERAL, topics=(topic,), phrases=words, classical_phrases=words
            )
    return understand(_checked(text), context.snapshot, context.books)


def _checked(text: str) -> str:
    if not key(text) or len(text) > QUESTION_CHARS:
        raise UsageError(f"请给出要查的词句（1 到 {QUESTION_CHARS} 字）。")
    return printable(text)


def _within(context: Context, intent: Intent, book: str | None) -> Intent:
    if book == ALL_BOOKS:
        context.intent = replace(context.intent, books=context.books)
        return replace(intent, books=context.books)
    return replace(intent, books=context.books_named(book) if book or not intent.books else intent.books)
