"""The policy that needs no model. It asks the facts first, searches for what they lack, and answers in quotations."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ..answers import passages, texts
from ..answers.broken_lines import with_sentences_finished
from ..answers.draft import Claim, Draft
from ..answers.excerpts import repeats
from ..answers.merging import merged
from ..knowledge.lookup import no_such_clause
from ..question.intent import Intent, Kind
from ..safety.asker import is_of_a_habit
from ..safety.proportion import is_too_grave
from ..search.gaps import Gap
from ..search.rank import Hit
from ..store import Snapshot
from . import second_look
from .context import Context
from .gates import usefulness
from .gates.relevance import has_the_saying, relevant
from .policy import Call, Decision, Verdict
from .registry import planned_calls

_WEIGH = (Call("rerank", {}), Call("judgeNeedMoreEvidence", {}))
_MOST_SEARCHES, _GAP_ROOM = 4, 110
# In log odds. A passage that only might fill a gap is worse than saying that there is one.
_FILLS_A_GAP = 3.0


class ExtractivePolicy:
    mode = "extractive"

    def __init__(self) -> None:
        # Each part of a compound question has a context, and a plan, of its own.
        self._plans: dict[int, Iterator[Decision]] = {}

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        return next(self._plans.setdefault(id(context), _plan(context)), Decision("可以作答了"))

    def select(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        return relevant(context.intent, hits)

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        draft = with_sentences_finished(self._draft(context, hits), context.snapshot)
        if not context.intent.notions:
            return draft
        from ..answers.notions import led_by_notes

        return led_by_notes(draft, context.intent, context.snapshot, of_facts=bool(context.evidence.drafts))

    def _draft(self, context: Context, hits: Sequence[Hit]) -> Draft:
        intent, evidence, snapshot = context.intent, context.evidence, context.snapshot
        if evidence.drafts:
            facts, hits = _with_gaps_filled(merged(evidence.drafts), context), _found_again(context)
            if not second_look.is_beside_the_point(facts, intent, hits):
                draft = second_look.with_best_passages(facts, intent, hits, snapshot)
                return usefulness.with_fit(draft, intent, hits, snapshot, of_facts=True)
            return _of_passages(intent, hits, snapshot)
        if intent.options:
            from ..answers.choice import compose_choice
            from ..knowledge.choice.deciding import decide

            return compose_choice(decide(intent, (hit.passage for hit in hits), context.snapshot))
        if intent.kind in (Kind.CLAUSE, Kind.CHAPTER):
            return texts.named_text(intent, [hit.passage for hit in hits], no_such_clause(intent, context.snapshot))
        if intent.kind == Kind.SOURCE and intent.topics and intent.topics[0].kind == "saying":
            from ..answers.sayings import saying

            draft = saying(intent, intent.topics[0], hits)
            # A few words of a longer question may only have been taken for a saying.
            is_most_of_it = 2 * len(intent.topics[0].terms[0]) > len("".join(intent.phrases))
            if not is_most_of_it and second_look.is_beside_the_point(draft, intent, hits):
                return _of_passages(intent, hits, snapshot)
            is_found = hits[0].feature("term") > 0.6 or any(has_the_saying(intent, hit) for hit in hits)
            return replace(draft, fit="direct" if is_found else "related")
        if intent.kind == Kind.COMPARISON:
            own = {gap.missing: _found_for(gap, context) for gap in evidence.gaps}
            draft = passages.sides(intent, hits, {side: found for side, found in own.items() if found})
            draft = replace(draft, gaps=tuple(gap for gap in evidence.gaps if not own[gap.missing]))
            return usefulness.with_fit(draft, intent, hits, snapshot, of_facts=False)
        return _of_passages(intent, hits, snapshot)

    def judge(self, context: Context, claims: Sequence[Claim]) -> list[Verdict]:
        # Its claims are bare quotations, which the gate's own string check settles.
        return [Verdict() for _ in claims]

    def repair(self, context: Context, faulty: Sequence[tuple[Claim, list[str]]]) -> list[Claim | None]:
        return [None for _ in faulty]


def _plan(context: Context) -> Iterator[Decision]:
    """Each step is chosen after the tools of the one before have written their results into the evidence."""
    intent, evidence = context.intent, context.evidence
    if intent.respelled.is_english:
        # The tools read only Chinese.
        intent = replace(intent, question=intent.respelled.text)
    rewrite = Call("rewriteQuery", {"question": intent.question})
    if intent.parts:
        yield Decision("一次问了几件事，先拆开", (rewrite,))
        if evidence.parts:
            return
    if calls := tuple(Call(name, arguments) for name, arguments in planned_calls(intent)):
        yield Decision("先查书中读出的事实，再看够不够回答", (*calls, _WEIGH[1]))
    if not evidence.drafts:
        search = Call("searchClassicChunks", {"query": intent.question})
        if intent.kind in (Kind.CLAUSE, Kind.CHAPTER, Kind.CHOICE):
            yield Decision("按题中的书、篇、条取原文", (search,))
            return
        yield Decision("检索段落，逐句对照问题，再看证据够不够", (search, *_WEIGH))
    lacking = "、".join(gap.missing for gap in evidence.gaps)
    searches = [{"query": gap.query, "book": gap.book} for gap in evidence.gaps if gap.query]
    if evidence.gaps and not searches:
        yield Decision(f"缺少{lacking}，换个说法", (rewrite,))
        searches = [{"query": wording} for wording in evidence.rewordings]
    if searches:
        calls = tuple(Call("searchClassicChunks", arguments) for arguments in searches[:_MOST_SEARCHES])
        yield Decision(f"再检索{lacking}", (*calls, _WEIGH[0]))


def _of_passages(intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Draft:
    draft = usefulness.with_fit(passages.best_passages(intent, hits, snapshot), intent, hits, snapshot, of_facts=False)
    # Passages that only share a word with a habit or a folk saying are worse than none.
    return Draft() if draft.fit != "direct" and is_of_a_habit(intent) else draft


def _found_again(context: Context) -> list[Hit]:
    return _found_for(Gap("", context.intent.question), context)


def _found_for(gap: Gap, context: Context) -> list[Hit]:
    search = context.evidence.searches.get((gap.query, gap.book))
    return relevant(search.intent, search.hits or ()) if search else []


def _with_gaps_filled(draft: Draft, context: Context) -> Draft:
    claims, gaps = list(draft.claims), []
    for gap in draft.gaps:
        quotes = (passages.quote_of(hit, _GAP_ROOM) for hit in _found_for(gap, context) if hit.score >= _FILLS_A_GAP)
        new = (quote for quote in quotes if not repeats(quote, draft.quotes))
        if found := next((quote for quote in new if not is_too_grave(quote.text, context.intent)), None):
            claims.append(Claim((found,), heading=gap.missing))
        else:
            gaps.append(gap)
    return replace(draft, claims=tuple(claims), gaps=tuple(gaps))
