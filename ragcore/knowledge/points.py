"""A channel's named points, and where the books give each its part."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from ..books import Book
from ..lexicon.channels import Channel, channel_names, channels, point_names
from ..regex import regex
from ..store import Snapshot
from ..text import fold
from .remedies import accounts, remedy_named
from .stretches import Stretch, joined, sentences_of, whole

FIVE = ("井", "荥", "输", "经", "合")
# How a question asks for each part, and how the books give it.
_ASKED = {
    "下合": "下合", "背俞": "背俞|俞募|募俞", "井": "井", "荥": "[荥荣]",
    "输": "(?<![五背])[输俞腧](?!募)", "原": "原(?!文)",
    "经": "(?<=[、,输俞原的])经(?=[、,合穴])", "合": "(?<!下)合", "络": "(?<![包经])络", "郄": "郄", "募": "募",
}  # fmt: skip
_GIVEN = {
    "井": "井", "荥": "[荥荣]", "输": "[为名][输俞腧]|[输俞腧][土木]", "原": "(?<!会)原",
    "经": "为经|经[金火]", "合": "为合|合[水土]",
    "络": "络|之别", "郄": "郄(?![门])", "募": "募", "背俞": "椎", "下合": "合",
}  # fmt: skip
_MOST_READ = 400
_AS_SOURCE = regex("为[原源]")
# A list of a channel's points has this share of them, and spends no more characters than this on each.
_MOST_OF_THEM, _ROOM_FOR_EACH = 0.7, 12


class NamedPoint(Struct, frozen=True):
    channel: Channel
    role: str
    point: str
    # Where a book gives it that part; None if none does.
    evidence: Stretch | None


def channels_and_roles(question: str) -> tuple[list[Channel], list[str]]:
    """With no channel named, all of them; with no part named, all of its named points."""
    chosen, roles = _asked(question)
    return chosen or channels() * bool(roles), [role for role in channels()[1].points if role in roles or not roles]


def asks_for_all(question: str) -> bool:
    """Whether it asks for a channel's points, and not only for those that play a part."""
    return not (_asked(question)[1] or re.search("特定|要穴", fold(question)))


def _asked(question: str) -> tuple[list[Channel], list[str]]:
    text = fold(question)
    named = channel_names(True).find(text)
    for term in reversed(named):
        text = text[: term.start] + "的" + text[term.end :]
    roles = [role for role, words in _ASKED.items() if re.search(words, text)]
    if re.search("五[输俞腧]|井.*[荥荣].*合", text):
        roles += FIVE
    return list(dict.fromkeys(term.meaning for term in named)), roles


def roll_call(channel: Channel, snapshot: Snapshot, books: Sequence[Book]) -> Stretch | None:
    """The line that goes through most of a channel's points and says little else."""
    course = channel.course
    if not course:
        return None

    def named(line: Stretch) -> int:
        bare = line.key
        return sum(any(term in bare for term in point.terms) for point in course)

    passages = islice(snapshot.containing(course[1].terms[0], books), _MOST_READ)
    lines = [Stretch(passage, *line.span()) for passage in passages for line in re.finditer(".+", passage.text)]
    short = [line for line in lines if len(line.key) <= _ROOM_FOR_EACH * len(course)]
    best = max(short, key=lambda line: (named(line), -len(line.key)), default=None)
    return best if best and named(best) >= _MOST_OF_THEM * len(course) else None


def named_points(channel: Channel, roles: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> list[NamedPoint]:
    wanted = {role: channel.points[role] for role in roles if role in channel.points}
    # The five, and the 原 among them, are given together: one paragraph then stands for all.
    together = {role: point for role, point in wanted.items() if role in (*FIVE, "原")}
    listings = _listings(list(dict.fromkeys(together.values())), snapshot, books) if len(together) > 2 else iter(())
    # The books differ on some 原 points, and one that names another is no witness.
    source = together.get("原")
    listing = next((found for found in listings if not source or _source_in(found) in (None, source)), None)
    if listing and not _source_in(listing):
        together.pop("原", None)
    return [
        NamedPoint(
            channel, role, point, listing if listing and role in together else _evidence(channel, role, snapshot, books)
        )
        for role, point in wanted.items()
    ]


def _source_in(listing: Stretch) -> str | None:
    """The point that a listing calls 原."""
    text = fold(listing.text)
    if not (said := _AS_SOURCE.search(text)):
        return None
    since = max(text.rfind(verb, 0, said.start()) for verb in "过注")
    return next((term.meaning.name for term in point_names().find(text[max(since, 0) : said.start()])), "?")


def _listings(points: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Stretch]:
    """The places that go through these points in order, the earliest first."""
    names = [remedy_named(point, "point").terms for point in points]
    in_order = re.compile("井.{0,90}?".join(f"(?:{'|'.join(own)}).{{0,50}}?" for own in names[:2]) + "".join(
        f".{{0,60}}?(?:{'|'.join(own)})" for own in names[2:]
    ), re.S)  # fmt: skip
    for passage in islice(snapshot.containing(names[0][0], books), _MOST_READ):
        if found := in_order.search(fold(passage.text)):
            sentences = [s for s in sentences_of([whole(passage)]) if s.start < found.end() and s.end > found.start()]
            yield joined(sentences)[0]


def _evidence(channel: Channel, role: str, snapshot: Snapshot, books: Sequence[Book]) -> Stretch | None:
    """The point's own entry if it gives the part, the earliest first; or else any short sentence that does."""
    topic, given = remedy_named(channel.points[role], "point"), re.compile(_GIVEN[role])
    for account in accounts(topic, snapshot, books):
        sentences = list(sentences_of(account.part(account.entry.nature)))
        for count, sentence in enumerate(sentences, 1):
            text = fold(sentence.text).replace(account.entry.written, "", 1)
            # A transcription may give the part to the wrong channel.
            named = [term.meaning for term in channel_names(False).find(text)] if role in ("络", "郄") else []
            if given.search(text) and channel in (named or [channel]):
                return joined(sentences[:count])[0]
    beside = re.compile(
        rf"(?:{given.pattern})[\w,]{{0,5}}{topic.terms[0]}|{topic.terms[0]}[\w,]{{0,5}}(?:{given.pattern})"
    )
    passages = islice(snapshot.containing(topic.terms[0], books), _MOST_READ)
    for sentence in (s for s in sentences_of(map(whole, passages)) if len(s.key) < 80):
        # 足厥阴郄 has no 阴郄, and the part may be that of the next point in a list.
        said = beside.search(re.sub("[太少厥]阴|[太少]阳|阳明", "某经", fold(sentence.text)))
        if said and all(term.meaning.name == topic.name for term in point_names().find(said[0])):
            return sentence
    return None
