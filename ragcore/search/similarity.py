"""How closely a few sentences of a passage say what a question says."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import LCSseq

from ..books import Passage
from ..encoders.static import builtin, unit
from ..text import Span, key, sentence_spans

LONGEST_WINDOW = 3


@dataclass(frozen=True, slots=True)
class Resemblance:
    # The run of sentences that is nearest in meaning.
    span: Span
    key: str
    # Their cosine with the question.
    meaning: float
    # The share of the question's characters that they have in the same order, and the share of theirs.
    order: float
    tightness: float

    @property
    def score(self) -> float:
        return 0.40 * self.meaning + 0.43 * self.order + 0.17 * self.tightness


def resemblances(text: str, passages: Sequence[Passage]) -> list[Resemblance]:
    """Classical words are single characters, so sentences are summed by character, with no tokenizer."""
    wanted = key(text)
    if not passages:
        return []
    sentences = list(map(_sentences, passages))
    spans = [[span for span, _ in own] for own in sentences]
    keys = [bare for own in sentences for _, bare in own]
    encoder = builtin()
    sums = encoder.sum_characters(keys)
    target = unit(encoder.encode([text])[0])
    firsts = [0, *accumulate(map(len, spans))]
    owner = np.repeat(np.arange(len(passages)), np.diff(firsts))
    # cosines[size - 1, i] is that of the `size` sentences from sentence i on.
    cosines = np.full((LONGEST_WINDOW, len(keys)), -1.0)
    windows = sums
    for extra in range(min(LONGEST_WINDOW, len(keys))):
        windows = windows[:-1] + sums[extra:] if extra else sums
        count = len(windows)
        lengths = np.sqrt(np.einsum("ij,ij->i", windows, windows)) + 1e-9
        cosines[extra, :count] = np.where(owner[:count] == owner[extra:], windows @ target / lengths, -1.0)
    best, extras = cosines.max(axis=0).tolist(), cosines.argmax(axis=0).tolist()
    found = []
    for own, first in zip(spans, firsts, strict=False):
        start = max(range(first, first + len(own)), key=best.__getitem__)
        last = start + extras[start]
        window = "".join(keys[start : last + 1])
        shared = LCSseq.similarity(wanted, window)
        span = own[start - first][0], own[last - first][1]
        found.append(Resemblance(span, window, best[start], shared / max(len(wanted), 1), shared / len(window)))
    return found


def _sentences(passage: Passage) -> list[tuple[Span, str]]:
    text = passage.text
    found = [(span, bare) for span in sentence_spans(text) if (bare := key(text[span[0] : span[1]]))]
    return found or [((0, len(text)), " ")]
