"""Every occurrence of a phrase."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..books import Book, Passage
from ..store import Snapshot
from ..text import key


@dataclass(frozen=True, slots=True)
class Occurrences:
    # Oldest book first.
    passages: list[Passage]
    # How often it occurs in each book, however many passages are listed.
    counts: dict[Book, int]


def occurrences(phrase: str, snapshot: Snapshot, books: Sequence[Book], top: int | None) -> Occurrences:
    passages, counts, wanted = list[Passage](), Counter[Book](), key(phrase)
    for passage in snapshot.containing(phrase, books):
        counts[passage.book] += passage.key.count(wanted)
        if top is None or len(passages) < top:
            passages.append(passage)
    return Occurrences(passages, dict(counts))
