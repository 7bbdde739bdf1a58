"""Today's pictures as rows of numbers, with one column for each finding."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, cached_property
from math import fsum

import numpy as np
from numpy.typing import NDArray

from ...lexicon.findings import read_findings
from ...lexicon.usage import pictures
from ...lexicon.vocabulary import vocabulary
from ...text import fold

Numbers = NDArray[np.float32]
_LEADING_FINDINGS = 3


class Profiles:
    def __init__(self) -> None:
        known = vocabulary()
        self.pictures = pictures()
        self.names = list(known.findings)
        self.columns = {name: column for column, name in enumerate(self.names)}
        self.present = self.rows(known.with_kinds(picture.findings.present) for picture in self.pictures)
        self.uses = Counter(formula for picture in self.pictures for formula in picture.formulas)
        # The share of pictures that have each finding. The rarer it is, the more it tells.
        self.usual: Numbers = (self.present.sum(axis=0) + 1) / len(self.pictures)
        self.telling: Numbers = -np.log(self.usual)

    def rows(self, named: Iterable[Iterable[str]]) -> Numbers:
        places = [[self.columns[name] for name in names] for names in named]
        rows = np.zeros((len(places), len(self.names)), np.float32)
        rows[[row for row, own in enumerate(places) for _ in own], [column for own in places for column in own]] = 1
        return rows

    def row(self, names: Iterable[str]) -> Numbers:
        row: Numbers = self.rows([names])[0]
        return row

    def weight(self, names: Iterable[str]) -> float:
        """Summed exactly, so that the order of a set cannot break a tie."""
        return fsum(self.telling[self.columns[name]] for name in names)

    def in_groups(self, *groups: str) -> Numbers:
        return self.row(name for name, finding in vocabulary().findings.items() if finding.group in groups)

    @cached_property
    def denied(self) -> Numbers:
        return self.rows(picture.findings.denied for picture in self.pictures)

    @cached_property
    def chief(self) -> Numbers:
        """The findings that make the illness what it is."""
        told = {text: read_findings(text).present for text in {picture.illness.chief for picture in self.pictures}}
        return self.rows(vocabulary().with_kinds(told[picture.illness.chief]) for picture in self.pictures)

    @cached_property
    def leading(self) -> Numbers:
        return self.rows(picture.findings.present[:_LEADING_FINDINGS] for picture in self.pictures)

    @cached_property
    def of_formula(self) -> Numbers:
        return self._pooled([picture.first[0] for picture in self.pictures])

    @cached_property
    def of_pattern(self) -> Numbers:
        return self._pooled([picture.pattern for picture in self.pictures])

    @cached_property
    def of_illness(self) -> Numbers:
        return self._pooled([picture.illness if picture.illness.chief else picture for picture in self.pictures])

    @cached_property
    def heat(self) -> Numbers:
        """How far each finding speaks for heat (above 0) or for cold."""
        natures = np.array([picture.pattern.heat for picture in self.pictures])
        hot, cold = (self.present[natures == nature].mean(axis=0) + 0.02 for nature in (1, -1))
        heat: Numbers = np.log(hot / cold)
        return heat

    @cached_property
    def texts(self) -> list[str]:
        named = (f"{p.text},{p.pattern.name},{p.illness.name if p.illness.chief else ''}" for p in self.pictures)
        return wording("\n".join(named)).split("\n")

    def _pooled(self, keys: Sequence[Hashable]) -> Numbers:
        """For each picture, the mean of all those that share its key."""
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        own = np.array([numbers[key] for key in keys])
        sizes = np.bincount(own)
        sums = np.add.reduceat(self.present[np.argsort(own)], np.cumsum(sizes) - sizes)
        pooled: Numbers = (sums / sizes[:, None]).astype(np.float32)[own]
        return pooled


def wording(text: str) -> str:
    return fold(text).replace("疼", "痛")


@cache
def profiles() -> Profiles:
    return Profiles()
