"""The one scorer: a small network from a sentence's features to the log odds that it answers the question.

scripts/ranking fits its weights.
"""

from functools import cache, cached_property
from pathlib import Path

import numpy as np
from safetensors import safe_open

from .sentences import Features, Floats

WEIGHTS = Path(__file__).with_name("scorer.safetensors")


def matrix(features: Features, names: list[str]) -> Floats:
    """A row for each sentence."""
    values = np.empty((len(names), len(features[names[0]])), np.float32)
    for row, name in zip(values, names, strict=True):
        row[:] = features[name]
    return values.T


class Scorer:
    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            self.names: list[str] = file.metadata()["features"].split("\t")
            self._hidden, self._bias, self._output, self._offset = map(
                file.get_tensor, ("hidden", "bias", "output", "offset")
            )

    def scores(self, values: Floats) -> Floats:
        scores: Floats = np.tanh(values @ self._hidden + self._bias) @ self._output + self._offset
        return scores

    def parts(self, values: Floats) -> dict[str, float]:
        """What one sentence's score would lose without each group of features."""
        groups = np.array([name.partition(":")[0] for name in self.names])
        names = [group for group in dict.fromkeys(groups.tolist()) if group not in ("question", "facts")]
        without = values * np.array([groups != name for name in names], np.float32)
        return dict(zip(names, (self.scores(values) - self.scores(without)).tolist(), strict=True))

    @cached_property
    def columns(self) -> dict[str, int]:
        """By a feature's name without its group."""
        return {name.partition(": ")[2]: column for column, name in enumerate(self.names)}


@cache
def scorer() -> Scorer:
    return Scorer(WEIGHTS)
