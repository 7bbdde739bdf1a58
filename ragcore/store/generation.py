"""A generation is one folder of indexes. It is never changed once published: a writer works on a copy."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from stat import S_IWUSR
from tempfile import mkdtemp
from zlib import crc32

from ..errors import TcmError
from ..limits import MB
from .integrity import CHROMA_DATABASE, damaged_index

WORDS, VECTORS = "words", "vectors"


def number(name: str) -> int:
    serial = name.partition("-")[0]
    return int(serial) if serial.isdecimal() else 0


def start(root: Path, current: str, *, copy: bool) -> Path:
    """The next generation's folder. Only the holder of the write lock may call this."""
    root.mkdir(exist_ok=True)
    for abandoned in root.iterdir():
        if number(abandoned.name) >= number(current) and abandoned.name != current:
            shutil.rmtree(abandoned, ignore_errors=True)
    folder = root / f"{number(current) + 1}-{os.urandom(4).hex()}"
    folder.mkdir()
    if copy:
        _copy(root / current, folder, share=True)
    return folder


def unshare(folder: Path) -> None:
    """Gives the folder files of its own. Tantivy never changes a file that it has written, but Chroma does."""
    for path in [path for path in folder.rglob("*") if path.is_file() and path.stat().st_nlink > 1]:
        shutil.copy2(path, own := path.with_name(f"{path.name}.new"))
        own.replace(path)


def cache_folder(original: Path) -> Path:
    """Where the user's cache keeps copies of this part of a home."""
    from platformdirs import user_cache_path

    return user_cache_path("tcm", appauthor=False) / f"{crc32(os.fsencode(original)):08x}"


def openable(folder: Path, is_sound: Callable[[Path], bool]) -> Path:
    """The folder or, where it cannot be written to, a cached copy: both indexes take locks even to read."""
    if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > MB:
        return folder
    cache = cache_folder(folder.parent)
    copy = cache / folder.name
    if copy.exists() and not is_sound(copy):
        shutil.rmtree(copy, ignore_errors=True)
    try:
        if not copy.exists():
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial = Path(mkdtemp(prefix=f"{folder.name}-", dir=cache))
            _copy(folder, partial)
            try:
                partial.rename(copy)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
            sweep(cache, folder.name)
    except OSError as error:
        if not copy.exists():
            raise TcmError(
                f"书库 {folder.parent.parent} 只读或磁盘已满，索引也无法复制到 {cache}。请检查权限和磁盘空间"
            ) from error
    return copy


def sweep(root: Path, current: str) -> None:
    for folder in root.iterdir():
        if number(folder.name) < number(current):
            shutil.rmtree(folder, ignore_errors=True)


def _copy(source: Path, target: Path, share: bool = False) -> None:
    """No permissions, so that the copy of a read-only folder can be written to. A failure leaves nothing behind."""
    try:
        for path in sorted(source.rglob("*")):
            copy = target / path.relative_to(source)
            if path.is_dir():
                copy.mkdir()
            elif path.name == CHROMA_DATABASE:
                _copy_database(path, copy)
            elif not path.name.startswith(CHROMA_DATABASE) and not (share and _linked(path, copy)):
                shutil.copyfile(path, copy)
                # A file with its recorded time need not be read to be trusted.
                os.utime(copy, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
    except BaseException:
        shutil.rmtree(target, ignore_errors=True)
        raise


def _linked(path: Path, copy: Path) -> bool:
    """Whether the copy could be made a second name of the same file. A lock must not be shared."""
    if path.suffix == ".lock" or not path.stat().st_mode & S_IWUSR:
        return False
    with suppress(OSError):
        copy.hardlink_to(path)
        # A file system that does not count links could not tell `unshare` of them.
        if copy.stat().st_nlink > 1:
            return True
        copy.unlink()
    return False


def _copy_database(source: Path, target: Path) -> None:
    # Chroma writes to this one file even when it only reads, so a plain copy could be torn.
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error)) from error
    except sqlite3.DatabaseError as error:
        raise damaged_index(f"向量索引：{error}") from error
