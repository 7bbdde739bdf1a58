"""One ingest: gather what was asked for, then change the store, in one transaction unless it is the collection."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..books import outdated
from ..books.catalog import CATALOG_NAME, Catalog, Listing, read_catalog, rest_of_collection
from ..errors import TcmError, UnreadableError
from ..paths import packaged_corpus
from ..progress import Progress
from ..store import Store, StoredBook
from . import listed
from .again import OutdatedBook
from .finding import find_files, parts_of
from .own import OwnFile
from .report import IngestReport

if TYPE_CHECKING:
    from ..store.transaction import Transaction

# The collection is stored in lots of about this many passages, so that a break loses only the last.
LOT_PASSAGES = 50_000


class Wanted(Protocol):
    """A book that the library should hold afterwards."""

    @property
    def name(self) -> str: ...

    @property
    def is_supplementary(self) -> bool: ...

    def is_settled(self, books: Sequence[StoredBook]) -> bool:
        """Whether a library of these books needs no change."""

    def settle(self, transaction: Transaction | None, books: Sequence[StoredBook], report: IngestReport) -> None:
        """Makes the change and reports it. There is a transaction unless it is settled already."""


class Ingest:
    """The write lock is taken only when something has changed."""

    def __init__(self, store: Store, mirror: str | None, encoding: str | None, progress: Progress) -> None:
        self._store, self._mirror, self._encoding, self._progress = store, mirror, encoding, progress
        self._report = IngestReport()
        self._listed: list[listed.ListedBook] = []
        self._own: list[OwnFile] = []
        self._seen: set[Path] = set()

    def add_path(self, path: Path) -> None:
        for file in find_files(path, self._report):
            if file not in self._seen:
                self._seen.update(parts := parts_of(file))
                self._add_catalog(file) if file.name == CATALOG_NAME else self._add_file(parts, path.is_dir())

    def add_collection(self) -> None:
        catalog = rest_of_collection(read_catalog(packaged_corpus()))
        self._listed += listed.download(catalog, self._store, self._mirror, self._report, self._progress)

    def add_sampler(self, catalog: Catalog, listings: Sequence[Listing]) -> None:
        self._listed += listed.excerpts(catalog, listings)

    def run(self, rebuild: bool = False) -> IngestReport:
        with self._store.read() as snapshot:
            books, indexes = snapshot.all_books, snapshot.indexes if snapshot.books else None
        # Edited files go first, so that no other is taken for a copy of what they used to hold.
        sources = {stored.book.source for stored in books}
        wanted: list[Wanted] = [*self._listed, *sorted(self._own, key=lambda file: file.source not in sources)]
        wanted += (OutdatedBook(stored.book) for stored in books if outdated.can_be_read_again(stored.book))
        wanted.sort(key=lambda item: item.is_supplementary)
        is_settled = all(item.is_settled(books) for item in wanted)
        if is_settled and not rebuild and not (indexes and indexes.need_rebuilding()):
            self._store.check()
            for item in wanted:
                item.settle(None, books, self._report)
        else:
            self._write(wanted, rebuild, thorough=rebuild or is_settled)
        with self._store.read() as snapshot:
            self._report.passages = sum(len(stored.rows) for stored in snapshot.all_books)
            self._report.sampled = [stored.book.title for stored in snapshot.books if stored.book.origin == "sampler"]
            self._report.notes += filter(None, [outdated.advice(stored.book for stored in snapshot.books)])
        return self._report

    def _write(self, wanted: Sequence[Wanted], rebuild: bool, thorough: bool) -> None:
        left = deque(wanted)
        with self._store.write(self._say_busy, thorough) as transaction:
            if rebuild and transaction.books:
                transaction.rebuild(self._progress)
                self._report.rebuilt = True
            else:
                self._report.rebuilt = transaction.repair(self._progress)
            self._write_lot(transaction, left, len(wanted))
        while left:
            with self._store.write(self._say_busy) as transaction:
                self._write_lot(transaction, left, len(wanted))

    def _write_lot(self, transaction: Transaction, left: deque[Wanted], total: int) -> None:
        while left and not (left[0].is_supplementary and transaction.added >= LOT_PASSAGES):
            self._progress(f"导入 {left[0].name}", total - len(left), total)
            left.popleft().settle(transaction, transaction.books, self._report)
        self._progress("写入索引", total - len(left), total)

    def _say_busy(self) -> None:
        self._progress("书库正忙，等待另一个 tcm 写完", 0, 0)

    def _add_catalog(self, path: Path) -> None:
        try:
            catalog = read_catalog(path.parent)
        except TcmError as error:
            return self._report.fail(path, error)
        self._listed += listed.download(catalog, self._store, self._mirror, self._report, self._progress)

    def _add_file(self, parts: list[Path], is_incidental: bool) -> None:
        try:
            self._own.append(OwnFile.at(parts, self._encoding, self._seen, is_incidental))
        except (UnreadableError, OSError) as error:
            self._report.fail(parts[0], error)
