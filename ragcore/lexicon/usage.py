"""How today's textbooks use the formulas: a bridge from a person's findings to the books, and never the evidence."""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ..compiled import compiled
from .findings import Findings, read_findings
from .vocabulary import rows

DATA = Path(__file__).with_name("data")
_HOT_OR_COLD = {"寒": -1, "热": 1}


class Pattern(NamedTuple):
    name: str
    plain: str
    # Any of 寒, 热, 虚 and 实.
    nature: str

    @property
    def heat(self) -> int:
        """1 if it is hot, -1 if cold, and 0 if it is both or neither."""
        return sum(_HOT_OR_COLD.get(character, 0) for character in self.nature)


class Illness(NamedTuple):
    name: str
    # The complaints of the lexicon that its table answers.
    complaints: tuple[str, ...]
    # What all its patterns show. A group of formulas has none.
    chief: str


class Picture(Struct, frozen=True, eq=False, dict=True, array_like=True):
    """One pattern of one illness, or one use of a formula."""

    # Its place among all the pictures.
    number: int
    illness: Illness
    pattern: Pattern
    # The formulas that are given first, together; and those that may stand in for them.
    first: tuple[str, ...]
    others: tuple[str, ...]
    described: str

    @property
    def formulas(self) -> tuple[str, ...]:
        return self.first + self.others

    @cached_property
    def text(self) -> str:
        return f"{self.illness.chief}，{self.described}".lstrip("，")

    @cached_property
    def findings(self) -> Findings:
        return read_findings(self.text)


@cache
def patterns() -> dict[str, Pattern]:
    return {name: Pattern(name, plain, nature) for _, (name, nature, plain) in rows(DATA / "patterns.txt", 3)}


@compiled
def pictures() -> list[Picture]:
    found: list[Picture] = []
    for path in sorted((DATA / "usage").glob("*.txt")):
        for group, (pattern, formulas, described) in rows(path, 3):
            first, *others = formulas.split()
            given = tuple(first.split("+")), tuple(others)
            found.append(Picture(len(found), _illness(group), patterns()[pattern], *given, described))
    return found


@lru_cache(maxsize=2000)
def pictures_of(complaint: str) -> list[Picture]:
    """Those of the illnesses that answer it."""
    return [picture for picture in pictures() if complaint in picture.illness.complaints]


@cache
def _illness(heading: str) -> Illness:
    names, _, chief = heading.partition(": ")
    return Illness(names.split()[0], tuple(names.split()), chief)
