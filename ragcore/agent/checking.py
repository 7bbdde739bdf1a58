"""Taking a draft through gate 3: the checks in code, one repair, and the policy's own judgement."""

from collections.abc import Generator, Mapping

from msgspec.structs import replace

from ..answers.draft import Claim, Draft, Quote
from ..answers.screening import may_offer
from ..llm.faults import ModelError
from .context import Context
from .events import Event, Progress
from .gates import support
from .policy import Policy

# By a claim's place in the draft.
Faults = dict[int, list[str]]
_BEFORE_ALL = -1
_UNFIT = "解说或引文里有毒药、有害做法或不适合这位提问者的药；请只讲道理或证候，改引不含它的句子"


def checked(context: Context, policy: Policy, draft: Draft) -> Generator[Event, None, tuple[Draft, support.Support]]:
    """The draft with only what has passed, in the books' own characters."""
    claims = dict(enumerate(draft.claims))
    if faults := _faults(context, draft, claims):
        yield Progress("改写未通过核对的内容")
        claims |= _repaired(context, policy, claims, faults)
        claims = _sound(context, draft, dict(sorted(claims.items())))
    # The judge comes last, so that it reads just what the reader will.
    verdicts = dict(zip(claims, policy.judge(context, list(claims.values())), strict=True))
    if any(verdict.faults for verdict in verdicts.values()):
        left = {place: verdict.mended if verdict.faults else claims[place] for place, verdict in verdicts.items()}
        claims = _sound(context, draft, {place: claim for place, claim in left.items() if claim})
    is_refuted = any(draft.claims[at].is_summary and support.CONTRADICTED in v.faults for at, v in verdicts.items())
    kept = tuple(map(_as_written, claims.values()))
    passed = replace(draft, claims=kept, choice=None if is_refuted else draft.choice)
    if _has_body(draft) and not _has_body(passed):
        return Draft(), "none"
    dropped = [claim for place, claim in enumerate(draft.claims) if place not in claims]
    if by_model := sum(claim.by_model for claim in dropped):
        passed = replace(passed, notes=(support.dropped_note(by_model, context.intent.question), *passed.notes))
    # General knowledge was never supported, so its loss changes neither verdict.
    lost = [claim for claim in dropped if not claim.is_background]
    if passed.fit == "direct" and any(claim.by_model for claim in lost):
        passed = replace(passed, fit="partial")
    return passed, "partial" if lost else "full"


def _has_body(draft: Draft) -> bool:
    return bool(draft.table) or draft.is_final or any(not (c.is_summary or c.is_background) for c in draft.claims)


def _faults(context: Context, draft: Draft, claims: Mapping[int, Claim]) -> Faults:
    evidence, snapshot, intent = context.evidence, context.snapshot, context.intent
    cited = _quotes_shown(draft, claims)
    found = {
        place: support.background_faults(claim, cited, evidence.shown, snapshot, intent)
        if claim.is_background
        else support.faults(claim, evidence.passages.keys(), snapshot, intent)
        for place, claim in claims.items()
    }
    for place, claim in claims.items():
        if claim.by_model and not claim.is_summary and not may_offer(claim, intent, snapshot):
            found[place].append(_UNFIT)
    return {place: faults for place, faults in found.items() if faults}


def _sound(context: Context, draft: Draft, claims: Mapping[int, Claim]) -> dict[int, Claim]:
    """Those that pass the checks in code. A summary rests only on the quotations of the others that do."""
    faults = _faults(context, draft, {place: claim for place, claim in claims.items() if not claim.is_summary})
    sound = {place: claim for place, claim in claims.items() if place not in faults}
    cited = _quotes_shown(draft, sound)
    summaries = {place: replace(claim, quotes=cited) for place, claim in sound.items() if claim.is_summary}
    faults = _faults(context, draft, summaries)
    return {place: claim for place, claim in (sound | summaries).items() if place not in faults}


def _quotes_shown(draft: Draft, claims: Mapping[int, Claim]) -> tuple[Quote, ...]:
    return tuple(replace(draft, claims=tuple(claim for claim in claims.values() if not claim.is_summary)).quotes)


def _repaired(context: Context, policy: Policy, claims: Mapping[int, Claim], faults: Faults) -> dict[int, Claim]:
    try:
        tries = policy.repair(context, [(claims[place], found) for place, found in faults.items()])
    except ModelError:
        # The other claims may still stand.
        if len(faults) == len(claims):
            raise
        return {}
    repaired = {place: claim for place, claim in zip(faults, tries, strict=True) if claim}
    # A summary rests on what the reader is shown, so any passage that its repair cites must be shown too.
    for place, summary in [pair for pair in repaired.items() if pair[1].is_summary]:
        if added := tuple(quote for quote in summary.quotes if quote not in claims[place].quotes):
            repaired[_BEFORE_ALL] = Claim(added, by_model=True)
    return repaired


def _as_written(claim: Claim) -> Claim:
    return replace(claim, quotes=tuple(map(support.as_written, claim.quotes)))
