"""The points that the books use for a complaint."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from msgspec import Struct

from ..books import Book, Passage
from ..extract.entries import Entry
from ..lexicon.channels import point_names
from ..question.intent import Topic
from ..regex import regex
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams, fold, key
from .stretches import Stretch, Wanted, opened, sentences_of, whole

_MOST_READ, _RANKED = 400, 20
# With this share of the question's words a sentence is about the complaint, though it has none of its names.
_DESCRIBES = 0.42
# After these, a point's name is only a place through which a channel or a pain runs: 上结缺盆.
_ON_THE_BODY = regex("[引结入出贯至循挟夹上下于]")
_QUATRAIN = regex(r"([\w□、]{7,9},[\w□、]{7,9},)([\w□、]{7,9},[\w□、]{7,9}\W?)")
_NEEDLING = regex("[针灸刺穴]")


class Advice(Struct, frozen=True):
    """A sentence that gives points for a complaint."""

    stretch: Stretch
    points: tuple[str, ...]
    # Whether it is a point's own list of uses, which does not name the point.
    is_entry: bool = False
    # How much of the question's own words it has.
    share: float = 0.0


def advice_for(topic: Topic, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Advice]:
    """What the books of needling say; where they say nothing, what the others do."""
    manuals = [stored.book for stored in snapshot.books if stored.book.genre == "acupuncture"]
    for where in [books] if books else [manuals, []]:
        found = list(_advice(_wordings(topic), wanted, snapshot, where))
        if len(found) > 2:
            break
    return found


def _wordings(topic: Topic) -> list[str]:
    """Verses shorten a name and turn it about to fit their lines: 闪挫腰痛 becomes 挫闪."""
    terms = [term for term in (*topic.terms[:8], key(topic.said)) if len(term) > 1]
    terms += [term.replace("尿", "溺") for term in terms]
    return list(dict.fromkeys([*terms, *(term[1::-1] + term[2:3] for term in terms[:1] if len(term) > 3)])) or list(
        topic.terms
    )


def _advice(terms: Sequence[str], wanted: Wanted, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Advice]:
    passages = {p.row: p for term in terms for p in islice(snapshot.containing(term, books), _MOST_READ // 4)}
    # A rhyme bends the complaint's name to its line, and is found by the characters that it keeps.
    grams = {(TEXT, gram): 1.0 for word in wanted.words for gram in (*word, *bigrams(word))}
    passages |= {p.row: p for p in snapshot.passages(snapshot.words.ranked(grams, snapshot.numbers(books), _RANKED))}
    uses = [
        (entry.name, opened(entry.uses, snapshot))
        for entry in snapshot.facts_in(Entry, passages)
        if entry.kind == "point"
    ]
    for passage in passages.values():
        for item in _items(passage):
            text = fold(item.text)
            share = wanted.share(text)
            if share < _DESCRIBES and not any(term in text for term in terms):
                continue
            sentence = _its_couplet(item, terms)
            text = fold(sentence.text)
            owners = [name for name, stretches in uses if any(map(sentence.overlaps, stretches))]
            # In a rhyme each line may give its own complaint its own point.
            lines = [line for line in text.split(",") if any(term in line for term in terms)] * is_rhyme(passage)
            points = _points_in(",".join(lines)) or _points_in(text)
            if owners:
                yield Advice(sentence, (owners[0],), is_entry=True, share=share)
            elif points and (passage.book.genre == "acupuncture" or _NEEDLING.search(text)):
                yield Advice(sentence, points, share=share)


def is_rhyme(passage: Passage) -> bool:
    return any(title in passage.heading for title in "歌赋")


def _its_couplet(item: Stretch, terms: Sequence[str]) -> Stretch:
    """The two halves of a quatrain are often about two complaints."""
    if not (halves := _QUATRAIN.fullmatch(fold(item.text))):
        return item
    own = [n for n in (1, 2) if any(term in halves[n] for term in terms) and _points_in(halves[n])]
    return Stretch(item.passage, *(item.start + at for at in halves.span(own[0]))) if len(own) == 1 else item


def _points_in(text: str) -> tuple[str, ...]:
    named = (t for t in point_names().find(text) if not _ON_THE_BODY.match(text[max(t.start - 1, 0) : t.start]))
    # 太阳 is far oftener a channel, unless it stands in a list of points.
    return tuple(dict.fromkeys(t.meaning.name for t in named if t.meaning.name != "太阳" or " 太阳" in text))


def _items(passage: Passage) -> Iterator[Stretch]:
    """Its sentences, with the parts of a long one that semicolons divide taken singly."""
    for sentence in sentences_of([whole(passage)]):
        text = fold(sentence.text)
        cuts = [mark.end() for mark in re.finditer(";", text)]
        if text.count(":") > 1:
            # A list that has lost its line breaks: the next complaint begins right after the last point.
            cuts += [
                t.end
                for t in point_names().find(text)
                if text[t.start - 1] in " :" and text[t.end : t.end + 1].isalpha()
            ]
        for start, end in pairwise([0, *sorted(cuts), len(text)]):
            yield Stretch(passage, sentence.start + start, sentence.start + end)


def agreement(found: Sequence[Advice]) -> Counter[str]:
    """How far the books agree on each point. One of a long list counts for less than one that is given alone."""
    votes: Counter[str] = Counter()
    for advice in found:
        votes.update(dict.fromkeys(advice.points, 1 if advice.is_entry or len(advice.points) > 6 else 2))
    return votes
