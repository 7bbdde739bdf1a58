"""A risky intention in words that no list has: 血压正常了，药还用吃吗. scripts/risks fits the classifier."""

from functools import cache
from pathlib import Path

from ..encoders.linear import LinearClassifier, ngrams
from ..text import key
from .situations import situation

WEIGHTS = Path(__file__).with_name("intentions.safetensors")
NONE = "none"
# Below a half, since a needless warning costs far less than a missing one.
_LEAST_PROBABILITY = 0.4


def intention(question: str) -> str:
    """A group of situations.toml, or NONE."""
    return likeliest(_classifier(), question)


def likeliest(classifier: LinearClassifier, question: str) -> str:
    label, probability = next(pair for pair in classifier.probabilities(features(question)).items() if pair[0] != NONE)
    return label if probability >= _LEAST_PROBABILITY else NONE


def features(question: str) -> list[str]:
    return [*ngrams(key(question)), *(f"#{group}" for group in situation(question))]


@cache
def _classifier() -> LinearClassifier:
    return LinearClassifier(WEIGHTS)
