"""Model-written renderings of the canon in today's Chinese, found in a text of any edition. See docs/plain.md.

The files hold no transcription. A clause is known by its first and last few characters and a fingerprint of the rest.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from zlib import crc32

from ..regex import regex
from ..text import fold, key, key_offsets
from .entries import DATA

FOLDER = DATA / "plain"
ANCHOR = 4
# In place of a rendering: this is no clause, and needs none.
SKIPPED = "-"
# What follows it is a note, which opens with its own label.
NOTE = "※"
# By what share of its length another edition may differ.
_LEEWAY = 0.15
# Editions may differ in these and in nothing else: particles, and the spellings that stand one above the other.
_PARTICLES = "者也矣焉而则即乃其此故于夫"
_TO_SUBSTANCE = str.maketrans(
    fold("支趾瘅抟瘥侠荣蜷矢王苔圊默傍俯覆溺贲疼曰畜坚"),
    fold("肢指疸搏差挟营踡失旺胎清嘿旁俛复尿奔痛为蓄硬"),
    _PARTICLES,
)
_COMMA = fold("，")
# After a comma, only these can bring in a whole clause.
_SAYS = "曰云言谓"
# Bounded, or a bracket that a transcription never closes would swallow the clauses after it.
_ASIDE = regex(r"[（(〔][^（）()〔〕]{0,300}[）)〕]")


class Rendering(NamedTuple):
    # Where the words that it renders stand in the text.
    start: int
    end: int
    work: str
    place: str
    text: str
    note: str
    # Whether the text is word for word the one that was rendered.
    exact: bool


class Fingerprint(NamedTuple):
    length: int
    checksum: int
    # The checksum of what all editions must share.
    substance: int

    @classmethod
    def of(cls, words: str) -> "Fingerprint":
        return cls(len(words), crc32(words.encode()), crc32(words.translate(_TO_SUBSTANCE).encode()))


def without_asides(text: str) -> str:
    """Editors' bracketed notes are blanked out, so that offsets stay."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def mark_of(source: str) -> str:
    """The columns by which a data file knows a clause."""
    words = key(without_asides(source))
    return f"{words[:ANCHOR]}…{words[-ANCHOR:]}\t" + ".".join(f"{number:x}" for number in Fingerprint.of(words))


class _Index(NamedTuple):
    # Each row is [place, anchors, fingerprint, rendering, work].
    by_head: dict[str, list[list[str]]]
    by_tail: dict[str, list[list[str]]]


@cache
def _index() -> _Index:
    rows = [
        [*line.split("\t"), path.stem]
        for path in sorted(FOLDER.glob("*.tsv"))
        for line in path.read_text("utf-8").splitlines()
        if line and line[0] != "#"
    ]
    index = _Index(defaultdict(list), defaultdict(list))
    for row in rows:
        if row[3] != SKIPPED:
            anchors = fold(row[1])
            index.by_head[anchors[:ANCHOR]].append(row)
            index.by_tail[anchors[-ANCHOR:]].append(row)
    return index


def renderings_in(text: str) -> list[Rendering]:
    """Those of the whole clauses and sentences that the text holds, in its order, and none overlapping another."""
    bare = without_asides(text)
    words, offsets = key(bare), key_offsets(bare)
    fitting = []
    for start, end, row, wanted in _candidates(words, offsets):
        found = Fingerprint.of(words[start:end])
        first, last = offsets[start], offsets[end - 1] + 1
        if found.substance == wanted.substance and _stands_alone(bare, first, last):
            plain, _, note = row[3].partition(NOTE)
            rendering = Rendering(first, last, row[4], row[0], plain.strip(), note.strip(), found == wanted)
            # The most text explained, and then the very words.
            fitting.append(((start - end, found != wanted), rendering))
    chosen: list[Rendering] = []
    for _, rendering in sorted(fitting):
        if all(rendering.end <= other.start or other.end <= rendering.start for other in chosen):
            chosen.append(rendering)
    return sorted(chosen)


def _candidates(words: str, offsets: list[int]) -> Iterator[tuple[int, int, list[str], Fingerprint]]:
    """Stretches of about the right length, from one of a clause's anchors to the other or to a pause."""
    pauses = {0, len(words), *(at for at in range(1, len(words)) if offsets[at] - offsets[at - 1] > 1)}
    is_punctuated = len(pauses) > 2
    index = _index()
    for at in range(len(words) - ANCHOR + 1):
        anchor = words[at : at + ANCHOR]
        # A clause that begins in the middle of a phrase may have lost a 不.
        for row in index.by_head.get(anchor, ()) if at in pauses or not is_punctuated else ():
            wanted, tail = _fingerprint(row[2]), fold(row[1][-ANCHOR:])
            for end in _around(at + wanted.length, wanted.length):
                if end in pauses or (not is_punctuated and end < len(words) and words.endswith(tail, at, end)):
                    yield at, end, row, wanted
        for row in index.by_tail.get(anchor, ()) if at + ANCHOR in pauses else ():
            wanted = _fingerprint(row[2])
            starts = pauses.intersection(_around(at + ANCHOR - wanted.length, wanted.length))
            yield from ((start, at + ANCHOR, row, wanted) for start in starts)


def _around(place: int, length: int) -> range:
    leeway = int(_LEEWAY * length)
    return range(place - leeway, place + leeway + 1)


@cache
def _fingerprint(column: str) -> Fingerprint:
    return Fingerprint(*(int(number, 16) for number in column.split(".")))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Words that a comma joins to others may be a clause with a symptom or a drug added."""
    before, after = fold(text[max(start - 2, 0) : start]), fold(text[end : end + 1])
    is_continued = before.endswith(_COMMA) and before[0] not in _SAYS
    return not is_continued and after != _COMMA
