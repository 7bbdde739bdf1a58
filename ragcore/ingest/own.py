"""A user's own files: new, unchanged, edited, moved or copied."""

from __future__ import annotations

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ..books import Book, reading
from ..books.errata import Erratum, read_errata
from ..books.filenames import display_name, path_named
from ..books.formats import read_document
from ..errors import UnreadableError
from ..paths import packaged_corpus
from ..store import StoredBook
from .report import IngestReport

if TYPE_CHECKING:
    from ..store.transaction import Transaction


@dataclass(frozen=True, slots=True)
class OwnFile:
    path: Path
    source: str
    encoding: str | None
    fingerprint: str
    # The files that this ingest comes to in their own turn.
    companions: Container[Path]

    @classmethod
    def at(cls, path: Path, encoding: str | None, companions: Container[Path] = ()) -> OwnFile:
        return cls(path, display_name(path), encoding, reading.file_fingerprint(path, encoding), companions)

    @property
    def name(self) -> str:
        return display_name(self.path.name)

    def is_settled(self, books: Sequence[StoredBook]) -> bool:
        twin = self._twin(books)
        return bool(twin and (twin.book.source == self.source or (self.source in twin.copies and _has_file(twin))))

    def settle(self, transaction: Transaction | None, books: Sequence[StoredBook], report: IngestReport) -> None:
        twin = self._twin(books)
        if twin and self.is_settled(books):
            return report.unchanged.append(twin.book.title)
        assert transaction
        if twin and _has_file(twin):
            transaction.add_copy(twin, self.source)
            report.notes.append(f"{self.source} 与 {twin.book.source} 完全相同，只收一份")
            report.unchanged.append(twin.book.title)
        elif twin and path_named(twin.book.source).name == self.path.name:
            transaction.move(twin, self.source)
            report.unchanged.append(twin.book.title)
        else:
            # A renamed file is read again, since its edition, and perhaps its title, come from its name.
            self._read(transaction, twin or self._earlier(books), report)

    def _read(self, transaction: Transaction, earlier: StoredBook | None, report: IngestReport) -> None:
        try:
            document = read_document(self.path, self.encoding)
        except (UnreadableError, OSError) as error:
            return report.fail(self.path, error)
        book = _told_apart(reading.user_book(self.path, document, self.fingerprint), transaction.books)
        try:
            transaction.add(reading.cut_user_book(book, document, _errata()))
        except UnreadableError as error:
            return report.fail(self.path, error)
        report.added.append(book.title)
        if not earlier:
            return
        if earlier.book.source != self.source:
            transaction.remove(earlier)
            report.notes.append(f"{earlier.book.source} 已改名为 {self.source}")
        for copy in earlier.copies:
            if copy != self.source and path_named(copy) not in self.companions:
                _settle_copy(copy, earlier.book, transaction, report)

    def _earlier(self, books: Sequence[StoredBook]) -> StoredBook | None:
        return next((stored for stored in books if stored.book.source == self.source), None)

    def _twin(self, books: Sequence[StoredBook]) -> StoredBook | None:
        """The book that was read from these very bytes. A file that is a book already is no other's twin."""
        candidates = [earlier] if (earlier := self._earlier(books)) else books
        own = (stored for stored in candidates if stored.book.origin == "user")
        return next((stored for stored in own if reading.same_file(stored.book.fingerprint, self.fingerprint)), None)


def _settle_copy(source: str, original: Book, transaction: Transaction, report: IngestReport) -> None:
    """A copy that was left out becomes a book of its own once the original has changed."""
    try:
        copy = OwnFile.at(path_named(source), reading.encoding_in(original.fingerprint))
    except (UnreadableError, OSError):
        return report.notes.append(f"{source} 原是《{original.title}》的副本，现已读不到；旧版的内容不再保留")
    if not copy.is_settled(transaction.books):
        copy.settle(transaction, transaction.books, report)


def _has_file(stored: StoredBook) -> bool:
    return os.path.exists(path_named(stored.book.source))


@cache
def _errata() -> tuple[Erratum, ...]:
    return read_errata(packaged_corpus() / "errata.tsv")


def _told_apart(book: Book, others: Sequence[StoredBook]) -> Book:
    """Two files of one name and title get editions `a.txt` and `a.txt#2`; each keeps its own when edited."""
    namesakes = {other.book.edition: other.book.source for other in others if other.book.title == book.title}
    editions = (book.edition + (f"#{number}" if number > 1 else "") for number in count(1))
    own = next((edition for edition, source in namesakes.items() if source == book.source), None)
    return replace(book, edition=own or next(edition for edition in editions if edition not in namesakes))
