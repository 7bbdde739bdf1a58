"""The books as the store has them, and a reader's choice of them."""

import json
import sqlite3
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property
from zlib import crc32

from msgspec import Struct

from ..books import Book
from ..books.editions import witnesses
from .database import read_meta

BOOK_COLUMNS = list(Book.__struct_fields__)
# Its last fields are true or false.
_FLAGS = 3
_FIRST_LOT, _LARGEST_LOT = 8, 512


class StoredBook(Struct, frozen=True):
    book: Book
    # A book's rows are consecutive and never reused, so the first one also identifies it in the indexes.
    rows: range
    characters: int
    # Other files that were found to hold the very same bytes.
    copies: tuple[str, ...] = ()
    # A better edition stands for it, so it is searched only by name.
    is_witness: bool = False
    # Where its vectors are: in Chroma's graph, among the sketches, or both.
    in_graph: bool = True
    is_sketched: bool = True

    @property
    def id(self) -> str:
        """Tells two editions of one title apart."""
        return f"{crc32(self.book.source.encode()):08x}"


def read_books(connection: sqlite3.Connection) -> dict[int, StoredBook]:
    """By first row, the oldest book first, and those of doubtful date after the others."""
    query = f"""SELECT first_row, last_row, characters, in_graph, {", ".join(BOOK_COLUMNS)}
        FROM books LEFT JOIN signs USING (first_row) ORDER BY doubtful, year, first_row"""
    rows, copies = connection.execute(query).fetchall(), json.loads(read_meta(connection).get("copies", "{}"))
    books = [Book(*row[4:-_FLAGS], *map(bool, row[-_FLAGS:])) for row in rows]
    hidden = witnesses(books)
    return {
        first: StoredBook(
            book, range(first, last + 1), characters, tuple(copies.get(str(first), ())),
            is_witness=book.source in hidden, in_graph=in_graph != 0, is_sketched=in_graph is not None,
        )
        for book, (first, last, characters, in_graph, *_) in zip(books, rows, strict=True)
    }  # fmt: skip


def in_growing_lots(numbers: list[int], size: int) -> Iterator[list[int]]:
    start = 0
    while lot := numbers[start : start + size]:
        yield lot
        start, size = start + size, min(4 * size, _LARGEST_LOT)


class Selection:
    """The books that a snapshot shows: `only` these, or all but the witnesses. Each is known by its first row."""

    def __init__(self, books: dict[int, StoredBook], only: Sequence[int] = ()) -> None:
        self.every, self._only = books, list(only)
        self.shown = set(only) or {first for first, stored in books.items() if not stored.is_witness}

    def stored(self, book: Book) -> StoredBook:
        return self._by_source[book.source]

    def at(self, row: int) -> StoredBook:
        return self.every[self._firsts[bisect(self._firsts, row) - 1]]

    def age_rank(self, row: int) -> int:
        return self._ranks[self.at(row).rows.start]

    def numbers(self, books: Sequence[Book]) -> list[int]:
        """None at all stands for the whole library."""
        return [self.stored(book).rows.start for book in books] or self._only

    def by_age(self, books: Sequence[Book]) -> Iterator[list[int]]:
        """Their numbers, oldest first, in ever larger lots."""
        return in_growing_lots(sorted(set(self.numbers(books)) or self.shown, key=self.age_rank), _FIRST_LOT)

    def runs(self, books: Sequence[Book] = ()) -> str:
        """Their rows as JSON: the first and the last of each unbroken run."""
        return self._runs_of(set(self.numbers(books))) if books else self._all_runs

    @cached_property
    def books(self) -> list[StoredBook]:
        return [stored for first, stored in self.every.items() if first in self.shown]

    @cached_property
    def standard(self) -> "Selection | None":
        """Without the supplementary books. None if it has none of them, or nothing else."""
        firsts = [stored.rows.start for stored in self.books if not stored.book.supplementary]
        return Selection(self.every, firsts) if 0 < len(firsts) < len(self.shown) else None

    @cached_property
    def witness_edges(self) -> list[int]:
        """The first row of each witness and the row after its last, in order."""
        return sorted(edge for s in self.every.values() if s.is_witness for edge in (s.rows.start, s.rows.stop))

    @cached_property
    def _all_runs(self) -> str:
        return self._runs_of(self.shown)

    def _runs_of(self, firsts: set[int]) -> str:
        runs: list[list[int]] = []
        for first in sorted(firsts):
            if not runs or runs[-1][1] + 1 < first:
                runs.append([first, first])
            runs[-1][1] = self.every[first].rows[-1]
        return json.dumps(runs)

    @cached_property
    def _by_source(self) -> dict[str, StoredBook]:
        return {stored.book.source: stored for stored in self.every.values()}

    @cached_property
    def _firsts(self) -> list[int]:
        return sorted(self.every)

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {first: rank for rank, first in enumerate(self.every)}
