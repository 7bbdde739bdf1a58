"""A channel's named points, and where the books give each its part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ..books import Book
from ..lexicon.channels import Channel, channel_names, channels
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


@dataclass(frozen=True, slots=True)
class NamedPoint:
    channel: Channel
    role: str
    point: str
    # Where a book gives it that part; None if none does.
    evidence: Stretch | None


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
            channel, role, point, listing if listing and role in together else _evidence(channel, role, snapshot, books)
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


def _evidence(channel: Channel, role: str, snapshot: Snapshot, books: Sequence[Book]) -> Stretch | None:
    """The point's own entry if it gives the part, the earliest first; or else any short sentence that does."""
    topic, given = remedy_named(channel.points[role], "point"), re.compile(_GIVEN[role])
    for account in accounts(topic, snapshot, books):
        sentences = list(sentences_of(account.part(account.entry.nature)))
        for count, sentence in enumerate(sentences, 1):
            text = fold(sentence.text).replace(account.entry.written, "")
            # A transcription may give the part to the wrong channel.
            named = [term.meaning for term in channel_names(False).find(text)] if role in ("络", "郄") else []
            if given.search(text) and channel in (named or [channel]):
                return joined(sentences[:count])[0]
    beside = re.compile(
        rf"(?:{given.pattern})[\w,]{{0,5}}{topic.terms[0]}|{topic.terms[0]}[\w,]{{0,5}}(?:{given.pattern})"
    )
    passages = islice(snapshot.containing(topic.terms[0], books), _MOST_READ)
    return next(
        (s for s in sentences_of(map(whole, passages)) if len(s.key) < 80 and beside.search(fold(s.text))), None
    )
