"""Answers that are the best passages themselves: a doctrine, a saying, two things compared, a clause."""

import re
from collections.abc import Sequence
from math import inf

from ..question.intent import Intent, Topic
from ..search.rank import Hit, age, closeness, mentions
from ..text import Span, fold, key, key_offsets, sentence_spans
from .draft import Quote
from .excerpts import Page, excerpt, opening_of


def write_best(intent: Intent, hits: Sequence[Hit], page: Page, heading: str = "原文") -> None:
    if not hits:
        return
    # The topic may be a wrong guess, so the passage nearest to the question's own words always gets a place.
    closest = max(hits[:30], key=lambda hit: closeness(hit) + 0.08 * age(hit.passage.book) + hit.parts["source"])
    good = [hit for hit in hits if hit.score > 0.55 * hits[0].score]
    shown = 0
    for hit in [hits[0], closest, *good[1:8]]:
        room = (230, 170, 130)[shown]
        if page.room > 50 and page.add(heading, quote_of(intent, hit, min(room, page.room))):
            shown += 1
        if shown == 3:
            return


def quote_of(intent: Intent, hit: Hit, room: int) -> Quote:
    if len(hit.passage.text) <= room:
        return Quote(hit.passage, hit.passage.text, hit.also_in)
    return excerpt(hit.passage, _core(intent, hit, room), room, hit.also_in)


def write_saying(intent: Intent, hits: Sequence[Hit], page: Page) -> str:
    """Returns the opening line, which names the source."""
    topic = intent.topics[0]

    def merit(hit: Hit) -> tuple[float, bool, int]:
        # Among those that hold the very words, only the date counts, and an undated book comes last.
        fit = inf if topic.terms[0] in hit.passage.key else round(hit.fits[0], 1)
        return fit, not hit.passage.front_matter, -hit.passage.book.year

    best = max(hits, key=merit)
    later = [h.passage for h in hits if h.passage.book != best.passage.book and topic.terms[0] in h.passage.key]
    quote = quote_of(intent, best, 260)
    page.add("原文", Quote(quote.passage, quote.text, tuple(later)))
    if topic.terms[0] in best.passage.key:
        return (
            f"“{topic.said}”在书库中最早见于{best.passage.address}。"
            if not intent.books
            else f"“{topic.said}”见于{best.passage.address}。"
        )
    for hit in hits[:4]:
        if len(page.claims) < 2:
            page.add("原文", quote_of(intent, hit, 150))
    return f"书中没有与所问一字不差的话，最接近的在{best.passage.address}，请以原文为准。"


def write_side(intent: Intent, index: int, hits: Sequence[Hit], page: Page, room: int) -> None:
    """One side of a comparison: the sentences that say what it is."""
    topic = intent.topics[index]
    found = [
        (_definition_score(intent, topic, hit, span), span, hit)
        for hit in [hit for hit in hits if hit.fits[index]][:40]
        for span in sentence_spans(hit.passage.text)
        if any(term in key(hit.passage.text[span[0] : span[1]]) for term in topic.terms)
    ]
    for _, span, hit in sorted(found, key=lambda item: -item[0])[:8]:
        if len(key(hit.passage.text[span[0] : span[1]])) < 9:
            continue
        quote = excerpt(hit.passage, span, min(room, 100), hit.also_in)
        if room > 40 and page.add(topic.said or topic.name, quote, always=len(quote.text) < 60 and room > 200):
            room -= max(len(key(quote.text)), 70)


def write_in_order(hits: Sequence[Hit], page: Page, heading: str = "", most: int = 0) -> bool:
    """A clause or a chapter from its beginning. Returns whether all of it fitted."""
    for hit in sorted(hits, key=lambda hit: (hit.passage.book.year, hit.passage.row)):
        if page.room < 60:
            return False
        page.add(heading, opening_of(hit.passage, most or max(page.room, 300)), always=True)
    return True


def _core(intent: Intent, hit: Hit, room: int) -> Span:
    """The stretch that holds the topic's terms, or else the one most like the question."""
    passage, offsets = hit.passage, key_offsets(hit.passage.text)
    for topic in intent.topics:
        places = [
            (at, at + len(term) - 1) for term in topic.terms if len(term) > 1 and (at := passage.key.find(term)) >= 0
        ]
        spans = [(offsets[start], offsets[end] + 1) for start, end in places]
        if topic.kind != "doctrine" and any(hit.span[0] <= start < hit.span[1] for start, _ in spans):
            return hit.span
        if spans:
            near = [span for span in spans if abs(span[0] - spans[0][0]) < room]
            return min(near)[0], max(end for _, end in near)
    return hit.span


def _definition_score(intent: Intent, topic: Topic, hit: Hit, span: Span) -> float:
    text = fold(hit.passage.text[span[0] : span[1]])
    terms = "|".join(map(re.escape, topic.terms))
    if topic.kind == "doctrine":
        # Its terms, but for the name itself, are phrases of the defining passage.
        defines = max((weight for weight, place in mentions(topic, text.replace(key(topic.said), " "))), default=0)
        defines = max(defines, 0.9 * any(term in key(text) for term in topic.terms if len(term) > len(topic.said)))
    elif re.search(
        rf"(?:名曰|名为|谓之|此为|此名|为|曰)(?:{terms})[,。也;]|(?:{terms})(?:者|之为病|之状|,其)", text[:70]
    ):
        defines = 1.0
    else:
        defines = 0.5 * bool(re.search(rf"(?:^|[:;])(?:{terms})[,:]", text))
    # Telling two things apart goes by their signs, which a clause lists.
    signs = min(text.count(","), 5) / 5
    both = all(mentions(side, text) for side in intent.topics) + 0.5 * all(hit.fits)
    source = 0.45 * age(hit.passage.book) + 0.15 * bool(hit.passage.clause)
    return 0.25 * hit.score + 0.6 * defines + 0.15 * (both + signs) + source - max(len(text) - 60, 0) / 200
