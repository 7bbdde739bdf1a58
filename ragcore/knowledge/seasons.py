"""What the books advise for a season."""

from collections.abc import Sequence
from typing import NamedTuple

from ..books import Book
from ..lexicon.everyday import seasons
from ..store import Snapshot
from ..text import key, key_offsets
from .explain import Source


class Advice(NamedTuple):
    source: Source
    # Model-written.
    gist: str


def advice_for(season: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Advice]:
    found = ((stretch_between(first, last, snapshot, books), gist) for first, last, gist in seasons()[season]["advice"])
    return [Advice(source, gist) for source, gist in found if source]


def stretch_between(first: str, last: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Source | None:
    """The first stretch of the library that begins and ends with these words."""
    for passage in snapshot.containing(first, books):
        start = passage.key.find(key(first))
        if start >= 0 and (end := passage.key.find(key(last), start)) >= 0:
            offsets = key_offsets(passage.text)
            return Source(passage, (offsets[start], offsets[end + len(last) - 1] + 1))
    return None
