"""The one string check: where a quotation stands in a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

from msgspec import Struct

from ..regex import regex
from ..text import Span, figures, key, key_offsets
from .asides import asides
from .cuts import changes_sense, is_negation, negation_before, splits_number

# The most characters that one elision may stand for.
ELISION_CHARS = 400

_ELISION = regex(r"[…⋯]+|[.．。·]{3,}")


class Reading(Struct, frozen=True):
    """A text's key, perhaps without some asides, and where each of its characters stands in the text."""

    key: str
    offsets: list[int]

    def span(self, start: int, end: int) -> Span:
        return self.offsets[start], self.offsets[end - 1] + 1


class _Placed(Struct, frozen=True):
    """One fragment's place in a reading's key, linked to that of the fragment before it."""

    start: int
    end: int
    previous: "_Placed | None"


def locate(quote: str, text: str) -> list[Span] | None:
    """Where the quotation stands in the text, one span for each fragment between its elisions; None if it does not.

    Punctuation, script, variant characters and the text's editorial asides make no difference. A quotation that is
    cut so as to lose a negation (可发汗 out of 不可发汗) or part of a number (二枚 out of 十二枚) does not
    stand in the text.
    """
    return locate_where(quote, text, lambda elided: True)


def locate_where(quote: str, text: str, may_elide: Callable[[Span], bool]) -> list[Span] | None:
    """`locate`, with a further condition on each part of the text that an elision leaves out."""
    parts = fragments(quote)
    # Single characters can be picked out of any text.
    if not parts or (len(parts) > 1 and min(map(len, parts)) < 2):
        return None
    for reading in readings(text, "".join(parts)):
        spans = _place(parts, text, reading, may_elide)
        # A key has no marks between digits, and neither 1.5 nor 1~5 is 15.
        if spans and figures(quote) == figures(_as_read(text, spans, reading)):
            return spans
    return None


def fragments(quote: str) -> list[str]:
    """The keys of what stands between the quotation's elisions."""
    return [part for part in map(key, _ELISION.split(quote)) if part]


def readings(text: str, wanted: str) -> Iterator[Reading]:
    """The text as printed, then without its asides, then with only those that `wanted` (a key) has too."""
    whole = Reading(key(text), key_offsets(text))
    yield whole
    if every := asides(text):
        yield _without(whole, every)
        unquoted = [(start, end) for start, end in every if key(text[start:end]) not in wanted]
        if 0 < len(unquoted) < len(every):
            yield _without(whole, unquoted)


def _as_read(text: str, spans: list[Span], reading: Reading) -> str:
    """The words in these spans, with blanks for the asides that the reading leaves out."""
    read = set(reading.offsets)
    characters = (" " if at not in read and key(text[at]) else text[at] for span in spans for at in range(*span))
    return "".join(characters) if len(spans) == 1 else " ".join(_as_read(text, [span], reading) for span in spans)


def _without(whole: Reading, spans: list[Span]) -> Reading:
    pieces, offsets, start = [], [], 0
    for opened, closed in spans:
        end = bisect_left(whole.offsets, opened)
        pieces.append(whole.key[start:end])
        offsets += whole.offsets[start:end]
        start = bisect_left(whole.offsets, closed)
    return Reading("".join(pieces) + whole.key[start:], offsets + whole.offsets[start:])


def _place(parts: list[str], text: str, reading: Reading, may_elide: Callable[[Span], bool]) -> list[Span] | None:
    def joins(before: _Placed, start: int) -> bool:
        if before.end == start:
            return True
        elided = reading.offsets[before.end - 1] + 1, reading.offsets[start]
        return (
            not is_negation(reading.key[before.end : start])
            and not negation_before(text, elided[1])
            # 汗出恶风者……服之 must not pass over 不可服之 to reach a later 服之.
            and not any(
                negation_before(text, reading.offsets[at])
                for at in _occurrences(reading.key[start : start + 2], reading.key, before.end, start)
            )
            # 不……发汗 would negate what the text does not.
            and not (reading.offsets[before.end] == elided[0] and is_negation(reading.key[before.end - 1]))
            and not splits_number(text, elided[0])
            and not splits_number(text, elided[1])
            and not changes_sense(text, *elided)
            and may_elide(elided)
        )

    placed = [
        _Placed(start, start + len(parts[0]), None)
        for start in _occurrences(parts[0], reading.key, 0, len(reading.key))
        if not negation_before(text, reading.offsets[start]) and not splits_number(text, reading.offsets[start])
    ]
    for part in parts[1:]:
        if not placed:
            break
        earlier, ends, placed = placed, [place.end for place in placed], []
        for start in _occurrences(part, reading.key, ends[0], ends[-1] + ELISION_CHARS + len(part)):
            near = earlier[bisect_left(ends, start - ELISION_CHARS) : bisect_right(ends, start)]
            if before := next((place for place in reversed(near) if joins(place, start)), None):
                placed.append(_Placed(start, start + len(part), before))
    placed = [place for place in placed if not splits_number(text, reading.offsets[place.end - 1] + 1)]
    spans, place = [], placed[0] if placed else None
    while place:
        spans.append(reading.span(place.start, place.end))
        place = place.previous
    return spans[::-1] or None


def _occurrences(part: str, text: str, start: int, end: int) -> Iterator[int]:
    while (start := text.find(part, start, end)) >= 0:
        yield start
        start += 1
