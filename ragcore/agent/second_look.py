"""A fact tool answers a kind of question. The search then asks whether the books answer this one more nearly."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..answers.draft import Claim, Draft, Quote
from ..answers.excerpts import repeats
from ..answers.passages import may_offer, quote_of
from ..answers.summaries import credit
from ..books.formulas import is_ingredients
from ..knowledge.stretches import Wanted
from ..question.intent import Intent, Kind
from ..search.rank import Hit
from ..store import Snapshot
from ..text import key
from .tools.asked import own_words

_OF_STUDY = (
    *(Kind.RATIONALE, Kind.MODIFICATION, Kind.CAUTION, Kind.CLOSED_SET, Kind.HISTORY, Kind.COMMENTARY, Kind.VERSE),
    *(Kind.CASE_RECORD, Kind.POINTS, Kind.CHANNEL_POINTS, Kind.COMPARISON, Kind.NEXT_STEP, Kind.RELATIVES),
    *(Kind.INDICATION, Kind.VARIANTS, Kind.MEANING),
)
# With odds below these for its kind, a question may have gone to the wrong tool.
_SURE_OF_THE_KIND = 0.7
# In log odds: the least that an added passage must score, how far below the best it may be, and when it leads.
_WORTH_ADDING, _SPREAD, _LEADS = -1.0, 3.0, 2.0
_ROOMS, _FULL, _CLEARLY_MORE = (200, 130, 100), 700, 0.15
_NEAREST, _ALSO = "与所问最相合的原文", "另见"


def is_worth_it(intent: Intent, draft: Draft) -> bool:
    """A question that says no more than its subject and its kind (麻黄汤的方歌) has had its answer."""
    is_of_a_drug = bool(intent.everyday and any(thing.kind == "herb" for _, thing in intent.everyday.things))
    if draft.is_final and draft.fit == "related" and not draft.claims:
        # The library is known to lack what was named.
        return False
    # A warning may stand in any book, and what follows a formula is in one clause.
    if intent.kind == Kind.NEXT_STEP or (intent.kind == Kind.CAUTION and (is_of_a_drug or not intent.everyday)):
        return True
    if draft.matches or (draft.is_final and (intent.everyday or intent.notions or draft.claims)):
        return False
    if intent.kind == Kind.MEANING and draft.is_final and not draft.claims:
        # The word was explained and no book uses it so: a passage would have it only by chance.
        return False
    if intent.sureness < _SURE_OF_THE_KIND:
        return True
    return intent.kind in _OF_STUDY and (draft.fit != "direct" or len(intent.topics) > 1 or bool(_own_words(intent)))


def _own_words(intent: Intent) -> list[str]:
    subject = [topic for topic in intent.topics[:1] if topic.is_remedy or topic.kind == "doctrine"]
    return [word for word in own_words(intent, subject) if len(word) > 1]


def with_best_passages(draft: Draft, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Draft:
    """The best passages that the draft lacks: after it, or before it if the best of all is one of them."""
    added: list[Quote] = []
    leads = False
    for hit in hits[: 2 * len(_ROOMS)]:
        if hit.score < max(_WORTH_ADDING, hits[0].score - _SPREAD) or len(added) == len(_ROOMS):
            break
        quote = quote_of(hit, _ROOMS[len(added)])
        is_shown = any(hit.wording in key(shown.text) for shown in draft.quotes) or repeats(quote, added)
        is_recipe = 2 * sum(len(line) for line in quote.text.split("\n") if is_ingredients(line)) > len(quote.text)
        if not (is_shown or is_recipe or _is_under_another_formula(quote, intent)) and may_offer(
            quote, intent, snapshot
        ):
            added.append(quote)
            leads |= hit is hits[0] and hit.score >= _LEADS and _says_more(quote, draft, intent, snapshot)
    if not added:
        return draft
    first = [Claim((quote,), heading=_NEAREST) for quote in added[:leads]]
    room = _FULL - sum(len(key(quote.text)) for quote in (*draft.quotes, *added[:leads]))
    rest = []
    for quote in added[leads:]:
        if room > 0:
            rest.append(Claim((quote,), heading=_ALSO))
            room -= len(key(quote.text))
    summary = f"与所问最相合的是{credit(added[0].passage.book)}的一段，列在最前。" * leads + draft.summary
    return replace(draft, claims=(*first, *draft.claims, *rest), summary=summary)


def _is_under_another_formula(quote: Quote, intent: Intent) -> bool:
    """Changes under another name are that formula's, or else the heading between the two was lost."""
    names = [term for topic in intent.topics if topic.kind == "formula" for term in topic.terms]
    if intent.kind != Kind.MODIFICATION or not (names and quote.about):
        return False
    return not any(name in key(quote.about + quote.text) for name in names)


def _says_more(quote: Quote, draft: Draft, intent: Intent, snapshot: Snapshot) -> bool:
    if draft.fit == "direct" and (draft.is_final or intent.kind == Kind.CHANNEL_POINTS):
        return False
    wanted = Wanted(_own_words(intent), snapshot)
    shown = max((wanted.share(key(shown.text)) for shown in draft.quotes), default=0)
    return not (draft.choice or intent.everyday) and wanted.share(key(quote.text)) > shown + _CLEARLY_MORE * (
        draft.fit == "direct"
    )
