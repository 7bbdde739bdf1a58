"""The periods of a history, and how often each one's books use a name."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from ..books import Book
from ..store import Snapshot

# Each with its last year.
PERIODS = {"先秦两汉": 220, "魏晋隋唐": 959, "宋金元": 1368, "明": 1643, "清至民国": 1949, "现代": 2100}
PER_CHARACTERS = 100_000


class Usage(Struct, frozen=True):
    period: str
    name: str
    passages: int
    # Passages for each `PER_CHARACTERS` of the period's books.
    rate: float
    # The title of the book that uses it most.
    chief_book: str


def period_of(year: int) -> str:
    """Empty for a book of unknown date."""
    return next((period for period, last in PERIODS.items() if year <= last), "")


def books_by_period(snapshot: Snapshot, books: Sequence[Book] = ()) -> dict[str, list[Book]]:
    """Only the periods that the library has, in order."""
    found: dict[str, list[Book]] = {}
    for book in sorted(books or (stored.book for stored in snapshot.books), key=lambda book: book.year):
        if period := period_of(book.sure_year):
            found.setdefault(period, []).append(book)
    return found


def usage(name: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Usage]:
    """For a key, in every period."""
    if len(name) <= 2:
        # The index knows such a name exactly, so no passage need be read.
        counts = Counter(map(snapshot.book_at, snapshot.words.holding_pairs_of(name, snapshot.numbers(books))))
    else:
        counts = Counter(passage.book for passage in snapshot.containing(name, books))
    found = []
    for period, own in books_by_period(snapshot, books).items():
        characters = sum(snapshot.stored(book).characters for book in own)
        passages, chief = sum(counts[book] for book in own), max(own, key=counts.__getitem__)
        found.append(Usage(period, name, passages, round(passages * PER_CHARACTERS / characters, 1), chief.title))
    return found
