"""Reading a book again because the reader has changed, though its file has not."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import Struct

from ..books import Book, fingerprints
from ..books.filenames import path_named
from ..errors import UnreadableError
from ..store import StoredBook
from .finding import parts_of
from .own import OwnFile
from .report import IngestReport

if TYPE_CHECKING:
    from ..store.transaction import Transaction


class OutdatedBook(Struct, frozen=True):
    book: Book

    @property
    def name(self) -> str:
        return self.book.title

    @property
    def is_supplementary(self) -> bool:
        return False

    def is_settled(self, books: Sequence[StoredBook]) -> bool:
        return self._stored(books) is None

    def settle(self, transaction: Transaction | None, books: Sequence[StoredBook], report: IngestReport) -> None:
        """Nobody asked for this, so it neither fails nor takes in whatever else has come to lie at the same path."""
        if not transaction or self.is_settled(books):
            return
        path, outcome = path_named(self.book.source), IngestReport()
        with suppress(UnreadableError, OSError):
            if fingerprints.same_bytes(fingerprints.file_fingerprint(path), self.book.fingerprint):
                encoding = fingerprints.encoding_in(self.book.fingerprint)
                OwnFile.at(parts_of(path), encoding).settle(transaction, books, outcome)
        if stored := self._stored(transaction.books):
            transaction.set_fingerprint(stored, fingerprints.kept(self.book.fingerprint))
        else:
            report.notes += [f"《{self.name}》原由旧版 tcm 读入，已从 {self.book.source} 重读", *outcome.notes]

    def _stored(self, books: Sequence[StoredBook]) -> StoredBook | None:
        wanted = self.book.source, self.book.fingerprint
        return next((stored for stored in books if (stored.book.source, stored.book.fingerprint) == wanted), None)
