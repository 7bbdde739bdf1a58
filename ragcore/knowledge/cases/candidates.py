"""The formulas that today's pictures offer for a case, each with the raw features that speak for or against it."""

from collections.abc import Iterator, Sequence
from math import log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from ...encoders.static import builtin, unit
from ...extract.indications import Indication
from ...lexicon.usage import Picture, pictures_of
from ...lexicon.vocabulary import vocabulary
from ...regex import regex
from ...text import bigrams
from ..formulas.lineages import known_formula
from .case import Case
from .profiles import POOLS, Marks, Numbers, profiles, wording

_PICTURES_WEIGHED = 80
# A picture borrows what it leaves unsaid from others of its formula, pattern and illness, and from all.
_OWN, _FORMULA, _PATTERN, _ILLNESS, _ANY = 0.45, 0.2, 0.2, 0.1, 0.05
_PHRASE = regex(r"[\u3400-\u9fff]+")


class Candidate(NamedTuple):
    formula: str
    # Today's description of its use, or else the book's own indication.
    source: Picture | Indication
    features: dict[str, float]


def from_usage(case: Case, among: Sequence[Picture] = ()) -> Iterator[Candidate]:
    """From the pictures that are roughly nearest, or from just these."""
    known = profiles()
    features = _of_findings(case) | {
        "characters": _shared_wording(set("".join(_PHRASE.findall(wording(case.text))))),
        "pairs": _shared_wording({pair for run in _PHRASE.findall(wording(case.text)) for pair in bigrams(run)}),
    }
    features["chief complaint named"] = np.zeros(len(known.pictures), np.float32)
    features["chief complaint named"][[p.number for topic in case.complaints for p in pictures_of(topic.name)]] = 1
    rough = (
        features["chief complaint named"]
        + features["signs"]
        + features["tongue and pulse"]
        + features["characters"]
        + features["pairs"]
    )
    nearest = [p.number for p in among] or np.argsort(-rough, kind="stable")[:_PICTURES_WEIGHED].tolist()
    vectors = unit(builtin().encode([case.text, *(known.pictures[row].text for row in nearest)]))
    for row, meaning in zip(nearest, (vectors[1:] @ vectors[0]).tolist(), strict=True):
        picture = known.pictures[row]
        own = {name: float(values[row]) for name, values in features.items()} | {
            "meaning": 5 * meaning,
            "opposed": len(case.opposed(picture.findings)),
            "opposite nature": log1p(max(-case.heat * picture.pattern.heat, 0)),
            "leading sign untold": case.present.isdisjoint(vocabulary().with_kinds(picture.findings.signs[:1])),
            "of an illness": bool(picture.illness.chief),
        }
        for formula in picture.formulas:
            place = {
                "stands in": formula in picture.others,
                "given jointly": formula in picture.first[1:],
                "well known": bool(known_formula(formula)),
                "much used": log(known.uses[formula]),
            }
            yield Candidate(formula, picture, own | place)


def _of_findings(case: Case) -> dict[str, Numbers]:
    """For every picture at once."""
    known, has = profiles(), case.row
    who, examined = known.in_groups("who"), known.in_groups("tongue", "pulse")
    columns = np.flatnonzero(has)
    present = known.present.at(columns)
    of_formula, of_pattern, of_illness = (known.pooled(pool, present) for pool in POOLS)
    usual = known.usual[columns]

    def odds(likely: Numbers, counted: Numbers) -> Numbers:
        """How much likelier the counted findings are under each picture than under any."""
        return np.asarray(np.log(likely / usual + _ANY) @ counted[columns] / sqrt(len(columns) + 1), np.float32)

    def met(wanted: Marks, weights: Numbers) -> Numbers:
        return np.asarray(wanted.sums(weights * has) / (wanted.sums(weights) + 1e-3), np.float32)

    likely = _OWN * present + _FORMULA * of_formula + _PATTERN * of_pattern + _ILLNESS * of_illness
    return {
        "signs": odds(likely, 1 - who - examined),
        "tongue and pulse": odds(likely, examined),
        "who": odds(likely, who),
        "formula's other uses": odds(of_formula + 0.2 * usual, 1 - who),
        "pattern": odds(of_pattern + 0.2 * usual, 1 - who),
        "chief complaint": met(known.chief, known.telling * (1 - who)),
        "leading findings": met(known.leading, known.telling),
        "picture met": 3 * met(known.present, known.telling),
        "for someone else": known.chief.sums(who * (1 - has)),
        "both deny": known.denied.sums(known.row(case.findings.denied)),
        "size": np.log1p(known.present.sums(np.ones_like(has))),
    }


def _shared_wording(pieces: set[str]) -> Numbers:
    """What the vocabulary has no finding for still counts, the more the rarer it is."""
    holding = profiles().holding(sorted(pieces))
    counts = holding.sum(axis=1)
    rarity = np.log(holding.shape[1] / np.maximum(counts, 1)) * (counts > 0)
    shared: Numbers = 2 * rarity**2 @ holding / (np.linalg.norm(rarity) + 1e-3) / np.sqrt(profiles().lengths)
    return shared
