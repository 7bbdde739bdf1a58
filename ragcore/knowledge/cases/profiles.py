"""Today's pictures as rows of numbers, with one column for each finding."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, cached_property
from math import fsum
from typing import Literal, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ...compiled import compiled
from ...lexicon.findings import read_findings
from ...lexicon.usage import pictures
from ...lexicon.vocabulary import vocabulary
from ...text import fold

Numbers = NDArray[np.float32]
Places = NDArray[np.intp]
Pool = Literal["formula", "pattern", "illness"]
POOLS: tuple[Pool, ...] = ("formula", "pattern", "illness")
_LEADING_FINDINGS = 3


class Marks(Struct, frozen=True, dict=True):
    """Which findings each picture has: a matrix of ones and zeros, of which only the places of the ones are kept."""

    height: int
    packed: bytes

    @classmethod
    def of(cls, named: Sequence[Iterable[str]]) -> Self:
        columns = _columns()
        ones = sorted({(row, columns[name]) for row, names in enumerate(named) for name in names})
        return cls(len(named), np.array(ones, "<u2").T.tobytes())

    @cached_property
    def places(self) -> Places:
        """The row of each one, and its column."""
        return np.frombuffer(self.packed, "<u2").reshape(2, -1).astype(np.intp)

    def sums(self, weights: Numbers) -> Numbers:
        """For each picture, the sum of its findings' weights."""
        rows, columns = self.places
        return np.bincount(rows, weights[columns], self.height).astype(np.float32)

    def counts(self, among: NDArray[np.bool_]) -> Numbers:
        """For each finding, how many of these pictures have it."""
        rows, columns = self.places
        return np.bincount(columns[among[rows]], minlength=len(_columns())).astype(np.float32)

    def at(self, wanted: Places) -> Numbers:
        """These columns in full. They must be in order."""
        rows, columns = self.places[:, np.isin(self.places[1], wanted, kind="table")]
        matrix = np.zeros((self.height, len(wanted)), np.float32)
        matrix[rows, np.searchsorted(wanted, columns)] = 1
        return matrix


class _Tables(Struct, frozen=True):
    present: Marks
    denied: Marks
    chief: Marks
    leading: Marks
    # For each picture, the number of its formula, of its pattern and of its illness.
    pools: dict[Pool, list[int]]
    uses: dict[str, int]
    texts: str


@cache
def _columns() -> dict[str, int]:
    return {name: column for column, name in enumerate(vocabulary().findings)}


@compiled
def _tables() -> _Tables:
    every, with_kinds = pictures(), vocabulary().with_kinds
    named = (f"{p.text},{p.pattern.name},{p.illness.name if p.illness.chief else ''}" for p in every)
    return _Tables(
        present=Marks.of([with_kinds(picture.findings.present) for picture in every]),
        denied=Marks.of([picture.findings.denied for picture in every]),
        chief=Marks.of([with_kinds(read_findings(picture.illness.chief).present) for picture in every]),
        leading=Marks.of([picture.findings.present[:_LEADING_FINDINGS] for picture in every]),
        pools={
            "formula": _numbered([picture.first[0] for picture in every]),
            "pattern": _numbered([picture.pattern for picture in every]),
            "illness": _numbered([picture.illness if picture.illness.chief else picture for picture in every]),
        },
        uses=Counter(formula for picture in every for formula in picture.formulas),
        texts=wording("".join(f"{text}\n" for text in named)),
    )


def _numbered(keys: Sequence[Hashable]) -> list[int]:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return [numbers[key] for key in keys]


class Profiles:
    def __init__(self) -> None:
        tables = _tables()
        self.pictures, self.columns = pictures(), _columns()
        self.names = list(self.columns)
        self.present, self.denied, self.leading = tables.present, tables.denied, tables.leading
        # The findings that make the illness what it is.
        self.chief = tables.chief
        self.uses = tables.uses
        self._pools = {pool: np.array(numbers) for pool, numbers in tables.pools.items()}
        # The share of pictures that have each finding. The rarer it is, the more it tells.
        counts = self.present.counts(np.ones(len(self.pictures), bool))
        self.usual: Numbers = (counts + np.float32(1)) / np.float32(len(self.pictures))
        self.telling: Numbers = -np.log(self.usual)
        self._weights: dict[str, float] = dict(zip(self.names, self.telling.tolist(), strict=True))

    def row(self, names: Iterable[str]) -> Numbers:
        row = np.zeros(len(self.names), np.float32)
        row[[self.columns[name] for name in names]] = 1
        return row

    def weight(self, names: Iterable[str]) -> float:
        """Summed exactly, so that the order of a set cannot break a tie."""
        return fsum(self._weights[name] for name in names)

    def in_groups(self, *groups: str) -> Numbers:
        return self.row(name for name, finding in vocabulary().findings.items() if finding.group in groups)

    def pooled(self, pool: Pool, matrix: Numbers) -> Numbers:
        """For each picture, the mean of the rows of all those that share its formula, its pattern or its illness."""
        own = self._pools[pool]
        sizes = np.bincount(own)
        sums = np.array([np.bincount(own, column) for column in matrix.T]).reshape(-1, len(sizes))
        pooled: Numbers = (sums / sizes).T.astype(np.float32)[own]
        return pooled

    def of_pattern(self, number: int) -> Numbers:
        """How typical each finding is of this picture's pattern."""
        alike = self._pools["pattern"] == self._pools["pattern"][number]
        return self.present.counts(alike) / np.float32(alike.sum())

    @cached_property
    def heat(self) -> Numbers:
        """How far each finding speaks for heat (above 0) or for cold."""
        natures = np.array([picture.pattern.heat for picture in self.pictures])
        hot, cold = (self.present.counts(natures == n) / np.float32(np.sum(natures == n)) + 0.02 for n in (1, -1))
        heat: Numbers = np.log(hot / cold)
        return heat

    def holding(self, pieces: Sequence[str]) -> Numbers:
        """For each character or pair, whether each picture's wording has it."""
        codes, owners = self._characters
        places = np.flatnonzero(np.isin(codes, [ord(piece[0]) for piece in pieces], kind="table" if pieces else None))
        firsts, seconds, owners = codes[places], codes[places + 1], owners[places]
        holding = np.zeros((len(pieces), len(self.pictures)), np.float32)
        for row, piece in zip(holding, pieces, strict=True):
            found = firsts == ord(piece[0])
            row[owners[found & (seconds == ord(piece[1])) if piece[1:] else found]] = 1
        return holding

    @cached_property
    def lengths(self) -> Places:
        """Of each picture's wording."""
        return np.array(list(map(len, _tables().texts.split("\n")[:-1])))

    @cached_property
    def _characters(self) -> tuple[NDArray[np.uint32], Places]:
        """All the wordings as code points, and the picture of each."""
        codes = np.frombuffer(_tables().texts.encode("utf-32-le"), "<u4")
        return codes, np.repeat(np.arange(len(self.pictures)), self.lengths + 1)


def wording(text: str) -> str:
    return fold(text).replace("疼", "痛")


@cache
def profiles() -> Profiles:
    return Profiles()
