"""A model's words and the facts that it chose, as one draft: before the support gate, and after it."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...answers.draft import Claim, Draft
from ...answers.merging import merged
from ...answers.summaries import sources
from ...notes import Note
from ...question.intent import Intent, Scope
from ...safety.wordlists import is_english
from ..registry import findings
from .drafts import Written

_CHOSEN = "答案："
_MODERN = Note("modern", "涉及现代药物、检查或手术的部分，古籍没有谈到，请问医生。")


def composed(written: Written, intent: Intent) -> Draft:
    """The model's summary is the first claim, so that it is checked like the others."""
    facts = merged(written.facts) if written.facts else Draft()
    grounds = "\n".join(line for draft in written.facts for line in findings(draft))
    # The wrong options of an examination have to be named to be ruled out.
    grounds += f"\n题目（不是依据）：{intent.question}" * bool(intent.options)
    claims = [replace(claim, grounds=grounds) for claim in written.claims]
    draft = replace(facts, claims=(*claims, *facts.claims), choice=written.choice, fit=written.fit, gaps=())
    if intent.missing_books and not intent.books:
        lacking = Note("missing_book", f"书库里没有《{intent.missing_books[0]}》，引文出自别的书。")
        draft = _short_of_direct(replace(draft, notes=(lacking, *draft.notes)))
    heading = _CHOSEN + written.choice if written.choice and draft.fit == "direct" else ""
    if draft and (written.summary or heading):
        quotes = tuple(quote for quote in draft.quotes if quote.passage.text.count(quote.text) or quote in facts.quotes)
        summary = Claim(quotes, written.summary, heading, by_model=True, grounds=grounds, is_summary=True)
        draft = replace(draft, claims=(summary, *draft.claims))
    # The classifier reads only Chinese.
    seems_modern = intent.is_beyond and intent.beyond == Scope.MODERN and not is_english(intent.question)
    if seems_modern or (intent.modern_words and not intent.classical):
        draft = _short_of_direct(replace(draft, notes=(*draft.notes, _MODERN)))
    return draft


def finished(draft: Draft, intent: Intent) -> Draft:
    """Of a draft whose claims have all passed."""
    summary = next((claim for claim in draft.claims if claim.is_summary), None)
    draft = replace(draft, claims=_woven([claim for claim in draft.claims if not claim.is_summary]))
    in_english = is_english(intent.question)
    text = summary.statement if summary and summary.statement else draft.summary
    if not text:
        text = "These passages bear on the question." if in_english else f"下面是{sources(draft.quotes)}的有关记载。"
    if not draft.choice:
        return replace(draft, summary=text)
    if summary and summary.heading:
        chosen = f"Answer: {draft.choice}. " if in_english else f"选 {draft.choice}。"
        return replace(draft, summary=chosen + text)
    chosen = (
        f"The model chooses {draft.choice}; the passages alone do not prove it. "
        if in_english
        else f"模型选 {draft.choice}，但单凭所引原文不足以证实。"
    )
    return _short_of_direct(replace(draft, summary=chosen + text))


def _short_of_direct(draft: Draft) -> Draft:
    return replace(draft, fit="partial") if draft.fit == "direct" else draft


def _woven(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """What a model says of a fact's quotation goes above that quotation, so that it is not shown twice."""
    facts = [claim for claim in claims if not claim.by_model]
    own: list[Claim] = []
    explained: set[int] = set()
    for claim in _without_repeats([claim for claim in claims if claim.by_model]):
        places = [_place_among(facts, quote.passage.row, quote.text) for quote in claim.quotes]
        if None in places or (first := min(filter(None, places), default=0)) in explained:
            own.append(claim)
            continue
        explained.add(first)
        fact = facts[first - 1]
        facts[first - 1] = replace(fact, statement=claim.statement or fact.statement, by_model=True)
    return (*own, *facts) if not explained else (*facts, *own)


def _without_repeats(claims: Sequence[Claim]) -> list[Claim]:
    """Two statements on the same quotations stand together above them."""
    once: dict[frozenset[tuple[int, str]], Claim] = {}
    for claim in claims:
        quoted = frozenset((quote.passage.row, quote.text) for quote in claim.quotes)
        first = once.setdefault(quoted, claim)
        if first is not claim and claim.statement != first.statement:
            once[quoted] = replace(first, statement=f"{first.statement}\n{claim.statement}".strip())
    return list(once.values())


def _place_among(facts: Sequence[Claim], row: int, words: str) -> int | None:
    """Counted from 1."""
    holding = (
        place
        for place, fact in enumerate(facts, 1)
        if any(quote.passage.row == row and (words in quote.text or quote.text in words) for quote in fact.quotes)
    )
    return next(holding, None)
