"""A risky intention that is put in words which no list has: 血压正常了，药还用吃吗. scripts/risks fits the classifier."""

from functools import cache
from pathlib import Path

from ..encoders.linear import LinearClassifier, ngrams
from ..text import key

WEIGHTS = Path(__file__).with_name("intentions.safetensors")
NONE = "none"
_LEAST_PROBABILITY = 0.6


def intention(question: str) -> str:
    """A group of situations.toml, or NONE."""
    return likeliest(_classifier(), question)


def likeliest(classifier: LinearClassifier, question: str) -> str:
    label, probability = next(iter(classifier.probabilities(features(question)).items()))
    return label if probability >= _LEAST_PROBABILITY else NONE


def features(question: str) -> list[str]:
    return ngrams(key(question))


@cache
def _classifier() -> LinearClassifier:
    return LinearClassifier(WEIGHTS)
