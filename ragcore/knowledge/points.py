"""A channel's named points, and the points that the books use for a complaint."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from ..books import Book, Passage
from ..extract.entries import Entry
from ..lexicon.channels import Channel, channel_names, channels, point_names
from ..question.intent import Topic
from ..store import Snapshot
from ..text import fold, key
from .remedies import accounts, remedy_named
from .stretches import Stretch, joined, opened, sentences_of, whole

FIVE = ("井", "荥", "输", "经", "合")
# How a question asks for each part, and how the books give it.
_ASKED = {
    "下合": "下合", "背俞": "背俞|俞募|募俞", "井": "井", "荥": "[荥荣]",
    "输": "(?<![五背])[输俞腧](?!募)", "原": "原(?!文)",
    "经": "(?<=[、,输俞原的])经(?=[、,合穴])", "合": "(?<!下)合", "络": "(?<![包经])络", "郄": "郄", "募": "募",
}  # fmt: skip
_GIVEN = {
    "井": "井", "荥": "[荥荣]", "输": "[为名][输俞腧]|[输俞腧][土木]", "原": "原",
    "经": "为经|经[金火]", "合": "为合|合[水土]",
    "络": "络|之别", "郄": "郄(?![门])", "募": "募", "背俞": "椎", "下合": "合",
}  # fmt: skip
_MOST_READ = 400
# After these, a point's name is only a place through which a channel or a pain runs: 上结缺盆.
_ON_THE_BODY = re.compile("[引结入出贯至循挟夹上下于]")
_NEEDLING = re.compile("[针灸刺穴泻补]|主之")


@dataclass(frozen=True, slots=True)
class NamedPoint:
    channel: Channel
    role: str
    point: str
    # Where a book gives it that part; None if none does.
    evidence: Stretch | None


@dataclass(frozen=True, slots=True)
class Advice:
    """A sentence that gives points for a complaint."""

    stretch: Stretch
    points: tuple[str, ...]
    # Whether it is a point's own list of uses, which does not name the point.
    is_entry: bool = False


def channels_and_roles(question: str) -> tuple[list[Channel], list[str]]:
    """With no channel named, all of them; with no part named, all of its named points."""
    text = fold(question)
    named = channel_names(True).find(text)
    for term in reversed(named):
        text = text[: term.start] + "的" + text[term.end :]
    roles = [role for role, words in _ASKED.items() if re.search(words, text)]
    if re.search("五[输俞腧]|井.*[荥荣].*合", text):
        roles += FIVE
    order = list(channels()[1].points)
    chosen = list(dict.fromkeys(term.meaning for term in named))
    return chosen or channels() * bool(roles), [role for role in order if role in roles or not roles]


def named_points(channel: Channel, roles: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> list[NamedPoint]:
    wanted = {role: channel.points[role] for role in roles if role in channel.points}
    # The five, and the 原 among them, are given together: one paragraph then stands for all.
    together = {role: point for role, point in wanted.items() if role in (*FIVE, "原")}
    listing = _listing(list(dict.fromkeys(together.values())), snapshot, books) if len(together) > 2 else None
    return [
        NamedPoint(
            channel, role, point, listing if listing and role in together else _evidence(point, role, snapshot, books)
        )
        for role, point in wanted.items()
    ]


def _listing(points: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> Stretch | None:
    """The earliest place that goes through these points in order."""
    names = [remedy_named(point, "point").terms for point in points]
    in_order = re.compile("井.{0,90}?".join(f"(?:{'|'.join(own)}).{{0,50}}?" for own in names[:2]) + "".join(
        f".{{0,60}}?(?:{'|'.join(own)})" for own in names[2:]
    ), re.S)  # fmt: skip
    for passage in islice(snapshot.containing(names[0][0], books), _MOST_READ):
        if found := in_order.search(fold(passage.text)):
            sentences = [s for s in sentences_of([whole(passage)]) if s.start < found.end() and s.end > found.start()]
            return joined(sentences)[0]
    return None


def _evidence(point: str, role: str, snapshot: Snapshot, books: Sequence[Book]) -> Stretch | None:
    """The point's own entry if it gives the part, the earliest first; or else any short sentence that does."""
    topic, given = remedy_named(point, "point"), re.compile(_GIVEN[role])
    for account in accounts(topic, snapshot, books):
        sentences = list(sentences_of(account.part(account.entry.nature)))
        for count, sentence in enumerate(sentences, 1):
            if given.search(fold(sentence.text).replace(account.entry.written, "")):
                return joined(sentences[:count])[0]
    beside = re.compile(
        rf"(?:{given.pattern})[\w,]{{0,5}}{topic.terms[0]}|{topic.terms[0]}[\w,]{{0,5}}(?:{given.pattern})"
    )
    passages = islice(snapshot.containing(topic.terms[0], books), _MOST_READ)
    return next(
        (s for s in sentences_of(map(whole, passages)) if len(s.key) < 80 and beside.search(fold(s.text))), None
    )


def advice_for(topic: Topic, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Advice]:
    """What the books of needling say; where they say nothing, what the others do."""
    manuals = [stored.book for stored in snapshot.books if stored.book.genre == "acupuncture"]
    for where in [books] if books else [manuals, []]:
        found = list(_advice(_wordings(topic), snapshot, where))
        if len(found) > 2:
            break
    return found


def _wordings(topic: Topic) -> list[str]:
    """Verses shorten a name and turn it about to fit their lines: 闪挫腰痛 becomes 挫闪."""
    terms = [term for term in (*topic.terms[:8], key(topic.said)) if len(term) > 1]
    return list(dict.fromkeys([*terms, *(term[1::-1] + term[2:3] for term in terms[:1] if len(term) > 3)])) or list(
        topic.terms
    )


def _advice(terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Advice]:
    passages = {p.row: p for term in terms for p in islice(snapshot.containing(term, books), _MOST_READ // 4)}
    uses = [
        (entry.name, opened(entry.uses, snapshot))
        for entry in snapshot.facts_in(Entry, passages)
        if entry.kind == "point"
    ]
    for passage in passages.values():
        for sentence in _items(passage):
            text = fold(sentence.text)
            if not any(term in text for term in terms):
                continue
            owners = [name for name, stretches in uses if any(map(sentence.overlaps, stretches))]
            named = (
                t for t in point_names().find(text) if not _ON_THE_BODY.search(text[max(t.start - 1, 0) : t.start])
            )
            points = tuple(dict.fromkeys(term.meaning.name for term in named))
            if owners:
                yield Advice(sentence, (owners[0],), is_entry=True)
            elif points and (passage.book.genre == "acupuncture" or _NEEDLING.search(text)):
                yield Advice(sentence, points)


def _items(passage: Passage) -> Iterator[Stretch]:
    """Its sentences, with the parts of a long one that semicolons divide taken singly."""
    for sentence in sentences_of([whole(passage)]):
        text = fold(sentence.text)
        cuts = [mark.end() for mark in re.finditer(";", text)] if len(text) > 30 else []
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
