"""The two sides of a comparison."""

import re
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import Prefix

from ..store import Snapshot
from ..text import key
from .intent import Topic
from .segment import Word
from .subjects import Match
from .unknown import in_library
from .wording import Sentence, empty_words

_JOINERS = "和与跟及、"
_LONGEST_TERM = 8


def sides(sentence: Sentence, matches: list[Match], snapshot: Snapshot) -> list[Topic]:
    """The terms on either side of 和, or nothing if the books do not have both."""
    parts = [
        Word(part[0], stretch.start + part.start())
        for stretch in sentence.wide_stretches
        for part in re.finditer(f"[^{_JOINERS}]+", stretch.text)
    ]
    for left, right in pairwise(parts):
        if right.start == left.end + 1 and sentence.text[left.end] in _JOINERS:
            sizes = range(_LONGEST_TERM, 0, -1)
            one = _side(
                [Word(left.text[-n:], left.end - n) for n in sizes if n <= len(left.text)],
                0,
                sentence,
                matches,
                snapshot,
            )
            other = _side(
                [Word(right.text[:n], right.start) for n in sizes if n <= len(right.text)],
                -1,
                sentence,
                matches,
                snapshot,
            )
            return _told_apart(one, other) if one and other else []
    return []


def _side(
    pieces: list[Word], far_end: int, sentence: Sentence, matches: list[Match], snapshot: Snapshot
) -> Topic | None:
    """The longest piece that the lexicon names or the books use."""
    for piece in pieces:
        said = sentence.said(piece)
        named = next((match for match in matches if match.word == piece), None)
        # Someone who uses the books' own word for a disease means that word, not the complaints filed under it.
        if named and not (named.concept.kind == "complaint" and piece.text in named.concept.terms):
            topic = named.topic(sentence.question)
            return replace(topic, terms=tuple(dict.fromkeys([*topic.terms, key(said)])))
        whole = piece.text[far_end] not in empty_words() or len(piece.text) == 2
        if whole and (len(piece.text) > 1 or len(pieces) == 1) and in_library(piece.text, snapshot):
            # 痞证 is today's way to say 痞.
            return Topic(
                "term", said, tuple(dict.fromkeys([key(said), key(said).rstrip("证症") or key(said)])), said=said
            )
    return None


def _told_apart(one: Topic, other: Topic) -> list[Topic]:
    """In 太阳中风 and 太阳伤寒 the ends are what differs, and the books define them by those alone."""
    names = [key(one.said), key(other.said)]
    shared = Prefix.similarity(*names)
    if shared < 2 or min(map(len, names)) < shared + 2:
        return [one, other]
    return [
        Topic("term", side.said, (name[shared:], name), said=side.said)
        for side, name in zip((one, other), names, strict=True)
    ]
