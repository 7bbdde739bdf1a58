"""The books' own indications that come near a case. This is how a formula matches that only a user's book has."""

from collections.abc import Iterator, Sequence
from math import log, log1p, sqrt

import numpy as np

from ...books import Book
from ...extract.indications import Indication, showing
from ...store import Snapshot
from ...text import bigrams, key
from .candidates import Candidate
from .case import Case
from .citing import clauses_of

_CLAUSES_WEIGHED, _NEAREST_PASSAGES = 15, 30
# How many indications are read for one case, however large the library.
_MOST_RECALLED = 2500
_LEAST_SHARED = 2
# The share of a case's character pairs that a clause must have, if their findings do not meet.
_LEAST_WORDING = 0.3


def from_books(case: Case, snapshot: Snapshot, books: Sequence[Book] = ()) -> Iterator[Candidate]:
    """Each formula's closest indication."""
    by_findings = _by_findings(case, snapshot, books)
    found = list(dict.fromkeys([*by_findings, *_by_meaning(case, snapshot, books)]))
    pairs, best = set(bigrams(key(case.text))), dict[str, tuple[float, Candidate]]()
    uses = snapshot.fact_counts(Indication, (indication.remedies[0] for indication in found))
    for indication, clause in zip(found, clauses_of(found, snapshot), strict=True):
        wording = len(pairs.intersection(bigrams(key(clause.text)))) / max(len(pairs), 1)
        explained, met = case.likeness(indication.findings)
        if indication in by_findings or wording >= _LEAST_WORDING:
            features = {
                "clause": 1,
                "clause explains": 5 * explained,
                "clause close": 5 * sqrt(explained * met),
                "clause wording": 5 * wording,
                "clause shares": log1p(len(case.shared(indication.findings))),
                "clause opposed": len(case.opposed(indication.findings)),
                "clause of the canon": clause.passage.book.is_canon,
                "clause's formula known": log(uses[clause.formula]) / 2,
                "clause found by meaning": indication not in by_findings,
            }
            if explained * met + wording > best.get(clause.formula, (0,))[0]:
                best[clause.formula] = explained * met + wording, Candidate(clause.formula, indication, features)
    return (candidate for _, candidate in best.values())


def _by_findings(case: Case, snapshot: Snapshot, books: Sequence[Book]) -> list[Indication]:
    """From those that have one of the case's rarest findings or, if even that is common, two of them."""
    counts = snapshot.fact_counts(Indication, map(showing, case.findings.present))
    rarest = sorted(counts, key=lambda term: (counts[term], term))
    few = int(np.searchsorted(np.cumsum([counts[term] for term in rarest]), _MOST_RECALLED))
    recalled = snapshot.facts(Indication, rarest[: few or _LEAST_SHARED], books, every=not few) if rarest else []
    sharing = [found for found in recalled if len(case.present.intersection(found.present)) >= _LEAST_SHARED]
    # Of equally close ones, the oldest book's stays.
    sharing.sort(key=lambda found: -np.prod(case.likeness(found.findings)))
    closest: dict[str, Indication] = {}
    for found in sharing:
        closest.setdefault(found.remedies[0], found)
    return list(closest.values())[:_CLAUSES_WEIGHED]


def _by_meaning(case: Case, snapshot: Snapshot, books: Sequence[Book]) -> list[Indication]:
    """Those in the passages that Chroma finds nearest, which may tell what the vocabulary has no word for."""
    vector = snapshot.indexes.embedder.embed_query(case.text)
    found = snapshot.facts_in(Indication, snapshot.indexes.vectors.nearest(vector, _NEAREST_PASSAGES))
    allowed = (indication for indication in found if not books or snapshot.book_at(indication.row) in books)
    return [indication for indication in allowed if indication.role == "prescribed" and not indication.of_points]
