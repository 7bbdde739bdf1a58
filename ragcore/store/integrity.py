"""Noticing that an index file is no longer as it was written, before a native library trips over it."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from zlib import crc32

from ..errors import TcmError
from ..limits import MB
from .database import is_busy

# The one file that Chroma goes on changing, so only its least size and its opening bytes are known.
CHROMA_DATABASE = "chroma.sqlite3"
_SQLITE_HEADER = b"SQLite format 3\0"


def damaged_index(reason: str) -> TcmError:
    return TcmError(f"索引已损坏（{reason}）。书都还在，请运行 tcm ingest --rebuild 修复")


def unreadable_vectors(error: BaseException) -> TcmError:
    if is_out_of_memory(error):
        return TcmError("内存不足，载入不了向量索引。书库未受影响")
    return damaged_index(f"向量索引：{error}")


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or "memory" in str(error).lower()


def is_failure(error: BaseException) -> bool:
    """Chroma and tantivy report some faults as a Rust panic, which is no Exception."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def seal(folder: Path, meta: dict[str, str]) -> dict[str, str]:
    """Flushes a generation to disk, and returns the entries for the store's `meta` by which `fault` knows it."""
    sizes, checksums, earlier = {}, {}, json.loads(meta.get("checksums", "{}"))
    for path in [*folder.rglob("*"), folder, folder.parent]:
        if path.is_dir():
            # Windows and some network file systems cannot flush a folder.
            with suppress(OSError):
                _flush(path, os.O_RDONLY)
        elif path.suffix != ".lock" and not path.name.startswith(f"{CHROMA_DATABASE}-"):
            _flush(path, os.O_RDWR)
            name, status = path.relative_to(folder).as_posix(), path.stat()
            sizes[name] = status.st_size
            # A file that is shared with the last generation is the very one that was read then.
            if status.st_nlink > 1 and earlier.get(name, [None])[0] == status.st_mtime_ns:
                checksums[name] = earlier[name]
            elif path.name != CHROMA_DATABASE:
                checksums[name] = status.st_mtime_ns, _checksum(path)
    return {"files": json.dumps(sizes), "checksums": json.dumps(checksums)}


def fault(folder: Path, meta: dict[str, str], part: str = "", *, thorough: bool = False) -> str | None:
    """What is wrong with the files under `part`. Unless `thorough`, one is read only if its time has changed."""
    checksums = json.loads(meta.get("checksums", "{}"))
    for name, size in json.loads(meta["files"]).items():
        if not name.startswith(part):
            continue
        path = folder / name
        try:
            status = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return f"缺少 {name}"
        if path.name == CHROMA_DATABASE:
            sound = status.st_size >= size and _opens_as_database(path)
        else:
            written, checksum = checksums.get(name, (None, None))
            trusted = checksum is None or (status.st_mtime_ns == written and not thorough)
            sound = status.st_size == size and (trusted or _checksum(path) == checksum)
        if not sound:
            return f"{name} 与写入时不符"
    return None


def is_sound_copy(copy: Path, meta: dict[str, str]) -> bool:
    """A copy can simply be made again, so Chroma's database is looked into too; a copy of it may be the smaller."""
    sizes = {name: 0 if name.endswith(CHROMA_DATABASE) else size for name, size in json.loads(meta["files"]).items()}
    if fault(copy, meta | {"files": json.dumps(sizes)}):
        return False
    for path in (copy / name for name in sizes if name.endswith(CHROMA_DATABASE)):
        try:
            with closing(sqlite3.connect(path)) as connection:
                return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
        except sqlite3.DatabaseError as error:
            return is_busy(error)
    return True


def _opens_as_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(MB):
            checksum = crc32(block, checksum)
    return checksum


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
