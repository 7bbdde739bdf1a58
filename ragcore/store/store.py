"""Opening the library, to read or to write. Readers never wait; writers take turns."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from .. import extract
from ..encoders import model_name
from ..errors import TcmError
from . import database
from .database import read_meta
from .indexes import Indexes
from .snapshot import Snapshot, StoredBook, read_books

if TYPE_CHECKING:
    from .transaction import Transaction


class Store:
    def __init__(self, home: Path, embedder: str | None = None, chroma_url: str | None = None) -> None:
        self.home = home
        self._path, self._root = home / "library.sqlite", home / "indexes"
        self._embedder, self._chroma_url = embedder and model_name(embedder), chroma_url
        self._revision: dict[str, str] = {}
        self._latest: tuple[dict[int, StoredBook], Indexes | None] = {}, None
        self._refreshing = Lock()

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        """The library as it stands now, whatever is ingested meanwhile. Each thread takes its own."""
        if self._path.exists():
            self._upgrade()
            with database.connect(self._path, to_read=True) as connection:
                if snapshot := self._snapshot(connection):
                    yield snapshot
                    return
        with database.connect(":memory:") as connection:
            database.migrate(connection)
            yield Snapshot(connection, {}, None)

    @contextmanager
    def write(self, waiting: Callable[[], None] = lambda: None) -> Iterator[Transaction]:
        from .transaction import Transaction

        try:
            self.make_home()
            with database.connect(self._path) as connection:
                _take_turn(connection, waiting)
                # Passage ids arrive in no order, so their index is worth keeping in memory.
                connection.execute("PRAGMA cache_size = -64000")
                database.migrate(connection)
                with closing(Transaction(connection, self._root, self._embedder, self._chroma_url)) as transaction:
                    transaction.refresh_facts()
                    yield transaction
                    transaction.commit()
        except OSError as error:
            raise TcmError(f"无法写入书库 {self.home}（{error.strerror or '磁盘已满？'}）；已有的书未受影响") from error

    def make_home(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _upgrade(self) -> None:
        """A store that an earlier release wrote gets today's tables and facts, in one transaction."""
        if self._revision:
            return
        with database.connect(self._path, to_read=True) as connection:
            outdated = database.format_version(connection) and read_meta(connection).get("facts") != extract.version()
        if outdated:
            with self.write():
                pass

    def _snapshot(self, connection: sqlite3.Connection) -> Snapshot | None:
        # Begun under the lock, so that no thread brings an older state back after a newer one.
        with self._refreshing:
            connection.execute("BEGIN")
            if not database.format_version(connection):
                return None
            if (meta := read_meta(connection)) != self._revision:
                self._latest = read_books(connection), Indexes(self._root, meta, self._embedder, self._chroma_url)
                self._revision = meta
            return Snapshot(connection, *self._latest)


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
