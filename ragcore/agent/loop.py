"""The one loop: gate 1, the ReAct steps, gate 2, composing, gate 3."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import chain, takewhile
from operator import length_hint

from ..answers.answer import Answer, Block
from ..answers.draft import Claim, Draft
from ..answers.merging import merged
from ..answers.present import present
from ..answers.refusal import nothing_found
from ..llm.faults import ModelError
from ..search.gaps import Gap
from ..search.rank import Hit
from .context import Context, Evidence
from .events import Event, GateVerdict, Progress, Step, Text
from .extractive import ExtractivePolicy
from .gates import support, usefulness
from .gates.need import refusal
from .gates.relevance import relevant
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
    if context.evidence.parts and not context.open_ended:
        draft = yield from _of_parts(context, policy, steps, watch)
    else:
        if context.open_ended and _lacks_evidence(context):
            # Answering without a search is no way around the gates.
            yield from _gather(context, ExtractivePolicy(), chain(steps, [max_steps]), watch)
        draft = yield from _drafted(context, policy, watch)
    if not draft:
        return _declined(context, policy, None)
    retrieved = set(context.evidence.passages)
    yield Progress("核对引文")
    faults = _faults(context, policy, draft.claims, retrieved)
    kept = {index: claim for index, claim in enumerate(draft.claims) if not faults[index]}
    shown = 0
    if any(faults):
        # What comes before the first faulty claim need not wait for the repair.
        if ready := dict(takewhile(lambda item: not any(faults[: item[0]]), kept.items())):
            blocks = _presented(context, draft, ready).blocks
            yield from (Text(block, policy.mode) for block in blocks)
            shown = len(blocks)
        yield Progress("改写未通过核对的内容")
        kept |= _repaired(context, policy, draft.claims, faults, retrieved)
    stands = bool(kept or draft.table or draft.is_final)
    verdict = support.verdict(len(kept), len(draft.claims)) if draft.claims or not stands else "full"
    yield GateVerdict("support", verdict, watch.lap())
    if not stands:
        return _declined(context, policy, verdict)

    if dropped := sum(claim.by_model and index not in kept for index, claim in enumerate(draft.claims)):
        draft = replace(draft, notes=(support.dropped_note(dropped, context.intent.question), *draft.notes))
    answer = _presented(context, draft, kept)
    yield from (Text(block, policy.mode) for block in answer.blocks[shown:])
    return replace(answer, support=verdict if answer.citations else None, mode=policy.mode)


def _gather(context: Context, policy: Policy, steps: Iterator[int], watch: Stopwatch) -> Generator[Event, None, None]:
    observations: list[str] = []
    while length_hint(steps, 1):
        yield Progress("决定下一步")
        decision = policy.decide(context, observations)
        if not decision.calls or not (step := next(steps, 0)):
            return
        observations = []
        for call in decision.calls[:CALLS_PER_STEP]:
            yield Progress(call.tool)
            observations.append(call_tool(context, call.tool, call.arguments))
            thought = decision.thought if len(observations) == 1 else ""
            yield Step(step, thought, call.tool, call.arguments, observations[-1], watch.lap())


def _drafted(context: Context, policy: Policy, watch: Stopwatch) -> Generator[Event, None, Draft]:
    yield Progress("筛选段落")
    hits: list[Hit] = []
    if context.evidence.drafts and not context.open_ended:
        yield GateVerdict("relevance", f"{len(context.evidence.named)} 段由事实直接选出", watch.lap())
    else:
        found = candidates(context)
        hits = policy.select(context, found) if found else []
        yield GateVerdict("relevance", f"{len(found)} 段中 {len(hits)} 段切题", watch.lap())
        if not hits:
            return Draft()
    yield Progress("组织回答")
    return usefulness.judged(policy.compose(context, hits), context.intent)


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


def _lacks_evidence(context: Context) -> bool:
    # A look-up gives only an entry's beginning, and only a search for a whole exam question covers every option.
    intent = context.intent
    return bool(intent.options) or not context.evidence.searches or not relevant(intent, candidates(context))


def _faults(context: Context, policy: Policy, claims: Sequence[Claim], retrieved: set[int]) -> list[list[str]]:
    found = [support.faults(claim, retrieved, context.snapshot) for claim in claims]
    passed = [claim for claim, faults in zip(claims, found, strict=True) if not faults]
    opinions = iter(policy.judge(context, passed) if passed else ())
    return [faults or next(opinions) for faults in found]


def _repaired(
    context: Context, policy: Policy, claims: Sequence[Claim], faults: list[list[str]], retrieved: set[int]
) -> dict[int, Claim]:
    """The faulty claims that hold after one repair, by their place in the draft."""
    faulty = [index for index in range(len(claims)) if faults[index]]
    try:
        tries = policy.repair(context, [(claims[index], faults[index]) for index in faulty])
        repaired = {index: claim for index, claim in zip(faulty, tries, strict=True) if claim}
        verdicts = _faults(context, policy, list(repaired.values()), retrieved)
    except ModelError:
        # The claims that have passed still stand.
        if all(faults):
            raise
        return {}
    return {index: repaired[index] for index, found in zip(repaired, verdicts, strict=True) if not found}


def _presented(context: Context, draft: Draft, kept: dict[int, Claim]) -> Answer:
    claims = (replace(claim, quotes=tuple(map(support.as_written, claim.quotes))) for _, claim in sorted(kept.items()))
    # A choice rests on the first claim.
    checked = replace(draft, claims=tuple(claims), choice=draft.choice if 0 in kept else None)
    return present(checked, context.intent, context.snapshot)


def _declined(context: Context, policy: Policy, verdict: str | None) -> Answer:
    block = Block("text", nothing_found(context.intent, context.snapshot))
    return Answer(context.intent.question, "abstained", (block,), support=verdict, mode=policy.mode)
