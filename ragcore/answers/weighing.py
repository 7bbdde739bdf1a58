"""How well the evidence bears out each option of a multiple-choice question, judged by wording and nearness alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..books import Passage
from ..question.intent import Intent
from ..question.options import phrases_of
from ..store.words import WordIndex
from ..text import Span, bigrams, fold, key

Floats = NDArray[np.float64]

_CLAUSE = re.compile(r"([^,。;:!?、\s]+)([,。;:!?、\s]*)")
# Distance is counted in pauses: a comma is 1, and unrelated passages are out of each other's reach.
_SEMICOLON, _FULL_STOP, _APART = 2, 5, 1000
_NEAR, _WIDE, _SAME_CLAUSE = 4, 40, 0.3
# A word weighs its rarity up to a limit, a pair less since its characters count too, an echo of the stem little.
_RAREST, _PAIR, _ECHO = 7, 0.6, 0.2
# What an alignment pays for each character or pause that it skips, inside a phrase and between two.
_GAP, _ELISION = 0.5, 0.05
# What a matched character earns when the one before it did not match.
_LONE = 0.6
# Wordings of about these weights are unlikely to be found by chance: a few characters, and a dozen.
_TELLING_STEM, _TELLING_OPTION = 15, 50


@dataclass(frozen=True, slots=True)
class Place:
    passage: Passage
    span: Span


@dataclass(frozen=True, slots=True)
class Backing:
    """Three measures from 0 to 1, and where the option is best borne out."""

    # How much of what sets it apart from the others stands right beside the stem's words.
    beside: float
    # How much of it stands in order somewhere in the stem's surroundings.
    in_context: float
    # Whether it is a quotation, word for word and too long for chance.
    verbatim: float
    place: Place


def weigh(
    intent: Intent, texts: Sequence[str], passages: Iterable[Passage], words: WordIndex
) -> tuple[Place, list[Backing]]:
    """Where the evidence speaks of the stem, and its backing for each of the texts."""
    evidence = _Evidence(intent, passages)
    options = [phrases_of(text) for text in texts]
    stem, *own = (set(_grams(phrases)) for phrases in (intent.phrases, *options))
    grams = sorted(stem.union(*own))
    rarity = {gram: min(words.rarity(gram), _RAREST) for gram in grams}
    weights = np.array([rarity[gram] * (_PAIR if len(gram) > 1 else 1) for gram in grams])
    in_stem = np.array([gram in stem for gram in grams], bool)
    in_option = np.array([[gram in mine for gram in grams] for mine in own], bool)
    lacking = 1 - in_option.mean(axis=0)

    distances = evidence.distances(grams)
    near = (1 - _SAME_CLAUSE) / (1 + (distances / _NEAR) ** 2) + _SAME_CLAUSE * (distances == 0)
    wide = 1 / (1 + (distances / _WIDE) ** 2)
    # What all the options share belongs to the question.
    asked = weights * (in_stem | (lacking == 0))
    gathered = asked @ near * evidence.standing
    focus, trust = _peaked(gathered, 6), 1 - np.exp(-gathered.max() / _TELLING_STEM)
    context = _peaked(asked @ wide * evidence.standing, 1.5)
    distinctive = in_option * weights * lacking
    presences = distinctive * np.where(in_stem, _ECHO, 1) @ near / (distinctive.sum(axis=1, keepdims=True) + 1e-9)

    backings = []
    for phrases, presence in zip(options, presences, strict=True):
        total = sum(rarity[character] + 1 for phrase in phrases for character in phrase)
        aligned = evidence.align(phrases, rarity) / max(total, 1)
        in_context = aligned**4 * context
        verbatim = aligned**14 * evidence.standing * (1 - np.exp(-total / _TELLING_OPTION))
        best = int(np.argmax(presence * focus + in_context + verbatim))
        place = evidence.place(best, len("".join(phrases)))
        backings.append(Backing(trust * presence @ focus / focus.sum(), in_context.max(), verbatim.max(), place))
    return evidence.place(int(focus.argmax()), 1), backings


class _Evidence:
    """The passages as one row of clauses, in the order of their books."""

    def __init__(self, intent: Intent, passages: Iterable[Passage]) -> None:
        self._places: list[Place] = []
        self._keys: list[str] = []
        pauses, standing, last = [], [], None
        for passage in sorted(passages, key=lambda passage: passage.row):
            pause = _FULL_STOP if last == (passage.row - 1, passage.section) else _APART
            worth = _standing(intent, passage)
            for clause in _CLAUSE.finditer(fold(passage.text)):
                if bare := key(clause[1]):
                    self._places.append(Place(passage, clause.span(1)))
                    self._keys.append(bare)
                    pauses.append(pause)
                    standing.append(worth)
                pause = _FULL_STOP if clause[2].strip(",;:、 ") else _SEMICOLON if ";" in clause[2] else 1
            last = passage.row, passage.section
        self.standing: Floats = np.array(standing)
        self._positions = np.cumsum(pauses, dtype=float)
        lengths = np.array([len(bare) for bare in self._keys])
        self._starts = np.cumsum(lengths) - lengths
        self._codes = np.frombuffer("".join(self._keys).encode("utf-32-le"), np.uint32)
        self._steps = np.arange(len(self._codes)) + np.repeat(self._positions, lengths)

    def distances(self, grams: Sequence[str]) -> Floats:
        """From every clause to the nearest one that holds each gram."""
        rows = {gram: row for row, gram in enumerate(grams)}
        holds = np.zeros((len(grams), len(self._keys)), bool)
        for column, bare in enumerate(self._keys):
            for gram in rows.keys() & _grams([bare]):
                holds[rows[gram], column] = True
        before = np.maximum.accumulate(np.where(holds, self._positions, -np.inf), axis=1)
        after = np.minimum.accumulate(np.where(holds, self._positions, np.inf)[:, ::-1], axis=1)[:, ::-1]
        nearest: Floats = np.minimum(self._positions - before, after - self._positions)
        return nearest

    def align(self, phrases: Sequence[str], rarity: dict[str, float]) -> Floats:
        """For each clause, the best alignment of the phrases that ends there: Smith-Waterman, a row at a time."""
        scores = np.zeros(len(self._codes))
        gaps, elisions = _GAP * self._steps, _ELISION * self._steps
        for number, phrase in enumerate(phrases, 1):
            follows = np.ones(len(scores), bool)
            for index, character in enumerate(phrase, 1):
                matches = self._codes == ord(character)
                gains = matches * np.where(follows, 1, _LONE) * (rarity[character] + 1)
                scores = np.maximum(scores, np.append(0, scores[:-1]) + gains)
                costs = elisions if index == len(phrase) and number < len(phrases) else gaps
                scores = np.maximum.accumulate(scores + costs) - costs
                follows = np.append(False, matches[:-1])
        return np.maximum.reduceat(scores, self._starts)

    def place(self, last: int, length: int) -> Place:
        """The clauses of one passage that end with this one and hold about so many characters."""
        first, end = last, self._places[last]
        while first and sum(map(len, self._keys[first : last + 1])) < length:
            if self._places[first - 1].passage is not end.passage:
                break
            first -= 1
        return Place(end.passage, (self._places[first].span[0], end.span[1]))


def _standing(intent: Intent, passage: Passage) -> float:
    """The chapter or book that the question names counts for most, and another book for least."""
    named = passage.book in intent.books
    if any(passage.row in section.rows for section in intent.sections) or (named and not intent.sections):
        return 1.0
    return 0.8 if named or (not intent.books and passage.book.is_canon) else 0.65


def _grams(phrases: Sequence[str]) -> list[str]:
    return [gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))]


def _peaked(values: Floats, sharpness: float) -> Floats:
    peaked: Floats = ((values + 1e-9) / (values.max() + 1e-9)) ** sharpness
    return peaked
