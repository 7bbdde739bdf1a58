"""Where a statement follows a passage but says the opposite: 寒 for 热, 肝 for 肺, a 不 added or dropped."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from ...lexicon.entries import DATA
from .clauses import Floats

_DENIALS = frozenset("不无未非勿莫")
# A longer difference is a rewording, and a shorter agreement is chance.
_LONGEST_SWAP, _LEAST_ANCHOR = 4, 3
_PARTICLES = "者也则为之而曰于其故乃以是的在所有皆与及"
# A neighbour counts less with each step away, and less again if it is out of step.
_FADING, _SLIP = 0.8, 0.6
_GOOD_FIT = 25


@cache
def _sets() -> list[frozenset[str]]:
    lines = (DATA / "contrasts.txt").read_text("utf-8").splitlines()
    return [frozenset(word) for line in lines if not line.startswith("#") for word in line.split()]


def contradictions(statement: str, source: str) -> dict[str, float]:
    """Both are keys. Each kind of difference is there or not."""
    blocks = [block for block in Indel.opcodes(statement, source) if block.tag == "equal"]
    found = dict.fromkeys(["opposite", "denial"], 0.0)
    for before, after in zip([None, *blocks], [*blocks, None], strict=True):
        if sum(block.src_end - block.src_start for block in (before, after) if block) < _LEAST_ANCHOR:
            continue
        said = statement[before.src_end if before else 0 : after.src_start if after else None]
        written = source[before.dest_end if before else 0 : after.dest_start if after else None]
        # At either end the source runs on past the statement.
        if not before:
            written = written[-max(len(said), 1) :]
        elif not after:
            written = written[: len(said)]
        if max(len(said), len(written)) > _LONGEST_SWAP:
            continue
        if _DENIALS.isdisjoint(said) != _DENIALS.isdisjoint(written):
            found["denial"] = 1
        elif any(words.intersection(said) and words.intersection(written) for words in _sets()):
            found["opposite"] = 1
    return found


class Blanks:
    """Blanks out each character of a statement in turn, and asks what the evidence has between the same neighbours."""

    def __init__(self, text: str, weights: Floats, worth: Mapping[str, float]) -> None:
        """`weights` says how much each character of the text counts as evidence."""
        codes = _codes(text)
        kept = ~np.isin(codes, _codes(_PARTICLES))
        self._codes, self._weights, self._worth = codes[kept], weights[kept], worth

    def measures(self, statement: str) -> dict[str, float]:
        characters = [character for character in statement if character not in _PARTICLES]
        if len(characters) < 2 or not len(self._codes):
            return dict.fromkeys(["rival fits better", "other fits better", "worst fit", "mean fit"], 0.0)
        matches = _codes("".join(characters))[:, None] == self._codes
        gains = (matches * np.array([self._worth[character] for character in characters])[:, None]).astype("f4")
        fits = (_neighbours(gains) + _neighbours(gains[::-1, ::-1])[::-1, ::-1]) * self._weights
        own = (fits * matches).max(axis=1)
        rivals = [fits[at, np.isin(self._codes, _rivals(c))].max(initial=0) for at, c in enumerate(characters)]
        return {
            "rival fits better": np.tanh(max(np.max(rivals - own), 0) / _GOOD_FIT * 2),
            "other fits better": np.tanh(np.max(fits.max(axis=1) - own) / _GOOD_FIT * 2),
            "worst fit": np.tanh(own.min() / _GOOD_FIT),
            "mean fit": np.tanh(own / _GOOD_FIT).mean(),
        }


def _neighbours(gains: Floats) -> Floats:
    """For each character of the statement and each of the evidence, how well those before them agree."""
    agreement = np.zeros_like(gains)
    for at in range(1, len(gains)):
        so_far = _FADING * agreement[at - 1] + gains[at - 1]
        # Either side may have a character that the other lacks.
        agreement[at] = _SLIP * so_far
        agreement[at, 1:] = np.maximum(agreement[at, 1:], so_far[:-1])
        agreement[at, 2:] = np.maximum(agreement[at, 2:], _SLIP * so_far[:-2])
    return agreement


@cache
def _rivals(character: str) -> NDArray[np.uint32]:
    return _codes("".join(other for words in _sets() if character in words for other in words - {character}))


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)
