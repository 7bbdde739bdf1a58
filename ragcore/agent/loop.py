"""The one loop: gate 1, the ReAct steps, gate 2, composing, gate 3."""

import time
from collections.abc import Generator, Iterator
from operator import length_hint

from msgspec.structs import replace

from ..answers.answer import Answer, Block
from ..answers.draft import Draft
from ..answers.merging import merged
from ..answers.present import present
from ..answers.refusal import nothing_found
from ..search.gaps import Gap
from ..search.rank import Hit
from .checking import checked
from .context import Context, Evidence
from .events import Event, GateVerdict, Progress, Step
from .gates import usefulness
from .gates.need import refusal
from .policy import CALLS_PER_STEP, Policy
from .registry import call_tool
from .tools.passages import candidates

MAX_STEPS = 8


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.perf_counter()

    def lap(self) -> int:
        """Milliseconds since the previous lap."""
        previous, self._last = self._last, time.perf_counter()
        return round(1000 * (self._last - previous))


def run(context: Context, policy: Policy, max_steps: int = MAX_STEPS) -> Generator[Event, None, Answer]:
    """Answers a question that gate 1 has let through."""
    watch, steps = Stopwatch(), iter(range(1, max_steps + 1))
    yield from _gather(context, policy, steps, watch)
    if context.open_ended:
        draft = yield from _by_model(context, policy, watch)
    elif context.evidence.parts:
        draft = yield from _of_parts(context, policy, steps, watch)
    else:
        draft = yield from _drafted(context, policy, watch)
    if not draft:
        return _declined(context, policy, None)
    yield Progress("核对引文")
    draft, verdict = yield from checked(context, policy, draft)
    yield GateVerdict("support", verdict, watch.lap())
    if not draft:
        return _declined(context, policy, verdict)
    answer = _presented(context, draft)
    return replace(answer, support=verdict if answer.citations else None, mode=policy.mode)


def _gather(context: Context, policy: Policy, steps: Iterator[int], watch: Stopwatch) -> Generator[Event, None, None]:
    observations: list[str] = []
    while length_hint(steps, 1):
        yield Progress("决定下一步")
        decision = policy.decide(context, observations)
        if not decision.calls or not (step := next(steps, 0)):
            return
        observations = context.evidence.observations = []
        for call in decision.calls[:CALLS_PER_STEP]:
            yield Progress(call.tool)
            observations.append(call_tool(context, call.tool, call.arguments))
            thought = decision.thought if len(observations) == 1 else ""
            yield Step(step, thought, call.tool, call.arguments, observations[-1], watch.lap())


def _drafted(context: Context, policy: Policy, watch: Stopwatch) -> Generator[Event, None, Draft]:
    yield Progress("筛选段落")
    hits: list[Hit] = []
    if context.evidence.drafts:
        yield GateVerdict("relevance", f"{len(context.evidence.named)} 段由事实直接选出", watch.lap())
    else:
        found = candidates(context)
        hits = policy.select(context, found) if found else []
        yield GateVerdict("relevance", f"{len(found)} 段中 {len(hits)} 段切题", watch.lap())
        if not hits:
            return Draft()
    yield Progress("组织回答")
    return usefulness.judged(policy.compose(context, hits), context.intent)


def _by_model(context: Context, policy: Policy, watch: Stopwatch) -> Generator[Event, None, Draft]:
    """A model chooses among the passages and the facts alike, and gives the verdict of usefulness itself."""
    yield Progress("组织回答")
    hits = policy.select(context, candidates(context))
    yield GateVerdict("relevance", f"{len(context.evidence.shown)} 段中 {len(hits)} 段切题", watch.lap())
    return policy.compose(context, hits)


def _of_parts(
    context: Context, policy: Policy, steps: Iterator[int], watch: Stopwatch
) -> Generator[Event, None, Draft]:
    """Each part of a compound question is gathered for by itself, within the one limit on steps."""
    drafts, gaps = {}, []
    parts = [replace(context, intent=part, evidence=Evidence()) for part in context.evidence.parts]
    for part in parts:
        draft = Draft()
        if not refusal(part.intent, part.snapshot, by_words=True):
            yield from _gather(part, policy, steps, watch)
            draft = yield from _drafted(part, policy, watch)
        if draft:
            drafts[part.intent.question] = draft
            context.evidence.add(part.evidence.passages.values())
        else:
            gaps.append(Gap(f"“{part.intent.question}”的答案", ""))
    if not drafts:
        return Draft()
    return usefulness.judged(replace(merged(list(drafts.values()), list(drafts)), gaps=tuple(gaps)), context.intent)


def _presented(context: Context, draft: Draft) -> Answer:
    intent = context.intent
    if not context.open_ended:
        return present(draft, intent, context.snapshot)
    from .chat_model.wording import presented

    return presented(draft, intent, context.snapshot)


def _declined(context: Context, policy: Policy, verdict: str | None) -> Answer:
    block = Block("text", nothing_found(context.intent, context.snapshot))
    return Answer(context.intent.question, "abstained", (block,), support=verdict, mode=policy.mode)
