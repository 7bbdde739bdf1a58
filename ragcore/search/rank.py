"""Ordering passages by their best sentences, and folding repeats into their earliest source."""

from collections.abc import Callable, Collection, Sequence
from math import exp

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from rapidfuzz import fuzz, process

from ..books import Passage
from ..question.intent import Intent
from ..store import Snapshot
from ..text import Span
from ..text.formula_names import formula_name
from .features import Known, measure
from .scorer import matrix, scorer
from .sentences import Floats, Sentences

Reranker = Callable[[str, Sequence[str]], Sequence[float]]

# How many of the best a user's own reranker orders, and how far it may move one, in log odds.
_RERANKED, _RERANKER_RANGE = 30, 4.0
# A preface is not the book's own teaching. Too few training questions meet one for the scorer to learn that.
_PREFACE = 2.5
# The supplementary books have some eight times the passages, so each is the less likely by about this, in log odds.
_SUPPLEMENTARY = 2.0
_NOTHING = Known()
_TRACED, _LONGEST_TRACED = 3, 30
_SAME_WORDING, _SHORTEST_REPEAT, _REPEATS_SOUGHT = 82, 10, 25


class Hit(Struct, frozen=True, eq=False):
    passage: Passage
    # The log odds that the passage holds the answer, against there being none.
    score: float = 0.0
    # The sentences that answer best, with their key.
    span: Span = (0, 0)
    wording: str = ""
    # Every sentence with its score.
    sentences: Sequence[tuple[Span, float]] = ()
    # The best sentence's features.
    values: Floats | None = None
    # How far a user's own reranker moved the score.
    moved: float | None = None
    # Whether the question named it outright.
    named: bool = False
    # Later passages that repeat it.
    also_in: tuple[Passage, ...] = ()

    def feature(self, name: str) -> float:
        return 0.0 if self.values is None else float(self.values[scorer().columns[name]])

    @property
    def parts(self) -> dict[str, float]:
        parts = {} if self.values is None else scorer().parts(self.values)
        return parts if self.moved is None else parts | {"reranker": self.moved}


def shares(hits: Sequence[Hit]) -> list[float]:
    """Of the scorer's belief. They fall short of 1 by the belief that none of them answers."""
    total = 1 + sum(exp(hit.score) for hit in hits)
    return [exp(hit.score) / total for hit in hits]


def unranked(passages: Sequence[Passage], named: Collection[int] = ()) -> list[Hit]:
    return [Hit(passage, span=(0, len(passage.text)), named=passage.row in named) for passage in passages]


def rank(
    intent: Intent,
    passages: Sequence[Passage],
    snapshot: Snapshot,
    known: Known = _NOTHING,
    reranker: Reranker | None = None,
) -> list[Hit]:
    hits = _scored(intent, passages, snapshot, known)
    if reranker and hits:
        hits[:_RERANKED] = _with_reranker(intent, hits[:_RERANKED], reranker)
    hits = _fold_repeats(hits)
    if not intent.books:
        hits[:_TRACED] = (_from_the_canon(hit, intent, snapshot) for hit in hits[:_TRACED])
    # Two later books may have quoted one passage of the canon.
    return _distinct(hits)


def _distinct(hits: list[Hit]) -> list[Hit]:
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.passage.row, hit)
    return list(first.values())


def _from_the_canon(hit: Hit, intent: Intent, snapshot: Snapshot) -> Hit:
    """Where a later book's best words are a quotation of the canon, the canon's passage takes its place."""
    if hit.passage.book.is_canon or hit.named or len(hit.wording) < _SHORTEST_REPEAT:
        return hit
    canon = [stored.book for stored in snapshot.books if stored.book.is_canon]
    for source in snapshot.resembling(hit.wording[:_LONGEST_TRACED], canon, limit=1) if canon else ():
        if len(source.key) >= len(hit.wording) and fuzz.partial_ratio(hit.wording, source.key) >= _SAME_WORDING:
            (traced,) = _scored(intent, [source], snapshot, _NOTHING)
            lift = hit.score - traced.score
            sentences = [(span, score + lift) for span, score in traced.sentences]
            return replace(traced, score=hit.score, sentences=sentences, also_in=(hit.passage, *hit.also_in))
    return hit


def _scored(intent: Intent, passages: Sequence[Passage], snapshot: Snapshot, known: Known) -> list[Hit]:
    if not passages:
        return []
    sentences = Sentences(passages)
    features, extras = measure(intent, sentences, snapshot, known)
    values = matrix(features, scorer().names)
    is_preface = values[:, scorer().columns["front matter"]] * ("序" not in intent.question)
    scores = scorer().scores(values) - _PREFACE * is_preface
    if not all(book.supplementary for book in intent.books or (stored.book for stored in snapshot.books)):
        scores -= _SUPPLEMENTARY * np.array([passage.book.supplementary for passage in passages])[sentences.owner]
    totals, each = np.logaddexp.reduceat(scores, sentences.firsts).tolist(), scores.tolist()
    bounds, hits = [*sentences.firsts.tolist(), len(sentences)], []
    for passage, total, first, stop in zip(passages, totals, bounds, bounds[1:], strict=False):
        best = max(range(first, stop), key=each.__getitem__)
        last = best + int(extras[best])
        span, wording = (sentences.spans[best][0], sentences.spans[last][1]), "".join(sentences.keys[best : last + 1])
        scored = list(zip(sentences.spans[first:stop], each[first:stop], strict=True))
        hits.append(Hit(passage, total, span, wording, scored, values[best], named=passage.row in known.named))
    return sorted(hits, key=lambda hit: -hit.score)


def _with_reranker(intent: Intent, hits: list[Hit], reranker: Reranker) -> list[Hit]:
    terms = [term for topic in intent.topics for term in topic.terms[:3]]
    scores = list(map(float, reranker(" ".join([intent.question, *terms]), [hit.passage.text for hit in hits])))
    top, spread = max(scores), (max(scores) - min(scores)) or 1
    moves = (_RERANKER_RANGE * (0.5 + (score - top) / spread) for score in scores)
    moved = (replace(hit, score=hit.score + move, moved=move) for hit, move in zip(hits, moves, strict=True))
    return sorted(moved, key=lambda hit: -hit.score)


def _fold_repeats(hits: list[Hit]) -> list[Hit]:
    kept: list[Hit] = []
    wordings: list[str] = []
    for hit in hits:
        # A recipe repeats another only as a whole; any other passage, in the sentences that it was found for.
        wording = hit.passage.key if formula_name(hit.passage.entry) else hit.wording
        twin = len(wording) >= _SHORTEST_REPEAT and process.extractOne(
            wording, wordings[:_REPEATS_SOUGHT], scorer=fuzz.ratio, score_cutoff=_SAME_WORDING
        )
        first = kept[twin[2]] if twin else hit
        is_earlier = (
            hit.passage.book.sure_year < first.passage.book.sure_year and hit.passage.damaged <= first.passage.damaged
        )
        both = float(np.logaddexp(first.score, hit.score))
        if not twin or hit.passage.book is first.passage.book or (hit.named and not is_earlier):
            kept.append(hit)
            wordings.append(wording)
        elif is_earlier:
            kept[twin[2]] = replace(hit, score=both, also_in=(first.passage, *first.also_in))
            # What the question named stays in the list, since the answer may need that very passage.
            kept += [replace(first, score=hit.score)] * first.named
            wordings += [""] * first.named
        else:
            kept[twin[2]] = replace(first, score=both, also_in=(*first.also_in, hit.passage))
    return sorted(kept, key=lambda hit: -hit.score)
