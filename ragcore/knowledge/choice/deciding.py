"""From the measures of each statement to the odds of each option, with weights fitted by scripts/exam.py."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from ...books import Passage
from ...question.intent import Intent, Option
from ...question.statements import Picked, Statements, statements_of
from ...store import Snapshot
from .clauses import Floats, Place
from .measures import Measured, measure

WEIGHTS = Path(__file__).with_name("weights.json")
# However weak its rivals are, an option is not chosen unless a statement that it affirms has this much of one of these.
_GROUNDS, _LEAST_GROUND = ("beside", "in context", "verbatim", "in the opening", "recipe agrees"), 0.15
# Keeps a measure that is faint for every statement from looking large for the best of them.
_FAINT = 0.05


class Weights(msgspec.Struct, frozen=True):
    # Log odds that a statement is true, for each unit of a feature.
    features: dict[str, float]
    # The probability from which an option is chosen.
    sure: float


class Judged(Struct, frozen=True):
    label: str
    # Whether the likeliest option takes it to be true.
    holds: bool
    is_backed: bool
    # Whether a recipe says the same of it.
    by_recipe: bool
    # The recipes that settle it, or else the words nearest to it.
    places: tuple[Place, ...]


class Verdict(Struct, frozen=True):
    # None if the evidence does not decide.
    option: Option | None
    statements: Statements
    judged: tuple[Judged, ...]
    # Where the evidence speaks of the stem.
    stem: Place


@cache
def weights() -> Weights:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Weights)


def decide(intent: Intent, passages: Iterable[Passage], snapshot: Snapshot) -> Verdict:
    statements = statements_of(intent.stem, intent.options)
    measured = measure(intent, statements, passages, snapshot)
    picking = sum(weights().features[name] * column for name, column in features(statements, measured).items())
    best, picked, probability = likeliest(statements, np.asarray(picking))
    backed = _backed(measured)
    judged = []
    for index, label in enumerate(statements.labels):
        holds = (index in picked) != statements.wants_wrong
        by_recipe = bool(measured.columns["recipe agrees" if holds else "recipe disagrees"][index])
        judged.append(Judged(label, holds, backed[index], by_recipe, measured.places[index]))
    is_decided = probability >= weights().sure and is_grounded(statements, measured, picked)
    return Verdict(intent.options[best] if is_decided else None, statements, tuple(judged), measured.stem)


def features(statements: Statements, measured: Measured) -> dict[str, Floats]:
    """A value for each statement. They speak for its truth, or against it if the false ones are to be picked."""
    columns = dict(measured.columns)
    columns |= {f"{name}, beside the best": own / (own.max() + _FAINT) for name, own in measured.columns.items()}
    each = np.ones(len(statements.texts))
    columns |= {"is an item": each * (not statements.picks_one), "the false are wanted": each * statements.wants_wrong}
    return {name: -column if statements.wants_wrong else column for name, column in columns.items()}


def likeliest(statements: Statements, picking: Floats) -> tuple[int, Picked, float]:
    """From the log odds that each statement is to be picked: the best option, what it picks, and its probability."""
    odds = [{picked: np.exp(picking[list(picked)].sum()) for picked in meanings} for meanings in statements.meanings]
    totals = np.array([sum(own.values()) for own in odds])
    best = int(totals.argmax())
    return best, max(odds[best], key=odds[best].__getitem__), float(totals[best] / totals.sum())


def is_grounded(statements: Statements, measured: Measured, picked: Picked) -> bool:
    """Whether the books bear out any of the statements that the option takes to be true."""
    return any(backed for index, backed in enumerate(_backed(measured)) if (index in picked) != statements.wants_wrong)


def _backed(measured: Measured) -> list[bool]:
    return [bool(max(row) >= _LEAST_GROUND) for row in zip(*(measured.columns[name] for name in _GROUNDS), strict=True)]
