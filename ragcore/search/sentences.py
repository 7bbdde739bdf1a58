"""The candidates' sentences side by side, so that a measure is taken of all of them at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..books import Passage
from ..encoders.static import builtin, unit
from ..text import Span, key, sentence_spans

if TYPE_CHECKING:
    from ..encoders import Vectors

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
# By name: a value for each sentence, or one for them all.
Features = dict[str, Any]
LONGEST_WINDOW = 3
_CODE_BITS, _SHARED_RUN = 21, 5


class Sentences:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        own = list(map(_sentences, passages))
        self.spans: list[Span] = [span for found in own for span, _ in found]
        self.keys: list[str] = [bare for found in own for _, bare in found]
        counts = list(map(len, own))
        # Each sentence's passage, and each passage's first sentence.
        self.owner: Indices = np.repeat(np.arange(len(passages)), counts)
        self.firsts: Indices = np.cumsum(counts) - counts
        self.lengths: Indices = np.array(list(map(len, self.keys)))
        self.text = "".join(self.keys)
        # The sentence of each character of `text`.
        self.sentence_at: Indices = np.repeat(np.arange(len(self.keys)), self.lengths)
        self._starts: Indices = np.cumsum(self.lengths) - self.lengths
        self._codes = _codes(self.text)
        self._neighbours: dict[int, tuple[Indices, Floats]] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def holding(self, grams: Sequence[str]) -> Floats:
        """Whether each sentence holds each character or pair."""
        held = np.zeros((len(self), len(grams)), np.float32)
        if not grams:
            return held
        wanted = np.array([ord(gram[0]) << _CODE_BITS | ord(gram[1]) if gram[1:] else ord(gram) for gram in grams])
        order = np.argsort(wanted)
        for codes in (self._codes, self._codes[:-1] << _CODE_BITS | self._codes[1:]):
            places = order[np.searchsorted(wanted[order], codes).clip(max=len(grams) - 1)]
            found = np.flatnonzero(wanted[places] == codes)
            held[self.sentence_at[found], places[found]] = 1
        return held

    def shifted(self, values: Floats, by: int) -> Floats:
        """The value of the sentence `by` places on, or 0 past the passage's end."""
        if by not in self._neighbours:
            others = np.arange(len(self)) + by
            within = others.clip(0, len(self) - 1)
            self._neighbours[by] = within, ((others == within) & (self.owner[within] == self.owner)).astype(np.float32)
        others, same = self._neighbours[by]
        result: Floats = values[others] * (same if values.ndim == 1 else same[:, None])
        return result

    def best_of_passage(self, values: Floats) -> Floats:
        """For each sentence, the highest value in its passage."""
        return np.maximum.reduceat(values, self.firsts)[self.owner]

    def of_passage_before(self, values: Floats) -> Floats:
        """For each sentence, the highest value in the passage that precedes its own, if that is a candidate."""
        best = np.maximum.reduceat(values, self.firsts).tolist()
        by_row = {passage.row: value for passage, value in zip(self.passages, best, strict=True)}
        return self.of_passage(lambda passage: by_row.get(passage.row - 1, 0))

    def of_passage(self, measure: Callable[[Passage], float]) -> Floats:
        return np.array(list(map(measure, self.passages)), np.float32)[self.owner]

    def cosines(self, texts: Sequence[str]) -> Floats:
        """cosines[t, n, i] is that of text t with sentences i to i + n; -1 where the passage ends before."""
        targets, sums = unit(builtin().encode(texts)), self._sums()
        cosines = np.full((len(texts), LONGEST_WINDOW, len(self)), -1.0, np.float32)
        windows = sums
        for extra in range(min(LONGEST_WINDOW, len(self))):
            windows = windows[:-1] + sums[extra:] if extra else sums
            count, lengths = len(windows), np.sqrt(np.einsum("ij,ij->i", windows, windows)) + 1e-9
            is_whole = self.owner[:count] == self.owner[extra:]
            cosines[:, extra, :count] = np.where(is_whole, targets @ windows.T / lengths, -1)
        return cosines

    def nearest_words(self, words: Vectors) -> Floats:
        """For each sentence and unit vector, its best cosine with a character or a pair of characters there."""
        vectors, places = self._characters
        products, squares = (words @ vectors.T)[:, places], np.einsum("ij,ij->i", vectors, vectors)[places] + 1e-9
        cosines = products / np.sqrt(squares)
        # Two characters' vectors are nearly at right angles.
        pairs = (products[:, :-1] + products[:, 1:]) / np.sqrt(squares[:-1] + squares[1:])
        np.maximum(cosines[:, 1:], pairs, out=cosines[:, 1:])
        best: Floats = np.maximum.reduceat(cosines, self._starts, axis=1).T
        return best

    def echoes(self) -> tuple[Floats, Floats]:
        """How many other passages repeat a run of each sentence's words, and whether an older book's does."""
        sentence = self.sentence_at[: len(self._runs[1])]
        years = np.array([passage.book.year for passage in self.passages])[self.owner[sentence]]
        _, same, repeats = self._runs
        earliest = np.full(len(repeats), years.max(initial=0))
        np.minimum.at(earliest, same, years)
        echoed = np.bincount(sentence, np.log(repeats[same]), len(self)) / self.lengths
        borrowed = np.bincount(sentence, earliest[same] < years, len(self)) / self.lengths
        return echoed.astype(np.float32), borrowed.astype(np.float32)

    def count_runs(self, wanted: NDArray[np.uint32]) -> Floats:
        """How many of these sorted `runs` each sentence has."""
        distinct, same, _ = self._runs
        is_wanted = wanted[np.searchsorted(wanted, distinct).clip(max=len(wanted) - 1)] == distinct
        return np.bincount(self.sentence_at[: len(same)], is_wanted[same], len(self)).astype(np.float32)

    @cached_property
    def _runs(self) -> tuple[NDArray[np.uint32], Indices, Indices]:
        """The distinct runs, which of them begins at each character, and how often each occurs."""
        return np.unique(runs(self.text), return_inverse=True, return_counts=True)

    @cached_property
    def _characters(self) -> tuple[Vectors, Indices]:
        """The distinct characters' vectors, and which each character of `text` has. Classical words are so short."""
        distinct, places = np.unique(self._codes, return_inverse=True)
        return builtin().characters(map(chr, distinct.tolist())), places

    def _sums(self) -> Vectors:
        vectors, places = self._characters
        # Longest first, the sentences that have an nth character are a prefix: one addition a column.
        order = np.argsort(-self.lengths, kind="stable")
        starts, counts = self._starts[order], np.searchsorted(-self.lengths[order], -np.arange(self.lengths.max()))
        sums = np.zeros((len(self), vectors.shape[1]), np.float32)
        for column, count in enumerate(counts.tolist()):
            sums[:count] += vectors.take(places[starts[:count] + column], axis=0)
        return sums[np.argsort(order)]


def runs(text: str) -> NDArray[np.uint32]:
    """A checksum of the few characters that begin at each place."""
    codes, count = _codes(text).astype(np.uint32), max(len(text) - _SHARED_RUN + 1, 0)
    checksums = np.zeros(count, np.uint32)
    for offset in range(_SHARED_RUN):
        checksums = checksums * np.uint32(1_000_003) + codes[offset : offset + count]
    return checksums


def _codes(text: str) -> NDArray[np.int64]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)


def _sentences(passage: Passage) -> list[tuple[Span, str]]:
    text = passage.text
    found = [(span, bare) for span in sentence_spans(text) if (bare := key(text[span[0] : span[1]]))]
    return found or [((0, len(text)), " ")]
