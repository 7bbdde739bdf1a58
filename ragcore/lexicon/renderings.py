"""Model-written renderings of the books in today's Chinese, found in a text of any edition. See docs/plain.md.

The files hold no transcription. A clause is known by its first and last few characters and a fingerprint of the rest.
"""

import os
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..compiled import compiled
from ..regex import regex
from ..text import fold, key, key_offsets
from .entries import DATA

FOLDER = DATA / "plain"
ANCHOR = 4
_GAP = "…"
# In bytes. With room for 256 works, a row is then told by half of a 64-bit number.
_LARGEST_FILE, _NUMBERS_AN_ANCHOR = 2**24, 2**32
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
    return f"{words[:ANCHOR]}{_GAP}{words[-ANCHOR:]}\t" + ".".join(f"{number:x}" for number in Fingerprint.of(words))


class _Row(NamedTuple):
    work: str
    place: str
    tail: str
    fingerprint: Fingerprint
    rendering: str


@compiled
def _index() -> tuple[list[str], bytes]:
    """The works, and a sorted number for each end of each row: the anchor's checksum, the work, the row's offset.

    Loading it makes no object for a row, so that a question does not pay for the renderings that it does not use.
    """
    works, numbers = sorted(os.fsencode(path.stem).decode() for path in FOLDER.glob("*.tsv")), list[int]()
    for position, work in enumerate(works):
        offset = 0
        for line in path_of(work).read_bytes().splitlines(keepends=True):
            columns = line.decode().rstrip().split("\t")
            if columns[0][:1] not in "#" and columns[3] != SKIPPED:
                head, _, tail = columns[1].partition(_GAP)
                ends = fold(head) + _GAP, _GAP + fold(tail)
                numbers += (_first_number(end) + position * _LARGEST_FILE + offset for end in ends)
            offset += len(line)
    return works, array("Q", sorted(numbers)).tobytes()


def _first_number(anchor: str) -> int:
    return crc32(anchor.encode()) * _NUMBERS_AN_ANCHOR


def _rows(anchor: str) -> list[_Row]:
    """The rows that begin like `太阳之为…` or end like `…痛而恶寒`."""
    numbers, first = memoryview(_index()[1]).cast("Q"), _first_number(anchor)
    found = numbers[bisect_left(numbers, first) : bisect_left(numbers, first + _NUMBERS_AN_ANCHOR)]
    return [_row(number - first) for number in found]


@cache
def _row(number: int) -> _Row:
    position, offset = divmod(number, _LARGEST_FILE)
    work = _index()[0][position]
    with path_of(work).open("rb") as file:
        file.seek(offset)
        place, anchors, fingerprint, rendering = file.readline().decode().rstrip().split("\t")
    numbers = (int(number, 16) for number in fingerprint.split("."))
    return _Row(work, place, fold(anchors[-ANCHOR:]), Fingerprint(*numbers), rendering)


def path_of(work: str) -> Path:
    # By way of bytes, since the names are UTF-8 whatever the locale is.
    return FOLDER / os.fsdecode(f"{work}.tsv".encode())


def renderings_in(text: str) -> list[Rendering]:
    """Those of the whole clauses and sentences that the text holds, in its order, and none overlapping another."""
    bare = without_asides(text)
    words, offsets = key(bare), key_offsets(bare)
    fitting = []
    for start, end, row in _candidates(words, offsets):
        found, wanted = Fingerprint.of(words[start:end]), row.fingerprint
        first, last = offsets[start], offsets[end - 1] + 1
        if found.substance == wanted.substance and _stands_alone(bare, first, last):
            plain, _, note = row.rendering.partition(NOTE)
            rendering = Rendering(first, last, row.work, row.place, plain.strip(), note.strip(), found == wanted)
            # The most text explained, and then the very words.
            fitting.append(((start - end, found != wanted), rendering))
    chosen: list[Rendering] = []
    for _, rendering in sorted(fitting):
        if all(rendering.end <= other.start or other.end <= rendering.start for other in chosen):
            chosen.append(rendering)
    return sorted(chosen)


def _candidates(words: str, offsets: list[int]) -> Iterator[tuple[int, int, _Row]]:
    """Stretches of about the right length, from one of a clause's anchors to the other or to a pause."""
    pauses = {0, len(words), *(at for at in range(1, len(words)) if offsets[at] - offsets[at - 1] > 1)}
    is_punctuated = len(pauses) > 2
    for at in range(len(words) - ANCHOR + 1):
        anchor = words[at : at + ANCHOR]
        # A clause that begins in the middle of a phrase may have lost a 不.
        for row in _rows(anchor + _GAP) if at in pauses or not is_punctuated else ():
            length = row.fingerprint.length
            for end in _around(at + length, length):
                if end in pauses or (not is_punctuated and end < len(words) and words.endswith(row.tail, at, end)):
                    yield at, end, row
        for row in _rows(_GAP + anchor) if at + ANCHOR in pauses else ():
            length = row.fingerprint.length
            yield from (
                (start, at + ANCHOR, row) for start in pauses.intersection(_around(at + ANCHOR - length, length))
            )


def _around(place: int, length: int) -> range:
    leeway = int(_LEEWAY * length)
    return range(place - leeway, place + leeway + 1)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Words that a comma joins to others may be a clause with a symptom or a drug added."""
    before, after = fold(text[max(start - 2, 0) : start]), fold(text[end : end + 1])
    is_continued = before.endswith(_COMMA) and before[0] not in _SAYS
    return not is_continued and after != _COMMA
