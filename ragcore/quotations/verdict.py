"""What checking one quotation found."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..books import Passage
from ..regex import regex
from ..text import Span
from .alignment import Difference
from .finding import Quotation
from .search import Match

Kind = Literal["verified", "altered", "misattributed", "not_found", "unchecked"]

# The true text is shown from one pause to another, but never much more of it than was quoted.
_CONTEXT = 20
_UP_TO_PAUSE = regex(rf"\w{{0,{_CONTEXT}}}")


class Verdict(Struct, frozen=True):
    quotation: Quotation
    verdict: Kind
    note: str = ""
    # Where the true text begins.
    passage: Passage | None = None
    address: str = ""
    # The book's own wording, with whatever the quotation elides.
    text: str = ""
    differences: tuple[Difference, ...] = ()
    # Addresses in other books that have the quotation's very words, oldest first.
    also_in: tuple[str, ...] = ()

    @property
    def quote(self) -> str:
        return self.quotation.quote

    @property
    def book(self) -> str | None:
        return self.passage.book.title if self.passage else None

    def pieces(self) -> list[tuple[str, str | None]]:
        """The true text, cut for marking: each piece with what the quotation has in its place, or None if the same."""
        pieces: list[tuple[str, str | None]] = []
        done = 0
        for difference in self.differences:
            start, end = (max(done, offset) for offset in difference.span)
            pieces += [(self.text[done:start], None), (self.text[start:end], difference.quoted)]
            done = end
        return [piece for piece in [*pieces, (self.text[done:], None)] if any(piece)]

    def to_json(self) -> dict[str, Any]:
        passage, credit = self.passage, self.quotation.credit
        return {
            "quote": self.quote,
            "span": list(self.quotation.span),
            "verdict": self.verdict,
            "credited": str(credit) if credit else None,
            "book": self.book,
            "section": passage and passage.heading,
            "clause": passage and passage.clause,
            "id": passage and passage.id,
            "edition": passage and passage.book.edition,
            "address": self.address or None,
            "text": self.text or None,
            "differences": [
                {"span": list(difference.span), "text": self.text[slice(*difference.span)], "quote": difference.quoted}
                for difference in self.differences
            ],
            "also_in": list(self.also_in),
            "note": self.note,
        }


def with_source(verdict: Verdict, match: Match, show: Callable[[str], str]) -> Verdict:
    """The verdict with the match's address and wording, in the script that `show` gives them."""
    text = match.stretch.text
    start, end = _to_pauses(text, [*match.spans, *(difference.span for difference in match.differences)])
    moved = tuple(replace(d, span=(d.span[0] - start, d.span[1] - start)) for d in match.differences)
    shown = show(text[start:end]) if match.passage.book.traditional else text[start:end]
    # The differences are offsets into the text.
    shown = shown if len(shown) == end - start else text[start:end]
    return replace(verdict, passage=match.passage, address=show(match.passage.address), text=shown, differences=moved)


def _to_pauses(text: str, spans: list[Span]) -> Span:
    start, end = min(spans)[0], max(end for _, end in spans)
    before, after = _UP_TO_PAUSE.match(text[max(start - _CONTEXT, 0) : start][::-1]), _UP_TO_PAUSE.match(text, end)
    assert before and after
    end = after.end()
    return start - before.end(), end + (text[end : end + 1] in ("）", "〕"))
