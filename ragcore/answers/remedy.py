"""An answer about a herb or a point: each book's entry, cut down to what was asked."""

import re
from collections.abc import Iterator, Sequence

from ..books import Passage
from ..question.intent import Intent, Kind, Topic
from ..search.similarity import resemblances
from ..text import bigrams, fold, key, sentence_spans
from .draft import Quote
from .excerpts import Page, excerpt, opening_of

# Lore about names, places and preparation, which says nothing of what the drug does.
_LORE = ("【释名】", "【集解】", "【校正】", "【正误】", "【修治】")
_WARNS = re.compile(
    r"[者人证症].{0,3}(?:[忌禁勿慎]|不宜|不可[服用食针灸刺])|[忌禁][用服之针灸刺]|孕|妊娠|堕胎|(?:^|[,。;])[反畏恶忌][^者则]|[大有]毒|不可[灸刺针久多]|久服.{0,4}[伤损杀]"
)
_ASIDE = re.compile(r"\([^()]*\)?")


def write_remedy(intent: Intent, topic: Topic, entries: Sequence[list[Passage]], page: Page, heading: str = "") -> None:
    """`entries` holds each book's passages on it, the oldest book first. With a `heading`, only the gist is given."""
    entries = sorted(entries, key=_digressiveness)[: 1 if heading else 3]
    wanted = "" if heading else _wanted(intent)
    cautious = not heading and (Kind.CAUTION in intent.asks or "pregnant" in intent.who)
    cautions = [quote for passages in entries for quote in _cautions(passages, wanted)[:2]]
    # Asked whether it is safe, the sentence most like the question is apt to be praise of taking it.
    everything = [passage for passages in entries for passage in passages]
    answering = _answering(wanted, everything) if wanted and not cautious else []
    if cautious:
        for quote in sorted(cautions, key=lambda quote: -_shared(wanted, quote))[:2]:
            page.add("禁忌", quote)
    # What was asked in particular is sure of its place.
    reserved = min(sum(len(key(quote.text)) for quote in [*answering, *cautions[: 2 * cautious]]), 160)
    page.room -= reserved
    for number, passages in enumerate(entries):
        left = len(entries) - number
        for quote in _gist(passages, min(page.room, max(page.room * 3 // (2 * left + 1), 120), 330)):
            page.add(heading or ("定位与主治" if topic.kind == "point" else "性味与功用"), quote, always=not number)
    page.room += reserved
    for quote in answering:
        page.add("与所问相关", quote)
    # Where few books have the drug, there is room for the compiler's own discussion of it.
    for passages in entries if page.room > 250 and not heading else ():
        for quote in _from_label(passages, "【发明】", 160):
            page.add("论述", quote)
    for quote in cautions[: 0 if heading else 3 if cautious else 1]:
        page.add("禁忌", quote, always=cautious)


def _digressiveness(passages: list[Passage]) -> int:
    """A materia medica that comes straight to the point is quoted first."""
    first = passages[0]
    return (1 if "【" in first.text else 0) if first.book.genre == "herbal" or first.book.year < 1620 else 2


def _wanted(intent: Intent) -> str:
    """What the question says beyond the remedy's own name."""
    text = " ".join(intent.classical_phrases)
    text = " ".join(
        [text.replace(key(intent.topics[0].said), " "), *(t for o in intent.topics[1:] for t in o.terms[:2])]
    )
    words = text.replace("穴", " ").split()
    words += ["孕妇 妊娠"] * ("pregnant" in intent.who)
    # These are asking words too, so the phrases have lost them.
    words += [word for word in ("反", "毒", "灸", "久") if word in fold(intent.question).replace("长期", "久")]
    return " ".join(words) if len("".join(words)) > 1 or Kind.CAUTION in intent.asks else ""


def _gist(passages: list[Passage], room: int) -> Iterator[Quote]:
    """The entry from its beginning or, where it has labelled parts, its nature and its uses."""
    if room < 40:
        return
    if any("【主治】" in passage.text for passage in passages):
        yield from _from_label(passages, "【气味】", 8)
        yield from _from_label(passages, "【主治】", room - 15)
    else:
        yield from _from_label(passages, "", room)


def _from_label(passages: list[Passage], label: str, room: int) -> Iterator[Quote]:
    first = next((index for index, passage in enumerate(passages) if label in passage.text), len(passages))
    for index, passage in enumerate(passages[first : first + 3]):
        start = 0 if index else passage.text.index(label)
        stop = passage.text.find("【", start + (not index)) if label else -1
        if stop == 0 or (index and (room < 30 or passage.entry)):
            return
        quote = opening_of(passage, min(room * 5 // 4, stop - start if stop > 0 else room * 2), start)
        yield quote
        room -= len(key(quote.text))
        if not passage.text.endswith(quote.text):
            return


def _cautions(passages: list[Passage], wanted: str) -> list[Quote]:
    found = [
        excerpt(passage, (start, end), 0)
        for passage in passages
        if not passage.text.startswith(_LORE) and _WARNS.search(fold(passage.text))
        for start, end in sentence_spans(passage.text)
        if end - start < 90 and _WARNS.search(_ASIDE.sub("", fold(passage.text[start:end])))
    ]
    return sorted(found, key=lambda quote: -_shared(wanted, quote))


def _shared(wanted: str, quote: Quote) -> int:
    return sum(pair in key(quote.text) for word in wanted.split() for pair in bigrams(word) or [word])


def _answering(wanted: str, passages: list[Passage]) -> list[Quote]:
    grams = {gram for word in wanted.split() for gram in (*word, *bigrams(word))}
    scored = []
    for passage, found in zip(passages, resemblances(wanted, passages), strict=True):
        window = key(passage.text[found.span[0] : found.span[1]])
        score = found.meaning + 0.3 * sum(gram in window for gram in grams) / len(grams)
        scored.append((score - 0.1 * passage.text.startswith(_LORE), found.span, passage))
    best = sorted(scored, key=lambda item: -item[0])[:2]
    return [excerpt(passage, span, 70) for score, span, passage in best if score > max(0.3, 0.9 * best[0][0])]
