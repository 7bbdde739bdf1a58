"""The evidence as one row of clauses, in which nearness and alignment can be measured."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ...books import Passage
from ...question.intent import Intent
from ...regex import regex
from ...text import Span, bigrams, fold, key

Floats = NDArray[np.float64]

_CLAUSE = regex(r"([^,。;:!?、\s]+)([,。;:!?、\s]*)")
# A paragraph that begins so is still on the subject of the one before.
_GOES_ON = regex("其|是|此|为此")
# Distance is counted in pauses: a comma is 1, and unrelated passages are out of each other's reach.
_SEMICOLON, _FULL_STOP, _APART = 2, 5, 1000
# What an alignment pays for each character or pause that it skips, inside a phrase and between two.
_GAP, _ELISION = 0.5, 0.05
# What a matched character earns when the one before it did not match.
_LONE = 0.6
# Characters that editions, and examiners, write for each other.
_SAME = str.maketrans("荣写输支鬲疼", "营泻俞肢膈痛")


class Place(Struct, frozen=True):
    passage: Passage
    span: Span


def alike(folded: str) -> str:
    return folded.translate(_SAME)


def grams_of(phrases: Iterable[str]) -> list[str]:
    return [gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))]


class Clauses:
    """In the order of their books."""

    def __init__(self, intent: Intent, passages: Iterable[Passage]) -> None:
        self._places: list[Place] = []
        self.keys: list[str] = []
        # For each clause, the one that opens its paragraph, where a book names its subject.
        self.openings: list[int] = []
        pauses, standing, last, opening = [], [], None, 0
        for passage in sorted(passages, key=lambda passage: passage.row):
            pause = _FULL_STOP if last == (passage.row - 1, passage.section) else _APART
            worth = _standing(intent, passage)
            if pause == _APART or not _GOES_ON.match(passage.text):
                opening = len(self.keys)
            for clause in _CLAUSE.finditer(fold(passage.text)):
                if bare := alike(key(clause[1])):
                    self._places.append(Place(passage, clause.span(1)))
                    self.keys.append(bare)
                    pauses.append(pause)
                    standing.append(worth)
                    self.openings.append(opening)
                if "\n" in clause[2] and not _GOES_ON.match(passage.text, clause.end()):
                    opening = len(self.keys)
                pause = _FULL_STOP if clause[2].strip(",;:、 ") else _SEMICOLON if ";" in clause[2] else 1
            last = passage.row, passage.section
        self.standing: Floats = np.array(standing)
        self._positions = np.cumsum(pauses, dtype=float)
        lengths = np.array([len(bare) for bare in self.keys], int)
        self._starts = np.cumsum(lengths) - lengths
        self._codes = np.frombuffer("".join(self.keys).encode("utf-32-le"), np.uint32)
        self.lengths = lengths
        self.text = "".join(self.keys)
        self._steps = np.arange(len(self._codes)) + np.repeat(self._positions, lengths)

    def distances(self, grams: Sequence[str]) -> tuple[Floats, Floats]:
        """From every clause to the nearest one that holds each gram: looking back, and looking ahead."""
        holds = np.zeros((len(grams), len(self.keys)), bool)
        spaced, clause_at = " ".join(self.keys), np.repeat(np.arange(len(self.keys)), self.lengths + 1)
        for row, gram in enumerate(grams):
            ends = np.cumsum([len(part) + len(gram) for part in spaced.split(gram)[:-1]], dtype=int)
            holds[row, clause_at[ends - 1]] = True
        before = np.maximum.accumulate(np.where(holds, self._positions, -np.inf), axis=1)
        after = np.minimum.accumulate(np.where(holds, self._positions, np.inf)[:, ::-1], axis=1)[:, ::-1]
        return self._positions - before, after - self._positions

    def align(self, phrases: Sequence[str], worth: Mapping[str, float]) -> Floats:
        """For each clause, the best alignment of the phrases that ends there: Smith-Waterman, a row at a time."""
        scores = np.zeros(len(self._codes))
        gaps, elisions = _GAP * self._steps, _ELISION * self._steps
        for number, phrase in enumerate(phrases, 1):
            before = None
            for index, character in enumerate(phrase, 1):
                at = np.flatnonzero(self._codes == ord(character))
                gains = 1.0 if before is None else np.where(self._codes[at - 1] == before, 1, _LONE)
                scores[at] = np.maximum(scores[at], scores[at - 1] * (at > 0) + gains * worth[character])
                costs = elisions if index == len(phrase) and number < len(phrases) else gaps
                scores = np.maximum.accumulate(scores + costs) - costs
                before = ord(character)
        return np.maximum.reduceat(scores, self._starts)

    def around(self, last: int, length: int) -> str:
        """About so many characters up to the end of this clause, and the clause after it."""
        return "".join(self.keys[self._first(last, length) : last + 2])

    def place(self, last: int, length: int) -> Place:
        """The clauses of one passage that end with this one and hold about so many characters."""
        end = self._places[last]
        return Place(end.passage, (self._places[self._first(last, length)].span[0], end.span[1]))

    def _first(self, last: int, length: int) -> int:
        first, passage = last, self._places[last].passage
        while first and self._places[first - 1].passage is passage:
            if sum(map(len, self.keys[first : last + 1])) >= length:
                break
            first -= 1
        return first


def _standing(intent: Intent, passage: Passage) -> float:
    """The chapter or book that the question names counts for most, and another book for least."""
    named = passage.book in intent.books
    if any(passage.row in section.rows for section in intent.sections) or (named and not intent.sections):
        return 1.0
    return 0.8 if named or passage.book.is_canon else 0.65
