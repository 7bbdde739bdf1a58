"""A catalog's books, and the sampler that stands in for those that cannot be had."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct

from ..books import Book, Passage, reading
from ..books.catalog import Catalog, Listing
from ..books.collection import is_collected
from ..books.works import work_named
from ..errors import TcmError, UnreadableError
from ..progress import Progress
from ..store import Store, StoredBook
from .report import IngestReport

if TYPE_CHECKING:
    from ..store.transaction import Transaction


class ListedBook(Struct, frozen=True):
    book: Book
    read: Callable[[], list[Passage]]

    @property
    def name(self) -> str:
        return self.book.title

    @property
    def is_supplementary(self) -> bool:
        work = work_named(self.name)
        return is_collected(self.book) and work is not None and not work.is_default

    def is_settled(self, books: Sequence[StoredBook]) -> bool:
        return _is_current(self.book, books) or self._is_superseded(books)

    def settle(self, transaction: Transaction | None, books: Sequence[StoredBook], report: IngestReport) -> None:
        if self._is_superseded(books):
            return
        if not transaction or _is_current(self.book, books):
            return report.unchanged.append(self.name)
        try:
            transaction.add(self.read())
        except UnreadableError as error:
            return report.fail(self.name, error)
        report.added.append(self.name)
        for stored in books if self.book.origin == "catalog" else ():
            if stored.book.origin == "sampler" and stored.book.title == self.name:
                transaction.remove(stored)

    def _is_superseded(self, books: Sequence[StoredBook]) -> bool:
        full = (stored.book.title for stored in books if stored.book.origin == "catalog")
        return self.book.origin == "sampler" and self.name in full


def excerpts(catalog: Catalog, listings: Sequence[Listing]) -> list[ListedBook]:
    paths = ((listing, catalog.sampler / f"{listing.title}.md") for listing in listings if catalog.sampler)
    return [
        ListedBook(reading.sampler_book(listing, path), partial(reading.read_sampler, listing, path))
        for listing, path in paths
        if path.is_file()
    ]


def download(
    catalog: Catalog, store: Store, mirror: str | None, report: IngestReport, progress: Progress
) -> list[ListedBook]:
    """The catalog's books that are new or changed, each in full or, failing that, as excerpts."""
    with store.read() as snapshot:
        held = snapshot.all_books
    books = {listing: reading.listed_book(listing, catalog.errata) for listing in catalog.listings}
    stale = [listing for listing, book in books.items() if not _is_held(listing, book, held)]
    report.unchanged += [listing.title for listing in books if listing not in stale]
    if not stale:
        return []
    from ..books.download import Downloader, UnreachableError
    from ..books.mirrors import DEFAULT_HOST

    downloader = Downloader(store.home / "downloads", mirror or DEFAULT_HOST)
    try:
        store.make_home()
        # If the host cuts us off, these have cost the fewest requests a book.
        fewest_first = sorted(stale, key=lambda listing: len(listing.files))
        failures = downloader.fetch((file for listing in fewest_first for file in listing.files), progress)
    except OSError as error:
        raise TcmError(f"无法写入书库 {store.home}（{error.strerror}）。请检查磁盘空间和权限") from error
    found = []
    for listing in stale:
        failure = next((failures[file] for file in listing.files if file in failures), None)
        if failure is None:
            read = partial(reading.read_listing, listing, catalog.errata, downloader.path)
            found.append(ListedBook(books[listing], read))
            continue
        found += excerpts(catalog, [listing])
        if isinstance(failure, UnreachableError) and not mirror:
            report.unreachable.append(listing.title)
        else:
            report.fail(listing.title, f"{failure}{'（TCM_MIRROR）' if mirror else ''}")
    return found


def _is_held(listing: Listing, book: Book, books: Sequence[StoredBook]) -> bool:
    """A clone's file serves as well as a download, except for the default books, which have errata of their own."""
    clones = (stored.book for stored in books if stored.book.origin == "user" and stored.book.supplementary)
    return _is_current(book, books) or any(clone.fingerprint.endswith(listing.files[0].sha256) for clone in clones)


def _is_current(book: Book, books: Sequence[StoredBook]) -> bool:
    return any(s.book.source == book.source and s.book.fingerprint == book.fingerprint for s in books)
