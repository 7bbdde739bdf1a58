"""The part of a text that a quotation comes nearest to, and how the two differ."""

from msgspec import Struct

from ..text import Span, key, key_offsets
from .cuts import negation_before, splits_number
from .locate import ELISION_CHARS, Reading, fragments, readings

# What a character of the text that the quotation skips costs, where one that they share counts 1.
_SKIPPED = 0.2
# A long fragment is placed by its two ends, since the search takes time with the square of its length.
_END_CHARS = 64
_SKIP_REACH = 60


class Difference(Struct, frozen=True):
    # Where the book's wording stands in the true text. Empty where the quotation adds something.
    span: Span
    # The quotation's wording. Empty where it leaves something out.
    quoted: str


class Alignment(Struct, frozen=True):
    # 1 when the quotation has every character right.
    likeness: float
    reading: Reading
    # Each fragment's place in the reading's key.
    windows: list[Span]

    @property
    def spans(self) -> list[Span]:
        return [self.reading.span(start, end) for start, end in self.windows if start < end]


def align(quote: str, text: str) -> Alignment:
    parts = fragments(quote)
    return max((_align(parts, reading) for reading in readings(text, "".join(parts))), key=lambda a: a.likeness)


def differences(quote: str, text: str, alignment: Alignment) -> list[Difference]:
    """In the order of the text. A negation, or part of a number, that was cut off counts as left out."""
    from rapidfuzz.distance import Levenshtein

    reading, found, done = alignment.reading, [], 0
    written = [quote[offset] for offset in key_offsets(quote)]
    for part, window in zip(fragments(quote), alignment.windows, strict=True):
        start, end = _widened(part, reading, window)
        if start < end and (cut := negation_before(text, reading.offsets[start])):
            start -= len(key(cut))
        while 0 < start < end and splits_number(text, reading.offsets[start]):
            start -= 1
        while start < end < len(reading.key) and splits_number(text, reading.offsets[end - 1] + 1):
            end += 1
        edits = Levenshtein.opcodes(part, reading.key[start:end], score_hint=_END_CHARS)
        changes: list[tuple[int, int, int, int]] = []
        for edit in (edit for edit in edits if edit.tag != "equal"):
            joined = changes and changes[-1][1] == edit.src_start and changes[-1][3] == edit.dest_start
            a, _, b, _ = changes.pop() if joined else (edit.src_start, 0, edit.dest_start, 0)
            changes.append((a, edit.src_end, b, edit.dest_end))
        for a, a_end, b, b_end in changes:
            if b < b_end:
                span = reading.span(start + b, start + b_end)
            else:
                at = reading.offsets[start + b - 1] + 1 if b or start == end > 0 else reading.offsets[start]
                span = at, at
            found.append(Difference(span, "".join(written[done + a : done + a_end])))
        done += len(part)
    return found


def _align(parts: list[str], reading: Reading) -> Alignment:
    """Places the longest fragment, then the others outwards from it."""
    first = max(range(len(parts)), key=lambda index: len(parts[index]))
    text = reading.key
    windows = {first: _window(parts[first], text, 0, len(text))}
    for index in range(first + 1, len(parts)):
        start = windows[index - 1][1]
        windows[index] = _window(parts[index], text, start, min(start + ELISION_CHARS + len(parts[index]), len(text)))
    for index in reversed(range(first)):
        end = windows[index + 1][0]
        windows[index] = _window(parts[index], text, max(end - ELISION_CHARS - len(parts[index]), 0), end)
    placed = [windows[index] for index in range(len(parts))]
    worth = sum(_worth(part, text[start:end]) for part, (start, end) in zip(parts, placed, strict=True))
    return Alignment(worth / sum(map(len, parts)), reading, placed)


def _window(part: str, text: str, low: int, high: int) -> Span:
    """The span of `text[low:high]` that is most like the fragment."""
    if len(part) > 2 * _END_CHARS:
        start = _window(part[:_END_CHARS], text, low, high)[0]
        earliest, latest = (min(start + length, high) for length in (len(part) // 2, 2 * len(part)))
        return start, _window(part[-_END_CHARS:], text, earliest, latest)[1]
    start, end = _roughly(part, text, low, high)
    # The rough window is as long as the fragment, and the true one is not when words were added or skipped.
    starts = [*range(start - 3, start + 4), text.rfind(part[:3], max(start - _SKIP_REACH, 0), end)]
    start = max((s for s in starts if low <= s <= end), key=lambda s: _worth(part, text[s:end]))
    ends = [*range(end - 3, end + 4), text.find(part[-3:], max(end - 3, start), end + _SKIP_REACH) + 3]
    return start, max((e for e in ends if start <= e <= high), key=lambda e: _worth(part, text[start:e]))


def _roughly(part: str, text: str, low: int, high: int) -> Span:
    from rapidfuzz import fuzz

    found = fuzz.partial_ratio_alignment(part, text[low:high])
    return (low + found.dest_start, low + found.dest_end) if found else (low, low)


def _worth(part: str, words: str) -> float:
    from rapidfuzz.distance import LCSseq

    shared = LCSseq.similarity(part, words)
    return shared - _SKIPPED * (len(words) - shared)


def _widened(part: str, reading: Reading, window: Span) -> Span:
    """Takes in what a changed first or last character stands for, unless punctuation parts it from the rest."""
    start, end = window
    offsets = reading.offsets
    if start < end:
        for _ in range(part.find(reading.key[start])):
            start -= start > 0 and offsets[start - 1] + 1 == offsets[start]
        for _ in range(part[::-1].find(reading.key[end - 1])):
            end += end < len(offsets) and offsets[end - 1] + 1 == offsets[end]
    return start, end
