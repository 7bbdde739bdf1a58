"""The candidates' sentences side by side, so that a measure is taken of all of them at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..books import Passage
from ..encoders.static import builtin, unit
from ..text import Span, key, sentence_spans

if TYPE_CHECKING:
    from ..encoders import Vectors

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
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
        self._codes = _codes(self.text)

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
        same = np.roll(self.owner, -by) == self.owner
        result: Floats = np.roll(values, -by, axis=0) * (same if values.ndim == 1 else same[:, None])
        return result

    def best_of_passage(self, values: Floats) -> Floats:
        """For each sentence, the highest value in its passage."""
        return np.maximum.reduceat(values, self.firsts)[self.owner]

    def cosines(self, text: str) -> Floats:
        """cosines[n, i] is that of the text with sentences i to i + n; -1 where the passage ends before."""
        target, sums = unit(builtin().encode([text])[0]), self._vectors
        cosines = np.full((LONGEST_WINDOW, len(self)), -1.0, np.float32)
        windows = sums
        for extra in range(min(LONGEST_WINDOW, len(self))):
            windows = windows[:-1] + sums[extra:] if extra else sums
            count, lengths = len(windows), np.sqrt(np.einsum("ij,ij->i", windows, windows)) + 1e-9
            cosines[extra, :count] = np.where(self.owner[:count] == self.owner[extra:], windows @ target / lengths, -1)
        return cosines

    def echoes(self) -> tuple[Floats, Floats]:
        """How many other passages repeat a run of each sentence's words, and whether an older book's does."""
        count = max(len(self._codes) - _SHARED_RUN + 1, 0)
        runs = np.zeros(count, np.int64)
        for offset in range(_SHARED_RUN):
            runs = runs * 1_000_003 + self._codes[offset : offset + count]
        sentence = self.sentence_at[:count]
        years = np.array([passage.book.year for passage in self.passages])[self.owner[sentence]]
        _, same, repeats = np.unique(runs, return_inverse=True, return_counts=True)
        earliest = np.full(len(repeats), years.max(initial=0))
        np.minimum.at(earliest, same, years)
        echoed = np.bincount(sentence, np.log(repeats[same]), len(self)) / self.lengths
        borrowed = np.bincount(sentence, earliest[same] < years, len(self)) / self.lengths
        return echoed.astype(np.float32), borrowed.astype(np.float32)

    @cached_property
    def _vectors(self) -> Vectors:
        # Classical words are single characters, so sentences are summed by character, with no tokenizer.
        return builtin().sum_characters(self.keys)


def _codes(text: str) -> NDArray[np.int64]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)


def _sentences(passage: Passage) -> list[tuple[Span, str]]:
    text = passage.text
    found = [(span, bare) for span in sentence_spans(text) if (bare := key(text[span[0] : span[1]]))]
    return found or [((0, len(text)), " ")]
