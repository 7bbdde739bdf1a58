"""What later books say on a passage: wherever they quote it, and what follows the quotation."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from ..books import Book, Passage
from ..store import Snapshot
from ..text import key

_OPENING_CHARS, _SAME = 36, 82
# With less than this left after the quotation, the comment is in the next passage.
_COMMENT_CHARS = 40


def commentary_on(passage: Passage, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Passage]:
    """Oldest book first, one place a book."""
    clauses = [line for line in passage.text.split("\n")[:4] if len(line) > 8] or [passage.text]
    found: dict[Book, list[Passage]] = {}
    for clause in clauses:
        opening = key(clause)[:_OPENING_CHARS]
        for other in snapshot.resembling(opening, books, limit=25):
            match = fuzz.partial_ratio_alignment(opening, other.key, score_cutoff=_SAME)
            later = other.book.year > passage.book.year and not other.front_matter and len(other.key) >= len(opening)
            if match and later and other.book not in found:
                remaining = len(other.key) - match.dest_start - len(key(clause))
                following = snapshot.around(other, 0, int(remaining < _COMMENT_CHARS))
                found[other.book] = [part for part in following if part.section == other.section]
    return [part for book in sorted(found, key=lambda book: book.year) for part in found[book]]
