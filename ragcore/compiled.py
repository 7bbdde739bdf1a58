"""Tables that are slow to derive from the package's data files, kept on disk from one process to the next.

Like Python's bytecode, they are made at first use and again when anything in the package has changed, and deleting
them loses nothing. They never depend on the books or on a question.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import TypeVar, get_type_hints
from zlib import crc32

from msgspec import msgpack

from . import __version__

Table = TypeVar("Table")
_CHECKSUM_BYTES = 4
_folder: Path | None = None


def keep_in(folder: Path) -> None:
    """Until this is called, and while the folder's parent is missing, each process makes its own tables."""
    global _folder
    _folder = folder


def compiled(make: Callable[[], Table]) -> Callable[[], Table]:
    """Like `functools.cache`, across processes. The return annotation must be a type that msgspec can decode."""

    lock = Lock()

    @wraps(make)
    def table() -> Table:
        # Its records may be told apart by identity, so two threads must not each get their own.
        with lock:
            return load()

    @cache
    def load() -> Table:
        if _folder is None:
            return make()
        path = _folder / f"{make.__module__}.{make.__name__}"
        if (packed := _read(path)) is None:
            _write(path, packed := msgpack.encode(make()))
        # Decoded even when it was just made, so that the first process sees what the later ones will.
        decoded: Table = msgpack.decode(packed, type=get_type_hints(make)["return"])
        return decoded

    return table


def _read(path: Path) -> bytes | None:
    """None if the file is missing, damaged, or made from other sources."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        checksum, packed = file.read(_CHECKSUM_BYTES), file.read()
        if checksum == _checksum(packed):
            return packed
    return None


def _write(path: Path, packed: bytes) -> None:
    """All at once, since others may be reading. A full disk only makes the next question slower."""
    partial = path.with_name(f"{path.name}.{os.getpid()}")
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        try:
            partial.write_bytes(_checksum(packed) + packed)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _checksum(packed: bytes) -> bytes:
    return crc32(packed, _sources()).to_bytes(_CHECKSUM_BYTES)


@cache
def _sources() -> int:
    """Covers the whole package, so that nobody has to list what a table depends on."""
    return crc32(os.fsencode(" ".join([__version__, *sorted(_files(os.path.dirname(__file__)))])))


def _files(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.is_file():
            status = entry.stat()
            yield f"{entry.name} {status.st_size} {status.st_mtime_ns}"
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files(entry.path)
