"""How much a question sounds like each complaint and doctrine, and how much wording it shares with their examples."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain
from math import log

import numpy as np

from ..compiled import compiled
from ..encoders.static import builtin, unit
from ..encoders.tokens import token_ids
from ..lexicon import Concept, lexicon
from ..text import bigrams


def concept_likeness(text: str) -> dict[Concept, float]:
    """How much the text, and its most telling pair of clauses, sound like each concept."""
    clauses = re.findall(r"\w+", text)[:40]
    stretches = [text, *(" ".join(clauses[start : start + 2]) for start in range(len(clauses) - 1))]
    concepts, prototypes = _prototypes()
    cosines = unit(builtin().encode(stretches)) @ prototypes.T
    return dict(zip(concepts, (0.7 * cosines[0] + 0.3 * cosines.max(axis=0)).tolist(), strict=True))


@cache
def _prototypes() -> tuple[list[Concept], np.ndarray]:
    concepts = lexicon().subjects
    return concepts, np.frombuffer(_vectors(), "<f4").reshape(len(concepts), -1)


@compiled
def _vectors() -> bytes:
    """The encoder has a row for each concept that it was trained on; one added since is read from its words."""
    encoder, concepts = builtin(), lexicon().subjects
    ids = [token_ids().get(concept.label) for concept in concepts]
    vectors = encoder.rows([number or 0 for number in ids])
    if new := [index for index, number in enumerate(ids) if number is None]:
        vectors[new] = encoder.encode([" ".join([*concepts[i].names, concepts[i].examples]) for i in new])
    return unit(vectors).astype("<f4").tobytes()


def overlaps(phrases: list[str], concepts: list[Concept]) -> list[dict[str, float]]:
    """The share of the question's wording that each concept has, and that its nearest example has.

    What sets the concepts apart counts for most.
    """
    grams = list(dict.fromkeys(gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))))[:300]
    holds = [[gram for gram in grams if gram in concept.vocabulary] for concept in concepts]
    counts = Counter(chain(*holds))
    weights = {gram: len(gram) * log((len(concepts) + 1) / (count + 0.5)) for gram, count in counts.items()}
    total = sum(weights.values()) + 8

    def share(held: Iterable[str]) -> float:
        return sum(map(weights.__getitem__, held)) / total

    return [
        {
            "overlap": share(held),
            "overlap of pairs": share(gram for gram in held if len(gram) > 1),
            "nearest example": max(share(gram for gram in held if gram in line) for line in concept.vocabulary.split()),
        }
        for concept, held in zip(concepts, holds, strict=True)
    ]
