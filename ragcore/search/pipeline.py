"""Recall, features, scorer: the one way from an intent to ranked passages."""

from collections.abc import Sequence

from msgspec import Struct

from ..books import Book, Passage
from ..question.intent import Intent, Kind
from ..store import Snapshot
from .features import Known
from .rank import Hit, Reranker, rank, unranked
from .recall import recall

# Chroma always has a nearest passage. One that shares nothing but a stray character with the question is no hit.
_LEAST_SHARED, _LEAST_MEANING = 0.25, 0.3
_HITS_A_BREADTH = 25


class Found(Struct, frozen=True):
    intent: Intent
    hits: list[Hit]


def gather(
    intent: Intent, named: Sequence[Passage], snapshot: Snapshot, only: Sequence[Book] = (), breadth: int = 1
) -> list[Passage]:
    """What the question names, and what recall adds. `only` shuts commentators out of an examination's evidence."""
    if intent.kind in (Kind.CLAUSE, Kind.CHAPTER):
        return list(named)
    found = [*named, *recall(intent, snapshot, breadth)]
    if intent.options:
        from .options import option_evidence

        found += option_evidence(intent, snapshot, only)
    return list({passage.row: passage for passage in found}.values())


def search(
    intent: Intent, named: Sequence[Passage], snapshot: Snapshot, top: int, reranker: Reranker | None = None
) -> Found:
    rows = {passage.row for passage in named}
    if intent.kind in (Kind.CLAUSE, Kind.CHAPTER):
        return Found(intent, unranked(named, rows)[:top])
    passages = gather(intent, named, snapshot, intent.books, 1 + top // _HITS_A_BREADTH)
    hits = rank(intent, passages, snapshot, Known(rows), reranker)
    return Found(intent, [hit for hit in hits if _is_hit(intent, hit)][:top])


def _is_hit(intent: Intent, hit: Hit) -> bool:
    asked = "".join(intent.phrases)
    if hit.named or hit.feature("terms in passage") or hit.feature("heading"):
        return True
    if asked.isascii():
        return any(phrase in hit.passage.key for phrase in intent.phrases)
    if intent.unknown_names and len(asked) <= len(intent.unknown_names[0]) + 1:
        return False
    shared = (hit.feature("words in passage") + hit.feature("pairs in passage")) / 2
    return shared >= _LEAST_SHARED or hit.feature("meaning") >= _LEAST_MEANING
