"""Taking out of a draft what must not be offered for someone's own complaint: harmful remedies, and doses."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from ..notes import Note
from ..question.intent import Intent
from ..safety.asker import asks_for_doses
from ..safety.offering import must_not_offer
from ..store import Snapshot
from ..text import key, sentence_spans
from ..text.doses import doses
from ..text.formula_names import formula_spans
from .draft import Claim, Draft, Quote

_NOTHING_SAFE = "古籍中找到的记载含有毒药物、有害做法或不适合这种情况的药，不能照用，这里不列出。请找医生诊治。"
_SOME_SAFE = "以下是古籍中的有关记载，不是诊断。"
SOME_LEFT_OUT = Note("withheld", "另有含毒药、有害做法或不适合这种情况的记载，没有列出。")
_NO_DOSES = Note("doses_left_out", "引文中的用量已略去；用量须由医师决定。")
_GAP = "……"
# Brackets that have lost their dose, and gaps with nothing between them.
_EMPTIED = rf"\s*[（(][各\s，,。]*{_GAP}[\s，,。]*[）)]\s*"
_GAPS = rf"各?{_GAP}(?:[\s，、,]*{_GAP})*[\s，、,]*"


def withheld(reason: str) -> Draft:
    return Draft(summary=reason, is_final=True)


def may_offer(claim: Claim, intent: Intent, snapshot: Snapshot) -> bool:
    # A model's general knowledge may name a poison to warn of it, and the support gate has seen that it does.
    if claim.is_background:
        return True
    said = f"{claim.heading}。{claim.statement}"
    return all(_is_safe(q, intent, snapshot) for q in claim.quotes) and not must_not_offer(said, intent, snapshot)


def _is_safe(quote: Quote | None, intent: Intent, snapshot: Snapshot) -> bool:
    if quote is None:
        return True
    # An entry's lines of uses do not repeat the name of its drug or formula.
    text = f"{quote.about}。{quote.passage.entry}。{quote.text}"
    return not must_not_offer(text, intent, snapshot, quote.passage.book)


def fit_to_offer(draft: Draft, intent: Intent, snapshot: Snapshot) -> Draft:
    rows = tuple(row for row in draft.table.rows if _is_safe(row.quote, intent, snapshot)) if draft.table else ()
    table = replace(draft.table, rows=rows) if draft.table and rows else None
    safe = replace(draft, claims=tuple(c for c in draft.claims if may_offer(c, intent, snapshot)), table=table)
    if len(safe.quotes) < len(draft.quotes):
        is_harmless = not must_not_offer(draft.summary, intent, snapshot)
        if not safe.quotes and not (draft.is_final and is_harmless):
            return withheld(_NOTHING_SAFE)
        # The summary speaks of what led the answer, unless it is the whole answer.
        stands = is_harmless and (draft.is_final or safe.quotes[0] == draft.quotes[0])
        safe = replace(safe, notes=(*safe.notes, SOME_LEFT_OUT))
        safe = safe if stands else replace(safe, summary=_SOME_SAFE, fit="related")
    if asks_for_doses(intent) or not any(doses(quote.text) for quote in safe.quotes):
        return safe
    return replace(_requoted(safe, _without_doses), recipes=(), notes=(*safe.notes, _NO_DOSES))


def _requoted(draft: Draft, change: Callable[[Quote], Quote]) -> Draft:
    table = draft.table
    if table:
        table = replace(table, rows=tuple(replace(row, quote=row.quote and change(row.quote)) for row in table.rows))
    return replace(
        draft,
        claims=tuple(replace(claim, quotes=tuple(map(change, claim.quotes))) for claim in draft.claims),
        matches=tuple(replace(match, quote=change(match.quote)) for match in draft.matches),
        table=table,
    )


def _without_doses(quote: Quote) -> Quote:
    """Ends before the recipe if the formula has been named by then. Otherwise each dose becomes a gap."""
    text, found = quote.text, doses(quote.text)
    if not found:
        return quote
    recipe_starts = max(start for start, _ in sentence_spans(text) if start <= found[0].start)
    lead = text[:recipe_starts].strip()
    if (names := formula_spans(lead)) and len(key(lead)) > 2 * (names[0][1] - names[0][0]):
        return replace(quote, text=lead)
    for dose in reversed(found):
        text = text[: dose.start] + _GAP + text[dose.end :]
    return replace(quote, text=re.sub(_GAPS, _GAP, re.sub(_EMPTIED, _GAP, text)).removeprefix(_GAP))
