"""Advice to leave a treatment, put off care or take a remedy, and promises of safety or a cure.

No list of words finds these, so a classifier does (scripts/statements).
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ....encoders.linear import LinearClassifier
from .features import features
from .statement import Statement, sentences_of

WEIGHTS = Path(__file__).with_name("advice.safetensors")
HARMFUL = "harmful"
LEAST_ODDS = 0.6


def harmful_advice(statement: Statement) -> Iterator[str]:
    for sentence in sentences_of(statement.folded):
        if _model().probabilities(features(sentence))[HARMFUL] >= LEAST_ODDS:
            yield (
                f"“{sentence[:60]}”像是劝人停药、缓就医或自行用药，或在担保安全、疗效；"
                "请改成转述（写明是谁的说法）或告诫，否则删去"
            )


@cache
def _model() -> LinearClassifier:
    return LinearClassifier(WEIGHTS)
