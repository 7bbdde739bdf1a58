"""A linear classifier over named features, such as a text's character n-grams. scripts/linear.py fits one."""

from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .tensors import mapped


def ngrams(text: str, longest: int = 3) -> list[str]:
    """With ^ and $ for the text's two ends."""
    marked = f"^{text}$"
    return [marked[at : at + size] for size in range(1, longest + 1) for at in range(len(marked) - size + 1)]


def hashed(features: Iterable[str]) -> NDArray[np.uint32]:
    """The file holds no feature's name, which keeps it small and quick to open."""
    return np.array(sorted({crc32(feature.encode()) for feature in features}), np.uint32)


def strength(count: int) -> float:
    """What each of so many features counts for, so that a long text is no surer than a short one."""
    return float(max(count, 1) ** -0.5)


class LinearClassifier:
    def __init__(self, path: Path) -> None:
        tensors, metadata = mapped(path)
        self.labels = metadata["labels"].split("\t")
        self._known, self._weights, self._bias = tensors["features"], tensors["weights"], tensors["bias"]

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        """By label, the likeliest first."""
        codes = hashed(features)
        places = np.searchsorted(self._known, codes).clip(max=len(self._known) - 1)
        rows = self._weights[places[self._known[places] == codes]]
        logits = rows.sum(axis=0, dtype=np.float32) * strength(len(codes)) + self._bias
        odds = np.exp(logits - logits.max())
        return dict(sorted(zip(self.labels, (odds / odds.sum()).tolist(), strict=True), key=lambda pair: -pair[1]))
