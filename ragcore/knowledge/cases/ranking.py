"""Weighing the candidates. scripts/cases/train.py fits the weights."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log, log1p
from pathlib import Path
from typing import NamedTuple

from ...text.formula_names import name_key
from ..formulas.lineages import known_formula
from .candidates import Candidate
from .case import Case

WEIGHTS = Path(__file__).with_name("weights.json")
Weights = Mapping[str, float]


class Ranked(NamedTuple):
    # The candidate that speaks most for its formula.
    best: Candidate
    share: float


@cache
def weights() -> dict[str, Weights]:
    """Under `rank`, those of a candidate's features; under `fit`, those of `signs_of_success`."""
    fitted: dict[str, Weights] = json.loads(WEIGHTS.read_text("utf-8"))
    return fitted


@cache
def usual_name(formula: str) -> str:
    return known.name if (known := known_formula(formula)) else name_key(formula)


def rank(candidates: Sequence[Candidate], by: Weights) -> list[Ranked]:
    """Formulas, the likeliest first. One that fits by several of its uses has their shares together."""
    scores = [_weighed(candidate.features, by) for candidate in candidates]
    highest = max(scores, default=0)
    odds, best = defaultdict[str, float](float), dict[str, Candidate]()
    for score, candidate in sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0]):
        odds[usual_name(candidate.formula)] += exp(score - highest)
        best.setdefault(usual_name(candidate.formula), candidate)
    total = sum(odds.values())
    return sorted((Ranked(best[name], odds[name] / total) for name in best), key=lambda ranked: -ranked.share)


def signs_of_success(case: Case, shown: Sequence[Ranked]) -> dict[str, float]:
    share = min(max(sum(ranked.share for ranked in shown), 0.01), 0.99)
    explained, met = case.likeness(shown[0].best.source.findings)
    return {
        "always": 1,
        "share": log(share / (1 - share)),
        "explained": 3 * explained,
        "met": 3 * met,
        "signs": log1p(len(case.findings.signs)),
    }


def confidence(case: Case, shown: Sequence[Ranked], by: Weights) -> float:
    """How likely it is that the right formula is among those shown."""
    return 1 / (1 + exp(-_weighed(signs_of_success(case, shown), by)))


def _weighed(features: Mapping[str, float], by: Weights) -> float:
    return sum(value * by.get(name, 0) for name, value in features.items())
