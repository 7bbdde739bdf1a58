"""Taking a draft through gate 3: the checks in code, the policy's own judgement, and one repair."""

from collections.abc import Generator, Mapping

from msgspec.structs import replace

from ..answers.draft import Claim, Draft
from ..llm.faults import ModelError
from .context import Context
from .events import Event, Progress
from .gates import support
from .policy import Policy

# By a claim's place in the draft.
Faults = dict[int, list[str]]


def checked(context: Context, policy: Policy, draft: Draft) -> Generator[Event, None, tuple[Draft, support.Support]]:
    """The draft with only what has passed, in the books' own characters."""
    claims = dict(enumerate(draft.claims))
    faults = _in_code(context, claims)
    # A call is saved by judging only once the faults that code can see have been repaired.
    is_judged = not faults
    faults = faults or _by_policy(context, policy, claims)
    if faults:
        yield Progress("改写未通过核对的内容")
        repaired = _repaired(context, policy, claims, faults)
        claims |= repaired
        faults = {place: found for place, found in faults.items() if place not in repaired}
        faults |= _in_code(context, repaired)
        unjudged = {place: claims[place] for place in (repaired if is_judged else claims) if place not in faults}
        faults |= _by_policy(context, policy, unjudged)
    kept = [_as_written(claim) for place, claim in claims.items() if place not in faults]
    is_refuted = any(claims[place].is_summary and support.CONTRADICTED in found for place, found in faults.items())
    passed = replace(draft, claims=tuple(kept), choice=None if is_refuted else draft.choice)
    if faults:
        passed = _with_summary_upheld(context, passed)
    if dropped := sum(c.by_model for c in claims.values()) - sum(c.by_model for c in passed.claims):
        note = support.dropped_note(dropped, context.intent.question)
        passed = replace(passed, notes=(note, *passed.notes), fit="partial" if passed.fit == "direct" else passed.fit)
    stands = any(not claim.is_summary for claim in passed.claims) or passed.table or passed.is_final
    if not stands:
        return Draft(), "none"
    return passed, "partial" if len(passed.claims) < len(claims) else "full"


def _in_code(context: Context, claims: Mapping[int, Claim]) -> Faults:
    retrieved, snapshot = context.evidence.passages.keys(), context.snapshot
    found = {place: support.faults(claim, retrieved, snapshot, context.intent) for place, claim in claims.items()}
    return {place: faults for place, faults in found.items() if faults}


def _by_policy(context: Context, policy: Policy, claims: Mapping[int, Claim]) -> Faults:
    opinions = policy.judge(context, list(claims.values())) if claims else []
    return {place: faults for place, faults in zip(claims, opinions, strict=True) if faults}


def _repaired(context: Context, policy: Policy, claims: Mapping[int, Claim], faults: Faults) -> dict[int, Claim]:
    try:
        tries = policy.repair(context, [(claims[place], found) for place, found in faults.items()])
    except ModelError:
        # The other claims may still stand.
        if len(faults) == len(claims):
            raise
        return {}
    return {place: claim for place, claim in zip(faults, tries, strict=True) if claim}


def _with_summary_upheld(context: Context, draft: Draft) -> Draft:
    """A summary may have rested on the quotations of a claim that was dropped."""
    if not (draft.claims and draft.claims[0].is_summary):
        return draft
    rest = replace(draft, claims=draft.claims[1:])
    return rest if _in_code(context, {0: replace(draft.claims[0], quotes=tuple(rest.quotes))}) else draft


def _as_written(claim: Claim) -> Claim:
    return replace(claim, quotes=tuple(map(support.as_written, claim.quotes)))
