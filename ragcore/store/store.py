"""Opening the library, to read or to write. Readers never wait; writers take turns."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from zlib import crc32

from .. import extract
from ..encoders import load_embedder, model_name
from ..errors import TcmError
from . import database
from .database import read_meta
from .generation import cache_folder
from .indexes import Indexes, spelling
from .snapshot import Snapshot
from .stored import Selection, read_books

if TYPE_CHECKING:
    from .transaction import Transaction


class Store:
    def __init__(self, home: Path, embedder: str | None = None, chroma_url: str | None = None) -> None:
        self.home = home
        self._path, self._root = home / "library.sqlite", home / "indexes"
        self._embedder, self._chroma_url = embedder and model_name(embedder), chroma_url
        self._revision: dict[str, str] = {}
        self._latest: tuple[Selection, Indexes | None] = Selection({}), None
        self._refreshing, self._copying = Lock(), Lock()

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        """The library as it stands now, whatever is ingested meanwhile. Each thread takes its own."""
        if self._exists():
            path = self._up_to_date()
            with database.connect(path, to_read=True) as connection:
                if snapshot := self._snapshot(connection, path):
                    yield snapshot
                    return
        with database.connect(":memory:") as connection:
            database.migrate(connection)
            yield Snapshot(connection, Selection({}), None)

    @contextmanager
    def write(self, waiting: Callable[[], None] = lambda: None, thorough: bool = False) -> Iterator[Transaction]:
        """A small library is first read through for damage; a large one only to be `thorough`."""
        from .transaction import Transaction

        try:
            self._exists()
            self.make_home()
            with database.connect(self._path) as connection:
                _take_turn(connection, waiting)
                if thorough := thorough or not database.is_large(connection):
                    database.check_whole(connection, self._path)
                # Passage ids arrive in no order, so their index is worth keeping in memory.
                connection.execute("PRAGMA cache_size = -64000")
                database.migrate(connection)
                transaction = Transaction(connection, self._root, self._embedder, self._chroma_url, thorough)
                with closing(transaction):
                    transaction.refresh_facts()
                    yield transaction
                    transaction.commit()
        except OSError as error:
            raise TcmError(f"无法写入书库 {self.home}（{error.strerror or '磁盘已满？'}）；已有的书未受影响") from error

    def make_home(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)

    def scratch_folder(self, name: str) -> Path:
        """For what can be made again: in the home or, if that is read-only, in the user's cache."""
        if os.access(self.home, os.W_OK) or not os.path.exists(self.home):
            return self.home / name
        folder = cache_folder(self.home / name)
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def check(self) -> None:
        """Raises if any page of the database is damaged."""
        if self._exists():
            with database.connect(self._path, to_read=True) as connection:
                database.check_whole(connection, self._path)

    def _exists(self) -> bool:
        """Raises if the file has been emptied. A new one has its header before any index or log is written."""
        log = self._path.with_name(f"{self._path.name}-wal")
        had_books = any(self._root.glob("*")) or _size(log)
        if had_books and _size(self._path) == 0:
            raise database.damaged(self._path, "是空的，但这里原来有书")
        return self._path.exists()

    def _up_to_date(self) -> Path:
        """The database to read. One that an earlier release wrote gets today's tables and facts, in one transaction."""
        writable = os.access(self.home, os.W_OK) and os.access(self._path, os.W_OK)
        if writable and self._revision:
            return self._path
        with database.connect(self._path, to_read=True) as connection:
            meta = read_meta(connection) if database.format_version(connection) else None
        if meta is None:
            return self._path
        if not writable:
            return self._stand_in(meta)
        if meta.get("facts") != extract.version():
            with self.write():
                pass
        # Words are looked up as they are folded today. If the indexes cannot be remade, a question will say why.
        if meta.get("spelling", spelling()) != spelling():
            with suppress(TcmError), self.write() as transaction:
                transaction.repair()
        return self._path

    def _stand_in(self, meta: dict[str, str]) -> Path:
        """A read-only store that is outdated is read from an upgraded copy. A server's vectors are never remade."""
        reindex = meta["vectors"] == "embedded" and Indexes(self._root, meta, None, None).are_outdated()
        if not reindex and meta.get("facts") == extract.version():
            return self._path
        from .stand_in import upgraded_copy

        def upgrade(home: Path) -> None:
            with Store(home).write() as transaction:
                if reindex:
                    transaction.rebuild()

        encoder = load_embedder(meta["embedder"]).version if reindex else ""
        name = f"copy-{crc32((meta['revision'] + extract.version() + spelling() + encoder).encode()):08x}"
        with self._copying:
            return upgraded_copy(self._path, name, upgrade) / self._path.name

    def _snapshot(self, connection: sqlite3.Connection, path: Path) -> Snapshot | None:
        # Begun under the lock, so that no thread brings an older state back after a newer one.
        with self._refreshing:
            connection.execute("BEGIN")
            if not database.format_version(connection):
                return None
            if (meta := read_meta(connection)) != self._revision:
                root = own if (own := path.with_name(self._root.name)).exists() else self._root
                indexes = Indexes(root, meta, self._embedder, self._chroma_url)
                self._latest = Selection(read_books(connection)), indexes
                self._revision = meta
            return Snapshot(connection, *self._latest)


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None


def _take_turn(connection: sqlite3.Connection, waiting: Callable[[], None]) -> None:
    """Takes the write lock. It polls, because SQLite's own waiting cannot be interrupted by Ctrl-C."""
    deadline = time.monotonic() + database.BUSY_SECONDS
    connection.execute("PRAGMA busy_timeout = 200")
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.OperationalError as error:
            if not database.is_busy(error) or time.monotonic() > deadline:
                raise
            waiting()
            time.sleep(0.05)
