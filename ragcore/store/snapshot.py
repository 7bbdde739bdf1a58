"""Reading the library as it stood at one moment."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ..books import Book, Passage
from ..errors import TcmError
from ..text import key
from ..text.script import key_of_lines
from .database import SECTION_SEPARATOR
from .indexes import Indexes
from .stored import Selection, StoredBook, in_growing_lots
from .words import WordIndex

if TYPE_CHECKING:
    from ..encoders import Vectors
    from ..extract.fact import Fact
    from .facts import AnyFact

# A book of an earlier release has no sketches, so the graph is asked for this many times more, and they are sifted.
_OVER_FETCH = 10
PASSAGE_COLUMNS = "row, book, id, section, clause, page, entry, front_matter, damaged, text, uncorrected"
_IN_RUN = "row BETWEEN json_extract(run.value, '$[0]') AND json_extract(run.value, '$[1]')"
# The entries for some terms within some runs of rows. The order of the joins makes it one seek for each pair.
_TERMS_IN = f"""json_each(?) AS wanted CROSS JOIN json_each(?) AS run
    CROSS JOIN fact_terms ON kind = ? AND term = wanted.value AND {_IN_RUN}"""
# A phrase in more passages than this is looked for in a few books at a time, since the oldest may be enough.
_COMMON = 2000


class Section(Struct, frozen=True):
    book: Book
    path: tuple[str, ...]
    subject: str
    rows: range


class Snapshot:
    """Wherever a method takes `books`, an empty sequence means all of them but the witnesses."""

    def __init__(self, connection: sqlite3.Connection, selection: Selection, indexes: Indexes | None) -> None:
        self._connection, self._selection, self._indexes = connection, selection, indexes
        self._books = selection.every

    def narrowed(self, books: Sequence[Book]) -> Snapshot:
        """As if the library had these books alone."""
        return Snapshot(self._connection, Selection(self._books, self.numbers(books)), self._indexes) if books else self

    @cached_property
    def standard(self) -> Snapshot:
        """Without the supplementary books, unless there are no others."""
        standard = self._selection.standard
        return Snapshot(self._connection, standard, self._indexes) if standard else self

    @property
    def books(self) -> list[StoredBook]:
        """One edition of each work, oldest first."""
        return list(self._selection.books)

    @property
    def all_books(self) -> list[StoredBook]:
        return list(self._books.values())

    def other_editions(self, books: Sequence[Book] = ()) -> list[Book]:
        """The witnesses to these books' works."""
        works = {book.work for book in books if not self.stored(book).is_witness}
        return [s.book for s in self._books.values() if s.is_witness and (not books or s.book.work in works)]

    @property
    def is_sampler(self) -> bool:
        return all(stored.book.origin == "sampler" for stored in self._books.values())

    @property
    def indexes(self) -> Indexes:
        if self._indexes is None:
            raise TcmError("书库是空的，请先运行 tcm ingest")
        return self._indexes

    @cached_property
    def words(self) -> WordIndex:
        return self.indexes.words.hiding(self._selection.witness_edges)

    def stored(self, book: Book) -> StoredBook:
        return self._selection.stored(book)

    def numbers(self, books: Sequence[Book]) -> list[int]:
        """What the word index calls these books."""
        return self._selection.numbers(books)

    def passages(self, rows: Iterable[int]) -> list[Passage]:
        """In the order given. A row that is no longer in the library is left out."""
        wanted = list(rows)
        found = {p.row: p for p in self._select("row IN (SELECT value FROM json_each(?))", json.dumps(wanted))}
        return [found[row] for row in wanted if row in found]

    def passage(self, passage_id: str) -> Passage | None:
        aliased = self._select("row = (SELECT row FROM aliases WHERE id = ?)", passage_id)
        return next(self._select("id = ?", passage_id), None) or next(aliased, None)

    def book_at(self, row: int) -> Book:
        return self._selection.at(row).book

    def nearest(self, vector: Vectors, books: Sequence[Book], limit: int) -> list[int]:
        """The rows nearest in meaning: up to `limit` from Chroma's graph, and as many from the books outside it."""
        chosen = [self.stored(book) for book in books] or self.books
        is_whole = sum(s.in_graph for s in chosen) >= sum(s.in_graph and not s.is_witness for s in self.all_books)
        sketched = {s.rows.start for s in chosen if s.is_sketched and not (s.in_graph and is_whole)}
        rows = self.indexes.sketches.nearest(self._connection, vector, sorted(sketched), limit) if sketched else []
        if others := {stored.rows.start for stored in chosen} - sketched:
            found = self.indexes.vectors.nearest(vector, limit if is_whole else limit * _OVER_FETCH)
            rows[:0] = [row for row in found if self._selection.at(row).rows.start in others][:limit]
        return rows

    def facts(
        self,
        kind: type[AnyFact],
        terms: Iterable[str],
        books: Sequence[Book] = (),
        *,
        every: bool = False,
        least: int = 1,
    ) -> list[AnyFact]:
        """The facts that have at `least` so many of the terms, or `every` one of them; oldest book first."""
        wanted = list(dict.fromkeys(terms))
        condition = f"(row, serial) IN (SELECT row, serial FROM {_TERMS_IN} GROUP BY row, serial HAVING count(*) >= ?)"
        values = json.dumps(wanted), self._selection.runs(books), kind.__name__
        found = self._facts(kind, condition, *values, len(wanted) if every else least)
        return sorted(found, key=lambda fact: self._selection.age_rank(fact.row))

    def facts_in(self, kind: type[AnyFact], rows: Iterable[int]) -> list[AnyFact]:
        """The facts that these passages state, in the order of the store. A range may be a whole book's."""
        if isinstance(rows, range):
            return self._facts(kind, "row >= ? AND row < ?", rows.start, rows.stop)
        return self._facts(kind, "row IN (SELECT value FROM json_each(?))", json.dumps(list(rows)))

    def fact_counts(self, kind: type[Fact], terms: Iterable[str]) -> dict[str, int]:
        """How many facts have each term. One that none has is left out."""
        # Most are only guesses at a name, and one seek rules such a term out for all the runs.
        anywhere = """SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM fact_terms WHERE kind = ? AND term = value)"""
        known = self._connection.execute(anywhere, (json.dumps(list(dict.fromkeys(terms))), kind.__name__))
        values = json.dumps([term for (term,) in known]), self._selection.runs(), kind.__name__
        return dict(self._connection.execute(f"SELECT term, count(*) FROM {_TERMS_IN} GROUP BY term", values))

    def span(self, rows: range) -> Iterator[Passage]:
        return self._select("row >= ? AND row < ? ORDER BY row", rows.start, rows.stop)

    def around(self, passage: Passage, before: int, after: int) -> list[Passage]:
        """The passage with its neighbours in the same book."""
        rows = self.stored(passage.book).rows
        return list(self.span(range(max(passage.row - before, rows.start), min(passage.row + after + 1, rows.stop))))

    def clauses(self, book: Book, first: int, last: int) -> list[Passage]:
        rows = self.stored(book).rows
        condition = "row >= ? AND row < ? AND clause BETWEEN ? AND ? ORDER BY row"
        return list(self._select(condition, rows.start, rows.stop, first, last))

    def entries(self, names: Iterable[str]) -> list[Passage]:
        """The passages that open an entry under any of these keys, oldest book first."""
        found = self._select("entry != '' AND entry IN (SELECT value FROM json_each(?))", json.dumps(list(names)))
        shown = (passage for passage in found if self.stored(passage.book).rows.start in self._selection.shown)
        return sorted(shown, key=lambda passage: (passage.book.sure_year, passage.row))

    def known_entries(self, names: Iterable[str]) -> set[str]:
        query = "SELECT DISTINCT entry FROM passages WHERE entry != '' AND entry IN (SELECT value FROM json_each(?))"
        return {name for (name,) in self._connection.execute(query, (json.dumps(list(names)),))}

    def entry_names(self) -> list[str]:
        query = f"SELECT DISTINCT entry FROM json_each(?) AS run CROSS JOIN passages ON {_IN_RUN} WHERE entry != ''"
        return [name for (name,) in self._connection.execute(query, (self._selection.runs(),))]

    def sections(self, book: Book) -> list[Section]:
        rows = self.stored(book).rows
        return self._sections("first_row >= ? AND first_row < ?", rows.start, rows.stop)

    def sections_headed(self, phrase: str, books: Sequence[Book] = ()) -> list[Section]:
        """The sections with the phrase (a key) somewhere in the headings above them, in the order of the store."""
        found = [int(row) for row, path in self._headings(self._selection.runs(books)) if phrase in path]
        return self._sections("first_row IN (SELECT value FROM json_each(?))", json.dumps(found))

    def sections_about(self, subjects: Iterable[str]) -> list[Section]:
        """The sections whose own heading, without its numbering, is one of these keys; oldest book first."""
        found = self._sections("subject IN (SELECT value FROM json_each(?))", json.dumps(list(subjects)))
        shown = (section for section in found if self.stored(section.book).rows.start in self._selection.shown)
        return sorted(shown, key=lambda section: section.book.sure_year)

    def containing(self, phrase: str, books: Sequence[Book] = ()) -> Iterator[Passage]:
        """Every passage that holds the phrase, whatever its punctuation or script; oldest book first."""
        if not (wanted := key(phrase)) or not self._books:
            return
        is_common = self.words.most_holding(wanted) > _COMMON and self.words.count_holding(wanted) > _COMMON
        for numbers in self._selection.by_age(books) if is_common else [self.numbers(books)]:
            rows = sorted(self.words.holding_pairs_of(wanted, numbers), key=self._selection.age_rank)
            # The first is often all that is wanted.
            for lot in in_growing_lots(rows, 2):
                yield from (passage for passage in self.passages(lot) if wanted in passage.key)

    def resembling(self, text: str, books: Sequence[Book] = (), limit: int = 10) -> list[Passage]:
        """The passages that share the most, and the rarest, character pairs with the text."""
        return self.passages(self.words.resembling(text, self.numbers(books), limit)) if self._books else []

    def _headings(self, runs: str) -> list[tuple[str, str]]:
        """A large library has a hundred thousand, so they are folded all at once, and kept until it changes."""
        if self._indexes and (kept := self._indexes.headings)[0] == runs:
            return kept[1]
        query = f"""SELECT group_concat(row), group_concat(section, char(10)) FROM json_each(?) AS run
            CROSS JOIN (SELECT first_row AS row, section FROM sections) ON {_IN_RUN}"""
        rows, paths = self._connection.execute(query, (runs,)).fetchone()
        headings = list(zip(rows.split(","), key_of_lines(paths).split("\n"), strict=False)) if rows else []
        if self._indexes:
            self._indexes.headings = runs, headings
        return headings

    def _facts(self, kind: type[AnyFact], condition: str, *values: Any) -> list[AnyFact]:
        from .facts import select

        return list(select(self._connection, kind, condition, *values))

    def _sections(self, condition: str, *values: Any) -> list[Section]:
        query = f"SELECT book, section, subject, first_row, last_row FROM sections WHERE {condition} ORDER BY first_row"
        return [
            Section(self._books[book].book, _path(section), subject, range(first, last + 1))
            for book, section, subject, first, last in self._connection.execute(query, values)
        ]

    def _select(self, condition: str, *values: Any) -> Iterator[Passage]:
        found = self._connection.execute(f"SELECT {PASSAGE_COLUMNS} FROM passages WHERE {condition}", values)
        for row, book, id_, section, clause, page, entry, front_matter, damaged, text, uncorrected in found:
            yield Passage(
                id_, self._books[book].book, _path(section), text, clause, page, entry,
                bool(front_matter), bool(damaged), uncorrected, row,
            )  # fmt: skip


def _path(section: str) -> tuple[str, ...]:
    return tuple(section.split(SECTION_SEPARATOR)) if section else ()
