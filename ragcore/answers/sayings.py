"""Where a saying comes from."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from rapidfuzz import fuzz

from ..books import Passage
from ..lexicon.physicians import physicians_in
from ..question.intent import Intent, Topic
from ..regex import regex
from ..search.rank import Hit
from ..text import key, key_offsets
from .draft import Draft
from .excerpts import Page
from .passages import ROOMS, add_best, near_the_best, quote_of

# How alike two wordings of one saying are, in hundredths: one character in six may differ.
_NEARLY_THE_SAME = 83
_NEAR_A_SAYING = 12
_CITES = regex("(?:所谓|[经人贤古语谚][曰云谓]) | 之说")


def saying(intent: Intent, topic: Topic, hits: Sequence[Hit]) -> Draft:
    """Among the passages that hold the very words, only the date counts, and an undated book comes last."""
    exact = [_at_the_words(hit, topic.terms[0]) for hit in hits if topic.terms[0] in hit.passage.key]
    if source := _misquoted_source(topic, exact, hits):
        page = Page()
        for hit in (source, exact[0]):
            page.add("", quote_of(hit, ROOMS[0]))
        summary = f"“{topic.said}”的写法见于{exact[0].passage.address}；更早的{source.passage.address}文字略有不同。"
        return Draft(tuple(page.claims), summary)
    if near := _nearly_word_for_word(topic, exact, hits):
        page = Page()
        for hit in (near, *exact[:1]):
            page.add("", quote_of(hit, ROOMS[0]))
        return Draft(tuple(page.claims), f"“{topic.said}”{_first_in(intent, near.passage)}原文的字句略有不同。")
    if not exact:
        page = Page()
        add_best(page, "", near_the_best(hits), ROOMS[:2])
        summary = f"书中没有与所问一字不差的话，最接近的在{hits[0].passage.address}，请以原文为准。"
        return Draft(tuple(page.claims), summary)
    first = min(
        exact, key=lambda hit: (hit.passage.front_matter, hit.passage.book.sure_year, hit.passage.book.supplementary)
    )
    later = (*first.also_in, *(hit.passage for hit in exact if hit is not first))
    page = Page()
    page.add("", replace(quote_of(first, ROOMS[0]), also_in=later))
    return Draft(tuple(page.claims), f"“{topic.said}”{_first_in(intent, first.passage)}")


def _first_in(intent: Intent, passage: Passage) -> str:
    book = passage.book
    if intent.books or book.doubtful:
        return f"见于{passage.address}。"
    first = f"在书库中最早见于{passage.address}"
    if book.is_canon:
        author = "作者不详" if book.author in ("", "佚名") else f"署名{book.author}"
        return f"{first}，该书{author}。" if "谁" in key(intent.question) else f"{first}。"
    first += f"，该书署名{'·'.join(filter(None, [book.dynasty, book.author]))}" * bool(book.author)
    near = _around_the_saying(intent.topics[0], passage)
    if earlier := [man.name for man in physicians_in(near) if man.year < book.year and man.name not in book.author]:
        return f"{first}；但那里说到{earlier[0]}，可能是转述他的话。"
    return f"{first}。" + (
        "那里像是引用成说，提出者应当更早。" if _CITES.search(near) else "提出者也可能更早，不在书库里。"
    )


def _around_the_saying(topic: Topic, passage: Passage) -> str:
    before, found, after = passage.key.partition(topic.terms[0])
    return f"{before[-_NEAR_A_SAYING:]} {after[:_NEAR_A_SAYING]}" if found else ""


def _nearly_word_for_word(topic: Topic, exact: Sequence[Hit], hits: Sequence[Hit]) -> Hit | None:
    """A saying loses a particle as it is handed down (无痰则不作眩), so its source may be older than its wording."""
    words = re.compile("[则者之而也乃能其即]?".join(map(re.escape, topic.terms[0])))
    year = min((hit.passage.book.sure_year for hit in exact), default=None)
    older = (hit for hit in hits if year is None or hit.passage.book.sure_year < year)
    near = (hit for hit in older if not hit.passage.front_matter and words.search(hit.passage.key))
    return min(near, key=lambda hit: hit.passage.book.sure_year, default=None)


def _at_the_words(hit: Hit, words: str) -> Hit:
    """The sentences that hold them are the answer, whatever the scorer makes of the others."""
    start, offsets = hit.passage.key.index(words), key_offsets(hit.passage.text)
    return replace(hit, span=(offsets[start], offsets[start + len(words) - 1] + 1), sentences=())


def _misquoted_source(topic: Topic, exact: Sequence[Hit], hits: Sequence[Hit]) -> Hit | None:
    """Among hundreds of books, one has misremembered a saying just as the asker has."""
    if not exact or not all(hit.passage.book.supplementary for hit in exact):
        return None
    year = min(hit.passage.book.sure_year for hit in exact)
    earlier = (hit for hit in hits if hit.passage.book.sure_year < year and not hit.passage.book.supplementary)
    near = [hit for hit in earlier if fuzz.partial_ratio(topic.terms[0], hit.passage.key) >= _NEARLY_THE_SAME]
    return min(near, key=lambda hit: hit.passage.book.year, default=None)
