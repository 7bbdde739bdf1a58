"""The books' account of one complaint, by itself or after its kinds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from ..knowledge.cases.accounts import Statement
from ..question.intent import Topic
from ..regex import regex
from ..search.rank import Hit
from ..text import fold, key
from . import summaries
from .draft import Claim, Draft, Quote
from .excerpts import excerpt, repeats, with_recipe
from .passages import IN_PASSING, quote_of

_QUOTATIONS, _MOST_TRIED = 3, 40
_ROOM, _RECIPE_ROOM, _SHORTEST, _LONGEST = 60, 110, 9, 150
# In log odds: what the best statement needs for a direct answer, and any to be more than a mention, or shown at all.
_ANSWERS, _TO_THE_POINT, _WORTH_SHOWING = 0.7, -0.3, -4.0
# What a statement loses for each quotation already taken from its book, and gains by being of the sort wanted.
_SAME_BOOK, _WANTED = 0.6, 1.3
# A complaint's later names are looser, and a section on it explains more than a herbal's one line.
_NAMING = 2.5
# A home remedy is quoted only after every other statement of this worth.
_BETTER_THAN_FOLK = -2.0
_SAYS, _MENTION, _FOLK = "古书的说法", "古书还提到", "古书里的单方（未经验证，不要照用）"
# The books of emergency recipes give theirs as 治…方, and then the drug.
_FOLK_RECIPE = regex(r"^(?:又方|[治疗][^。:]{2,16}方[,。:])")
_HOME_MADE = regex("为末|[调捣研][涂敷傅搽]|[涂敷傅搽]之")
_APPLIED = regex("[服敷傅涂搽洗擦含漱贴吹塞熨捣]")
Screen = Callable[[Quote], bool]


class _Chosen(NamedTuple):
    quote: Quote
    worth: float
    heading: str


def with_account(
    draft: Draft, topic: Topic, statements: Iterable[Statement], may_offer: Screen, *, asks_why: bool
) -> Draft:
    """Fills a draft up to three quotations: first what the complaint is, then what was asked of it."""
    if len(draft.quotes) >= _QUOTATIONS:
        return draft
    showable = [statement for statement in statements if statement.worth >= _WORTH_SHOWING]
    best = nlargest(_MOST_TRIED, showable, key=lambda s: (_is_better_than_folk(s), s.worth))
    chosen = list(islice(_chosen(best, draft.quotes, may_offer, asks_why), _QUOTATIONS - len(draft.quotes)))
    claims = [Claim((one.quote,), heading=h) for h in (_SAYS, _MENTION, _FOLK) for one in chosen if one.heading == h]
    if draft.summary or not claims:
        return replace(draft, claims=(*draft.claims, *claims))
    summary = summaries.of_passages([topic], [claim.quotes[0] for claim in claims])
    if max(one.worth for one in chosen) < _ANSWERS:
        return Draft(tuple(claims), summary + IN_PASSING, fit="partial")
    return Draft(tuple(claims), summary)


def _chosen(left: list[Statement], shown: Sequence[Quote], may_offer: Screen, why: bool) -> Iterator[_Chosen]:
    taken, better = list(shown), {id(statement) for statement in left if _is_better_than_folk(statement)}

    def worth(statement: Statement) -> float:
        is_wanted = _explains(statement) if why or len(taken) == len(shown) else _treats(statement)
        same = sum(quote.passage.book == statement.passage.book for quote in taken)
        naming = statement.features.get("names", 0) + statement.features["heading"] / 2
        return statement.worth + _WANTED * is_wanted + _NAMING * naming - _SAME_BOOK * same

    while left:
        left.remove(best := max(left, key=lambda statement: (id(statement) in better, worth(statement))))
        fitting = (q for q in _quotations(best) if _SHORTEST <= len(key(q.text)) <= _LONGEST and not repeats(q, taken))
        if quote := next(filter(may_offer, fitting), None):
            taken.append(quote)
            # Someone's own notes may have no headings, by which to tell what a line is about.
            is_its_own = not best.passage.section or (best.features["own section"] and best.worth >= _TO_THE_POINT)
            odds = max(best.worth, _ANSWERS) if is_its_own else best.worth
            yield _Chosen(quote, odds, _FOLK if _is_folk(best) else _SAYS if odds >= _TO_THE_POINT else _MENTION)


def _is_better_than_folk(statement: Statement) -> bool:
    return statement.worth >= _BETTER_THAN_FOLK and not _is_folk(statement)


def _is_folk(statement: Statement) -> bool:
    """One or two things to swallow or put on, with no word of whom they suit: 发落不生：生胡麻油涂之。"""
    text, features = fold(statement.passage.text[slice(*statement.span)]), statement.features
    if features["herbal"]:
        return ":" in text or bool(_APPLIED.search(text))
    is_recipe = features["only announces"] or _FOLK_RECIPE.match(text) or _HOME_MADE.search(text)
    return bool(statement.passage.section and is_recipe)


def _explains(statement: Statement) -> bool:
    features = statement.features
    is_on_it = features["heading"] or features.get("name is its subject")
    return bool(features["explains"] and is_on_it and not (features["herbal"] or features["gives a use"]))


def _treats(statement: Statement) -> bool:
    return bool(statement.features["treats"] or statement.features["gives a use"] or statement.features["herbal"])


def _quotations(statement: Statement) -> Iterator[Quote]:
    """With what follows it; or, where that may not be offered, by itself. What precedes it is often another illness."""
    passage = statement.passage
    bare = quote_of(Hit(passage, span=statement.span), 0)
    if statement.features["only announces"]:
        yield from filter(None, [with_recipe(bare)])
        return
    # 口臭：用甜瓜子杵末。 goes on to say how it is used, and is nothing without that.
    is_recipe = statement.features["herbal"] and "：" in bare.text
    if is_recipe or statement.features["own section"]:
        room = _RECIPE_ROOM if is_recipe else _ROOM
        yield replace(bare, text=excerpt(passage, statement.span, room, forward_only=True).text)
    if not is_recipe:
        yield bare
