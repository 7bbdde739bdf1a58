"""The policy that needs no model: it follows the evidence's gaps, and answers in quotations."""

from collections.abc import Iterator, Sequence

from ..answers.draft import Claim, Draft
from ..answers.extractive import compose
from ..question.intent import Kind
from ..search.rank import Hit
from .context import Context
from .gates.relevance import relevant
from .policy import Call, Decision
from .registry import TOOLS
from .tools.passages import gaps


class ExtractivePolicy:
    mode = "extractive"

    def __init__(self) -> None:
        self._plan: Iterator[Decision] | None = None

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        self._plan = self._plan or _plan(context)
        return next(self._plan, Decision("可以作答了"))

    def select(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        return relevant(context.intent, hits)

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        return compose(context.intent, hits, context.snapshot)

    def judge(self, context: Context, claims: Sequence[Claim]) -> list[list[str]]:
        # Its claims are bare quotations, which the gate's own string check settles.
        return [[] for _ in claims]

    def repair(self, context: Context, faulty: Sequence[tuple[Claim, list[str]]]) -> list[Claim | None]:
        return [None for _ in faulty]


def _plan(context: Context) -> Iterator[Decision]:
    question = context.intent.question
    planned = ((name, tool.plan(context.intent)) for name, tool in TOOLS.items() if tool.plan)
    if calls := tuple(Call(name, arguments) for name, arguments in planned if arguments is not None):
        yield Decision("书中读出的事实可以回答这类问题", calls)
        if context.evidence.drafts:
            return
    rerank, judge = Call("rerank", {}), Call("judgeNeedMoreEvidence", {})
    # Searching comes in the first step too, so that even a limit of one step gathers evidence.
    yield Decision(
        "先把问题换成古籍的说法，再检索",
        (Call("rewriteQuery", {"question": question}), Call("searchClassicChunks", {"query": question})),
    )
    intent = context.intent
    if intent.clauses and not intent.sections:
        name = str(intent.clauses[0])
        yield Decision("问的是条文，按编号取原文", (Call("lookUp", {"name": name}),))
    if intent.kind in (Kind.CLAUSE, Kind.CHAPTER):
        return
    tried = set[str]()
    while True:
        yield Decision("逐句对照问题，重新排序", (rerank,))
        yield Decision("看证据够不够", (judge,))
        untried = [gap for gap in gaps(context) if gap.query not in tried and gap.query != question]
        if not untried:
            return
        tried.update(gap.query for gap in untried)
        calls = tuple(Call("searchClassicChunks", {"query": gap.query, "book": gap.book}) for gap in untried)
        yield Decision("；".join(f"缺少{gap.missing}" for gap in untried), tuple(calls))
