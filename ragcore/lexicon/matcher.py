"""The one term matcher, for questions, facts and glosses."""

from collections.abc import Mapping
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

Meaning = TypeVar("Meaning")


class Term(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meaning: Meaning


class Terms(Generic[Meaning]):
    """Finds known terms in a text. Both must be folded alike; folding keeps offsets, so they hold in the original."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self.meanings = meanings
        self._terms, self._values = list(meanings), list(meanings.values())

    def find(self, text: str) -> list[Term[Meaning]]:
        """From left to right, the longest term at each place."""
        return [Term(a, b, self._values[n]) for n, a, b in self._longest.find_matches_as_indexes(text)]

    def find_all(self, text: str) -> list[Term[Meaning]]:
        """Every occurrence, those inside or across another term too, in the order of their ends."""
        return [Term(a, b, self._values[n]) for n, a, b in self._every.find_matches_as_indexes(text, overlapping=True)]

    @cached_property
    def _longest(self) -> AhoCorasick:
        return AhoCorasick(self._terms, MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)

    @cached_property
    def _every(self) -> AhoCorasick:
        return AhoCorasick(self._terms, MatchKind.Standard, False, Implementation.ContiguousNFA)
