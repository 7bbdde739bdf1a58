"""A user's own files: new, unchanged, edited, moved or copied."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..books import Book, Document, Passage, fingerprints, reading
from ..books.collection import EDITION, pinned_file
from ..books.errata import Erratum, read_errata
from ..books.filenames import display_name, path_named
from ..books.formats import read_document
from ..books.formats.records import NotFormulasError
from ..books.headings import is_notes
from ..books.works import work_named
from ..errors import UnreadableError
from ..paths import packaged_corpus
from ..store import StoredBook
from ..text import LOST_CHARACTER, bigrams, key
from .finding import parts_of
from .report import IngestReport

if TYPE_CHECKING:
    from ..store.transaction import Transaction

# A book whose file is gone has moved here if this share of its text is in a file of the same name.
_SAME_BOOK = 0.6
_LONG_BOOK_CHARS = 20_000


class OwnFile(Struct, frozen=True):
    path: Path
    source: str
    encoding: str | None
    fingerprint: str
    # The files that this ingest comes to in their own turn.
    companions: Container[Path]
    # The further files of a book in many.
    sequels: tuple[Path, ...] = ()
    # Found in a folder, where a data file of another kind is no failure.
    is_incidental: bool = False

    @classmethod
    def at(
        cls, parts: Sequence[Path], encoding: str | None, companions: Container[Path] = (), is_incidental: bool = False
    ) -> OwnFile:
        path, *sequels = parts
        fingerprint = fingerprints.file_fingerprint(path, encoding, sequels)
        return cls(path, display_name(path), encoding, fingerprint, companions, tuple(sequels), is_incidental)

    @property
    def name(self) -> str:
        return display_name(self.path.name)

    @property
    def is_supplementary(self) -> bool:
        work = (pinned := pinned_file(self.fingerprint)) and work_named(pinned.title)
        return bool(work and not work.is_default)

    def is_settled(self, books: Sequence[StoredBook]) -> bool:
        if self._downloaded(books):
            return True
        twin = self._twin(books)
        return bool(twin and (twin.book.source == self.source or (self.source in twin.copies and _has_file(twin))))

    def settle(self, transaction: Transaction | None, books: Sequence[StoredBook], report: IngestReport) -> None:
        if downloaded := self._downloaded(books):
            return report.unchanged.append(downloaded.book.title)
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
            document = read_document(self.path, self.encoding, self.sequels)
        except (UnreadableError, OSError) as error:
            if self.is_incidental and isinstance(error, NotFormulasError):
                return report.notes.append(f"{self.source}：已跳过。{error}")
            return report.fail(self.path, error)
        book = reading.user_book(self.path, document, self.fingerprint)
        earlier = earlier or self._moved(book, document, transaction, report)
        parts = {display_name(part) for part in self.sequels}
        replaced = [stored for stored in transaction.books if stored == earlier or stored.book.source in parts]
        others = [stored for stored in transaction.books if stored not in replaced or stored.book.source == self.source]
        passages = reading.cut_user_book(_told_apart(book, others), document, _errata())
        try:
            transaction.add(passages, replaced)
        except UnreadableError as error:
            return report.fail(self.path, error)
        report.added.append(book.title)
        if doubts := [*document.doubts, *self._doubts(passages)]:
            report.notes.append(f"{self.source}：{'；'.join(doubts)}")
        if not earlier:
            return
        if earlier.book.source != self.source:
            report.notes.append(f"{earlier.book.source} 已改名或移到 {self.source}")
        for copy in earlier.copies:
            if copy != self.source and path_named(copy) not in self.companions:
                _settle_copy(copy, earlier.book, transaction, report)

    def _doubts(self, passages: Sequence[Passage]) -> Iterator[str]:
        if self.sequels:
            yield f"与同一文件夹的另 {len(self.sequels)} 卷合为一部"
        if passages[0].book.collection:
            return  # Its gaps are known, and each quotation says so.
        if lost := sum(passage.text.count(LOST_CHARACTER) for passage in passages):
            yield f"有 {lost:,} 个字缺失或只是图片，记作 {LOST_CHARACTER}"
        size = sum(len(passage.text) for passage in passages)
        prefaces = sum(len(p.text) for p in passages if p.front_matter and not is_notes(p.section))
        if prefaces > 0.6 * size:
            yield "大部分文字都在序、凡例或目录之下，篇名可能没有认出"
        elif size > _LONG_BOOK_CHARS and not any(passage.section for passage in passages):
            yield "没有认出篇名，引文的出处只能写到书名"

    def _moved(
        self, book: Book, document: Document, transaction: Transaction, report: IngestReport
    ) -> StoredBook | None:
        """The book that this file was before it was both moved and edited, or read by an earlier release."""
        for stored in transaction.books:
            if (
                stored.book.origin != "user"
                or path_named(stored.book.source).name != self.path.name
                or _has_file(stored)
            ):
                continue
            pairs = set(bigrams(key("".join(paragraph.text for paragraph in document.paragraphs))))
            former = set(bigrams("".join(passage.key for passage in transaction.passages(stored))))
            if fingerprints.same_bytes(stored.book.fingerprint, self.fingerprint):
                return stored
            if stored.book.title == book.title and len(former & pairs) >= _SAME_BOOK * len(former):
                return stored
            if stored.book.title == book.title:
                namesake = f"书库里另有一部《{book.title}》，其文件 {stored.book.source} 已不在"
                report.notes.append(f"{namesake}；若是旧版，可用 tcm remove {stored.id} 移除")
        return None

    def _downloaded(self, books: Sequence[StoredBook]) -> StoredBook | None:
        """The catalog's book that is this very file of the collection."""
        if not (pinned := pinned_file(self.fingerprint)) or self._earlier(books):
            return None
        return next((s for s in books if (s.book.title, s.book.edition) == (pinned.title, EDITION)), None)

    def _earlier(self, books: Sequence[StoredBook]) -> StoredBook | None:
        return next((stored for stored in books if stored.book.source == self.source), None)

    def _twin(self, books: Sequence[StoredBook]) -> StoredBook | None:
        """The book that was read from these very bytes. A file that is a book already is no other's twin."""
        candidates = [earlier] if (earlier := self._earlier(books)) else books
        own = (stored for stored in candidates if stored.book.origin == "user")
        return next(
            (stored for stored in own if fingerprints.same_file(stored.book.fingerprint, self.fingerprint)), None
        )


def _settle_copy(source: str, original: Book, transaction: Transaction, report: IngestReport) -> None:
    """A copy that was left out becomes a book of its own once the original has changed."""
    try:
        copy = OwnFile.at(parts_of(path_named(source)), fingerprints.encoding_in(original.fingerprint))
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
