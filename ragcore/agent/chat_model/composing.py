"""A model's words and the facts that it chose, as one draft: before the support gate, and after it."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...answers.draft import Claim, Draft
from ...answers.merging import merged
from ...answers.screening import SOME_LEFT_OUT, may_offer
from ...answers.summaries import sources
from ...notes import Note
from ...question.intent import Intent, Scope
from ...regex import regex
from ...safety.wordlists import is_english
from ...store import Snapshot
from ..gates.need import in_place_of_an_answer
from ..registry import findings
from .drafts import Written
from .weaving import set_apart, woven

BACKGROUND = "补充（模型的一般知识，未经原文核实，可能有误）"
BACKGROUND_IN_ENGLISH = "Background (the model's general knowledge, not verified against the books; it may be wrong)"
LEAD = BACKGROUND.replace("补充", "简答")
LEAD_IN_ENGLISH = BACKGROUND_IN_ENGLISH.replace("Background", "In short")
# The kinds of note that state a finding of a tool's, where the others caution.
_FINDINGS = ("variants", "namesake", "history")
_OF_A_TABLE = ("method", "usage")
BEFORE_THE_OPTIONS = "\n题目："
_CHOSEN = "答案："
_CHOICE_AGAIN = regex(r"^(?:答案[是为為]?|[应應故]?[选選]|(?:The a|A)nswer(?: is)?)[\s：:]*[A-H][。，；：.,:]\s*")
_MODERN = Note("modern", "涉及现代药物、检查或手术的部分，古籍没有谈到，请问医生。")


def composed(written: Written, intent: Intent, snapshot: Snapshot) -> Draft:
    """The model's summary is the first claim and its general knowledge the last, to be checked like the others."""
    bare = [_bare(fact, is_explained=_is_explained(fact, written.claims)) for fact in written.facts]
    facts = merged(bare) if bare else Draft()
    told = (replace(shown, summary=fact.summary) for fact, shown in zip(written.facts, bare, strict=True))
    grounds = "\n".join(dict.fromkeys(line for fact in told for line in findings(fact) if line))
    # The wrong options of an examination have to be named to be ruled out.
    grounds += (BEFORE_THE_OPTIONS + intent.question) * bool(intent.options)
    claims = [*(replace(claim, grounds=grounds) for claim in written.claims), *facts.claims]
    # The layout would take these out, and leave a summary that rests on them. The model's own go to be repaired.
    offered = tuple(claim for claim in claims if claim.by_model or may_offer(claim, intent, snapshot))
    notes = (*facts.notes, *[SOME_LEFT_OUT] * (len(offered) < len(claims)))
    draft = replace(facts, claims=offered, notes=notes, choice=written.choice, fit=written.fit, gaps=())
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
    background = (Claim((), p, by_model=True, is_background=True, leads=p == written.lead) for p in written.background)
    return replace(draft, claims=(*draft.claims, *background))


def _is_explained(fact: Draft, claims: Sequence[Claim]) -> bool:
    """A fact that is nothing but quotations, none of which the model took up, was chosen for those quotations."""
    if fact.table or fact.recipes:
        return bool(claims)
    cited = {quote.passage.row for claim in claims for quote in claim.quotes}
    return any(quote.passage.row in cited for quote in fact.quotes)


def _bare(fact: Draft, *, is_explained: bool) -> Draft:
    """A fact without the tool's own comments, which nothing judges.

    Where the model has chosen and explained its own quotations, only the table and the recipes are added to them.
    """
    if not fact.quotes and not fact.table:
        # A catalog entry, say: its words are all that it has, and the model chose it by them.
        return fact
    recipes = [recipe.quote for recipe in fact.recipes]
    claims = tuple(
        Claim(claim.quotes, heading=claim.heading) if claim.quotes else claim
        for claim in fact.claims
        if not is_explained or any(quote in recipes for quote in claim.quotes)
    )
    table = None if is_explained and fact.table and fact.table.last else fact.table
    needless = _FINDINGS if table else (*_FINDINGS, *_OF_A_TABLE)
    notes = tuple(note for note in fact.notes if note.kind not in needless)
    return replace(fact, claims=claims, table=table, notes=notes, summary="" if is_explained else fact.summary)


def finished(draft: Draft, intent: Intent) -> Draft:
    """Of a draft whose claims have all passed."""
    summary = next((claim for claim in draft.claims if claim.is_summary), None)
    in_english = is_english(intent.question)
    cited = woven([claim for claim in draft.claims if not (claim.is_summary or claim.is_background)])
    lead, label = (LEAD_IN_ENGLISH, BACKGROUND_IN_ENGLISH) if in_english else (LEAD, BACKGROUND)
    general = (replace(c, heading=lead if c.leads else label) for c in draft.claims if c.is_background)
    draft = replace(draft, claims=(*set_apart(cited, "Also" if in_english else "另见"), *general))
    # A match is reported with the model's own quotation of its passage.
    by_row = {quote.passage.row: quote for quote in reversed(draft.quotes)}
    matches = tuple(replace(match, quote=by_row.get(match.quote.passage.row, match.quote)) for match in draft.matches)
    draft = replace(draft, matches=matches)
    if not cited and not draft.table and not draft.is_final:
        return replace(draft, summary=in_place_of_an_answer(intent) or "没有找到能回答这个问题的古籍原文。")
    text = summary.statement if summary and summary.statement else draft.summary
    if not text:
        text = "These passages bear on the question." if in_english else f"下面是{sources(draft.quotes)}的有关记载。"
    if not draft.choice:
        return replace(draft, summary=text)
    text = _CHOICE_AGAIN.sub("", text)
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
