"""The SQLite file that holds every book. It alone says what is in the library."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import TcmError
from ..limits import MB

FORMAT_VERSION = 3
# How long a writer waits for another, and for readers to leave the indexes that it has replaced.
BUSY_SECONDS, SWEEP_SECONDS = 120, 3
SECTION_SEPARATOR = "\t"
LARGE_BYTES = 250 * MB

_FORMAT_1 = [
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE books (
        first_row INTEGER PRIMARY KEY, last_row INTEGER NOT NULL, characters INTEGER NOT NULL,
        title TEXT, edition TEXT, source TEXT UNIQUE, origin TEXT, fingerprint TEXT, author TEXT, dynasty TEXT,
        year INTEGER, licence TEXT, collection TEXT, traditional INTEGER)""",
    """CREATE TABLE passages (
        row INTEGER PRIMARY KEY, book INTEGER NOT NULL, id TEXT NOT NULL UNIQUE, section TEXT, clause INTEGER,
        page INTEGER, entry TEXT, front_matter INTEGER, damaged INTEGER, text TEXT NOT NULL, uncorrected TEXT)""",
    "CREATE INDEX entries ON passages (entry) WHERE entry != ''",
    """CREATE TABLE sections (
        first_row INTEGER PRIMARY KEY, last_row INTEGER, book INTEGER, section TEXT, subject TEXT)""",
    "CREATE INDEX subjects ON sections (subject)",
]
_FORMAT_2 = [
    *(f"ALTER TABLE books ADD COLUMN {column} TEXT NOT NULL DEFAULT ''" for column in ("work", "genre", "comments_on")),
    """CREATE TABLE facts (
        kind TEXT, row INTEGER, serial INTEGER, body BLOB NOT NULL, PRIMARY KEY (kind, row, serial)) WITHOUT ROWID""",
    """CREATE TABLE fact_terms (
        kind TEXT, term TEXT, row INTEGER, serial INTEGER, PRIMARY KEY (kind, term, row, serial)) WITHOUT ROWID""",
    # The ids of passages that have since been read or cut differently.
    "CREATE TABLE aliases (id TEXT PRIMARY KEY, row INTEGER NOT NULL) WITHOUT ROWID",
]
_FORMAT_3 = [
    *(f"ALTER TABLE books ADD COLUMN {column} INTEGER NOT NULL DEFAULT 0" for column in ("doubtful", "supplementary")),
    "CREATE TABLE sketches (row INTEGER PRIMARY KEY, vector BLOB NOT NULL)",
    # A book with no row here was stored by an earlier release, and is in Chroma's graph.
    "CREATE TABLE signs (first_row INTEGER PRIMARY KEY, in_graph INTEGER NOT NULL, bits BLOB NOT NULL)",
]
# A new store takes every step, so it cannot differ from a migrated one.
_MIGRATIONS = [_FORMAT_1, _FORMAT_2, _FORMAT_3]


@contextmanager
def connect(path: Path | str, *, to_read: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection whose failures reach the user in words. An open transaction is rolled back at the end."""
    try:
        with closing(_open_to_read(Path(path)) if to_read else _open(path)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from error


def _open(path: Path | str, options: str = "") -> sqlite3.Connection:
    name = f"{Path(path).as_uri()}?{options}" if options else path
    connection = sqlite3.connect(name, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=bool(options))
    try:
        if (found := format_version(connection)) > FORMAT_VERSION:
            raise TcmError(f"书库 {path} 由更新版本的 tcm 写成（格式 {found}），未作改动；请升级 tcm")
    except BaseException:
        connection.close()
        raise
    return connection


def _open_to_read(path: Path) -> sqlite3.Connection:
    try:
        return _open(path)
    except sqlite3.OperationalError as error:
        # A read-only folder or a full disk has no room for SQLite's lock file. With no log, the database is whole.
        log = path.with_name(f"{path.name}-wal")
        if is_busy(error) or (log.exists() and log.stat().st_size):
            raise
        return _open(path, "immutable=1")


def format_version(connection: sqlite3.Connection) -> int:
    """Zero for a database with nothing in it yet."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(connection: sqlite3.Connection) -> None:
    """Brings the tables to today's format, within the caller's transaction."""
    for version, statements in list(enumerate(_MIGRATIONS, 1))[format_version(connection) :]:
        for statement in (*statements, f"PRAGMA user_version = {version}"):
            connection.execute(statement)


def check_whole(connection: sqlite3.Connection, path: Path) -> None:
    """Reads every page, so that nothing is written on top of damage that no query has met yet."""
    if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def is_large(connection: sqlite3.Connection) -> bool:
    """Whether reading all of the store and its indexes would take much longer than a small change to them."""
    (size,) = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    return bool(size > LARGE_BYTES)


def damaged(path: Path | str, how: str = "已损坏") -> TcmError:
    return TcmError(f"书库文件 {path} {how}，未作改动。请从备份恢复；或把它移走，再运行 tcm ingest 重新导入")


def read_meta(connection: sqlite3.Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT name, value FROM meta"))


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _explain(error: sqlite3.DatabaseError, path: Path | str) -> TcmError:
    name = getattr(error, "sqlite_errorname", "")
    if is_busy(error):
        return TcmError("书库正忙：另一个 tcm 正在写入，请稍后再试")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or "Could not decode" in str(error):
        return damaged(path)
    return TcmError(f"无法读写书库 {path}（{error}）。请检查磁盘空间和权限；已有的书未受影响")
