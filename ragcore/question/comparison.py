"""The two sides of a comparison."""

import re
from itertools import pairwise, product

from msgspec.structs import replace
from rapidfuzz.distance import Prefix

from ..lexicon.landmarks import history_names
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
            other = _side(_beginnings(right), -1, sentence, matches, snapshot)
            if one and other:
                return _with_the_rest(_told_apart(one, other), right, parts, sentence, snapshot)
    return _run_together(sentence, matches, snapshot)


def _with_the_rest(
    found: list[Topic], last: Word, parts: list[Word], sentence: Sentence, snapshot: Snapshot
) -> list[Topic]:
    """促脉、结脉、代脉 has a third."""
    for part in parts[parts.index(last) + 1 :][:2]:
        follows = part.start == last.end + 1 and sentence.text[last.end] in _JOINERS
        if not follows or not (side := _side(_beginnings(part), -1, sentence, [], snapshot)):
            break
        found, last = [*found, side], part
    return found


def _beginnings(part: Word) -> list[Word]:
    return [Word(part.text[:size], part.start) for size in range(min(len(part.text), _LONGEST_TERM), 0, -1)]


def _run_together(sentence: Sentence, matches: list[Match], snapshot: Snapshot) -> list[Topic]:
    """Two or three names of one length that share a character, with nothing between them: 阳黄阴黄, 急惊风慢惊风."""
    for stretch, size in product(sentence.wide_stretches[:3], (4, 3, 2)):
        halves = [Word(stretch.text[at : at + size], stretch.start + at) for at in (0, size)]
        if len(halves[1].text) == size and any(a == b for a, b in zip(halves[0].text, halves[1].text, strict=True)):
            one, other = (_side([half], 0, sentence, matches, snapshot) for half in halves)
            if one and other:
                third = Word(stretch.text[2 * size : 3 * size], stretch.start + 2 * size)
                is_alike = len(third.text) == size and third.text[-1] == halves[0].text[-1] == halves[1].text[-1]
                last = _side([third], 0, sentence, matches, snapshot) if is_alike else None
                return [*_told_apart(one, other), *filter(None, [last])]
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
            # 痞证 is today's way to say 痞, but 经证 is not 经.
            stem = key(said).rstrip("证症")
            stems = [stem] * (len(stem) > 1 or stem in history_names())
            return Topic("term", said, tuple(dict.fromkeys([key(said), *stems])), said=said)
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
