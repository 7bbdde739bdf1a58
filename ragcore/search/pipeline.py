"""Ranked passages for a question, without the agent."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..books import Passage
from ..question.intent import Intent, Kind
from ..store import Snapshot
from .rank import Hit, Reranker, first_pass, rerank
from .recall import recall

# Chroma always has a nearest passage. One that shares nothing but a stray character with the question is no hit.
_LEAST_COVERAGE, _LEAST_MEANING = 0.25, 0.3


@dataclass(frozen=True, slots=True)
class Found:
    intent: Intent
    hits: list[Hit]


def search(
    intent: Intent, named: Sequence[Passage], snapshot: Snapshot, top: int, reranker: Reranker | None = None
) -> Found:
    passages = {passage.row: passage for passage in (*named, *recall(intent, snapshot, breadth=1 + top // 25))}
    hits = rerank(intent, first_pass(intent, list(passages.values()), snapshot, {p.row for p in named}), reranker)
    if intent.kind in (Kind.CLAUSE, Kind.CHAPTER) and named:
        hits = sorted((hit for hit in hits if hit.named), key=lambda hit: hit.passage.row)
    return Found(intent, [hit for hit in hits if _is_hit(intent, hit)][:top])


def _is_hit(intent: Intent, hit: Hit) -> bool:
    if hit.named or any(hit.fits):
        return True
    if "".join(intent.phrases).isascii():
        return hit.coverage > 0
    if intent.unknown_names and len("".join(intent.phrases)) <= len(intent.unknown_names[0]) + 1:
        return False
    return hit.coverage >= _LEAST_COVERAGE or bool(hit.resemblance and hit.resemblance.meaning >= _LEAST_MEANING)
