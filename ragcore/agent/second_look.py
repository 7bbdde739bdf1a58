"""A fact tool answers a kind of question. The search then shows whether the books answer this one more nearly."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ..answers.draft import Claim, Draft, Quote
from ..answers.everyday import BY_MODEL, NOT_IN_THE_BOOKS
from ..answers.excerpts import repeats
from ..answers.passages import may_offer, quote_of
from ..answers.summaries import credit
from ..question.authors import names_a_later_man
from ..question.intent import Intent, Kind
from ..safety.asker import is_own_complaint
from ..search.rank import Hit, shares
from ..store import Snapshot
from ..text import key
from .belief import belief_in, part_shown

# Shares of the scorer's belief: the least for a passage to be added, and to be shown before the facts.
_WORTH_ADDING, _LEADS = 0.025, 0.2
# With less than this, and a passage that leads, the facts are the answer to some other question.
_BESIDE_THE_POINT = 0.06
_CLEAR, _WORTH_KEEPING = 0.6, 0.005
_OPEN_LISTS = (Kind.RATIONALE, Kind.MODIFICATION, Kind.INDICATION)
_ROOMS, _FULL = (180, 110, 90, 80), 800
# The search only guesses that a passage answers, so the heading says how it was found and no more.
_SEARCHED, _ALSO = "按问句检索到的原文", "另见"


def is_beside_the_point(draft: Draft, intent: Intent, hits: Sequence[Hit]) -> bool:
    """A warning, a table, the catalog or a matched formula says more than its quotations do, so those always stay."""
    if intent.kind in (Kind.CAUTION, Kind.TOGETHER, Kind.BOOK) or (
        draft.fit == "direct" and (draft.matches or draft.table)
    ):
        return False
    if intent.kind == Kind.COMMENTARY and draft.is_final:
        return False
    # A man who is only quoted has no book to search, so the passages found are mostly other men's words.
    if not intent.books and any(quote.speaker for quote in draft.quotes) and names_a_later_man(key(intent.question)):
        return False
    least = _CLEAR if is_own_complaint(intent) else _LEADS
    return max(shares(hits), default=0) >= least and belief_in(draft.quotes, hits) < _BESIDE_THE_POINT


def with_best_passages(draft: Draft, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Draft:
    """The best passages that the draft lacks: after it, or before it if they are likelier than all of it."""
    added = list(_lacking(draft, intent, hits, snapshot))
    belief = belief_in(draft.quotes, hits)
    # A whole set, a source, or a complaint's kinds, is more than any one passage.
    is_whole = is_own_complaint(intent) or (intent.kind in (Kind.CLOSED_SET, Kind.SOURCE) and draft.fit == "direct")
    leading = [quote for share, quote in added if share >= max(_CLEAR if is_whole else _LEADS, belief)]
    room, rest = _FULL - sum(len(key(quote.text)) for quote in (*draft.quotes, *leading)), []
    for share, quote in added:
        if quote not in leading and (room > 0 or share >= _LEADS):
            rest.append(Claim((quote,), heading=_ALSO))
            room -= len(key(quote.text))
    first = (Claim((quote,), heading=_SEARCHED) for quote in leading)
    lead = "".join(f"最前一段是按问句另行检索到的，出自{credit(quote.passage.book)}。" for quote in leading[:1])
    summary = draft.summary.replace(NOT_IN_THE_BOOKS, BY_MODEL) if leading or rest else draft.summary
    return replace(draft, claims=(*first, *_worth_keeping(draft, intent, hits), *rest), summary=summary + lead)


def _worth_keeping(draft: Draft, intent: Intent, hits: Sequence[Hit]) -> Sequence[Claim]:
    """Where one passage clearly answers, a tool's long list of others only hides it. The summary names the books."""
    if intent.kind not in _OPEN_LISTS or draft.recipes or max(shares(hits), default=0) < _CLEAR:
        return draft.claims
    books = [claim.quotes and claim.quotes[0].passage.book for claim in draft.claims]
    firsts = {books.index(book) for book in books}
    return [
        claim
        for place, claim in enumerate(draft.claims)
        if place in firsts or not claim.quotes or belief_in(claim.quotes, hits) >= _WORTH_KEEPING
    ]


def _lacking(draft: Draft, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Iterator[tuple[float, Quote]]:
    added: list[Quote] = []
    for share, hit in zip(shares(hits), hits, strict=True):
        if share < _WORTH_ADDING or len(added) == len(_ROOMS):
            return
        unshown = share * (1 - part_shown(hit, (*draft.quotes, *added)))
        is_begun = any(shown.passage.row == hit.passage.row for shown in draft.quotes)
        quote = quote_of(hit, 0 if is_begun else _ROOMS[len(added)])
        is_new = unshown >= (_LEADS if is_begun else _WORTH_ADDING) and not repeats(quote, (*draft.quotes, *added))
        if is_new and not _is_under_another_formula(quote, intent) and may_offer(quote, intent, snapshot):
            added.append(quote)
            yield unshown, quote


def _is_under_another_formula(quote: Quote, intent: Intent) -> bool:
    """Changes under another name are that formula's, or else the heading between the two was lost."""
    names = [term for topic in intent.topics if topic.kind == "formula" for term in topic.terms]
    if intent.kind != Kind.MODIFICATION or not (names and quote.about):
        return False
    return not any(name in key(quote.about + quote.text) for name in names)
