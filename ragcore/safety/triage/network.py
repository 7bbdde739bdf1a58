"""The classifier: a small convolutional network beside a linear model of n-grams. scripts/triage trains both."""

from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from safetensors import safe_open

from ...encoders.linear import LinearClassifier
from .words import NO_SIGN, signs

NETWORK = Path(__file__).with_name("network.safetensors")
LINEAR = Path(__file__).with_name("linear.safetensors")
# Each layer reads a token and its two neighbours at this distance, so together they span fifteen tokens.
DILATIONS = (1, 2, 4)
# The row of a token or sign that was not met in training.
UNKNOWN = 0
# Signs further apart than this are not paired, which keeps the time linear in a message's length.
_PAIRED_SIGNS = 8
# The network is the surer of itself, so it has the smaller say. Neither model can rule a label out alone.
_NETWORK_SAY, _LEAST = 0.35, 1e-9

Floats = NDArray[np.float32]


class Reading(Struct, frozen=True):
    # The chance of each label. They sum to one.
    chances: dict[str, float]
    # The chance that it is a case as a clinician or an examiner writes it.
    written: float


def read(words: list[str]) -> Reading:
    """A geometric mean, so that one model's confident slip cannot outweigh the other's flat denial."""
    network, linear = _models()
    reading, by_ngrams = network.read(words), linear.probabilities(features(words))
    odds = {
        label: (own + _LEAST) ** _NETWORK_SAY * (by_ngrams[label] + _LEAST) ** (1 - _NETWORK_SAY)
        for label, own in reading.chances.items()
    }
    total = sum(odds.values())
    return Reading({label: own / total for label, own in odds.items()}, reading.written)


def features(words: list[str]) -> set[str]:
    """Its tokens, their pairs, its signs, and signs that stand near one another."""
    named = [sign for sign, _ in groupby(signs(words)) if sign != NO_SIGN]
    found = {*words, *map(" ".join, pairwise(words)), *(f"#{sign}" for sign in named)}
    for place, sign in enumerate(named, 1):
        found.update("+".join(sorted([sign, other])) for other in named[place : place + _PAIRED_SIGNS])
    return found


class Network:
    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            names = {name: listed.split("\t") for name, listed in file.metadata().items()}
            self._weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
        self.labels: list[str] = names["labels"]
        self._rows = {table: {name: row for row, name in enumerate(names[table])} for table in ("tokens", "signs")}

    def read(self, words: list[str]) -> Reading:
        state = self._embed("tokens", words) + self._embed("signs", signs(words))
        for number, reach in enumerate(DILATIONS):
            wide = np.pad(state, ((reach, reach), (0, 0)))
            window = np.hstack([wide[: -2 * reach], state, wide[2 * reach :]])
            state = state + self._layer(f"layers.{number}", window).clip(min=0)
        found = self._layer("detect", state).clip(min=0).max(axis=0)
        *scores, written = self._layer("output", found + self._layer("combine", found).clip(min=0))
        odds = np.exp(np.array(scores) - max(scores))
        chances = dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))
        # The logistic function, in a form that cannot overflow.
        return Reading(chances, float(1 + np.tanh(written / 2)) / 2)

    def _embed(self, table: str, names: list[str]) -> Floats:
        rows = [self._rows[table].get(name, UNKNOWN) for name in names]
        return np.asarray(self._weights[f"{table}.weight"][rows], np.float32)

    def _layer(self, name: str, inputs: Floats) -> Floats:
        # einsum keeps to one thread. Waking those of the matrix library takes longer than these sums.
        weights, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        outputs: Floats = np.einsum("...i,oi->...o", inputs, weights) + bias
        return outputs


@cache
def _models() -> tuple[Network, LinearClassifier]:
    return Network(NETWORK), LinearClassifier(LINEAR)
