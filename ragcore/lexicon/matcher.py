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
        # Building an automaton takes as long as looking up so many characters, and a question has fewer.
        self._patience = len(meanings) // 3

    def find(self, text: str) -> list[Term[Meaning]]:
        """From left to right, the longest term at each place."""
        if self._is_worth_an_automaton(text):
            return [Term(a, b, self._values[n]) for n, a, b in self._longest.find_matches_as_indexes(text)]
        found: list[Term[Meaning]] = []
        for term in sorted(self._looked_up(text), key=lambda term: (term.start, -term.end)):
            if not found or term.start >= found[-1].end:
                found.append(term)
        return found

    def find_all(self, text: str) -> list[Term[Meaning]]:
        """Every occurrence, those inside or across another term too, by their ends and then their starts."""
        if not self._is_worth_an_automaton(text):
            return self._looked_up(text)
        found = sorted(self._every.find_matches_as_indexes(text, overlapping=True), key=lambda match: match[:0:-1])
        return [Term(start, end, self._values[n]) for n, start, end in found]

    def _is_worth_an_automaton(self, text: str) -> bool:
        self._patience -= len(text)
        return self._patience < 0

    def _looked_up(self, text: str) -> list[Term[Meaning]]:
        meanings, reach = self.meanings, self._reach
        return [
            Term(start, end, meanings[text[start:end]])
            for end in range(1, len(text) + 1)
            for start in range(max(end - reach, 0), end)
            if text[start:end] in meanings
        ]

    @cached_property
    def _reach(self) -> int:
        return max(map(len, self.meanings), default=0)

    @cached_property
    def _values(self) -> list[Meaning]:
        return list(self.meanings.values())

    @cached_property
    def _longest(self) -> AhoCorasick:
        return AhoCorasick(list(self.meanings), MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)

    @cached_property
    def _every(self) -> AhoCorasick:
        return AhoCorasick(list(self.meanings), MatchKind.Standard, False, Implementation.ContiguousNFA)
