"""An upgraded copy of a store that is outdated and cannot be written to, kept in the user's cache folder."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from tempfile import mkdtemp

from ..errors import TcmError
from . import database, integrity
from .generation import cache_folder


def upgraded_copy(original: Path, name: str, upgrade: Callable[[Path], None]) -> Path:
    """A home that holds the upgraded database, and indexes too if those had to be remade. `name` tells its age."""
    cache = cache_folder(original)
    home = cache / name
    if _is_sound(home / original.name):
        return home
    try:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        for earlier in cache.glob("copy-*"):
            shutil.rmtree(earlier, ignore_errors=True)
        partial = Path(mkdtemp(prefix="new-", dir=cache))
        try:
            with (
                database.connect(original, to_read=True) as old,
                closing(sqlite3.connect(partial / original.name)) as new,
            ):
                old.backup(new)
            upgrade(partial)
            partial.rename(home)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        # Another process may have finished the same copy first.
        if not home.exists():
            raise TcmError(
                f"书库 {original.parent} 只读而需要升级，也无法复制到 {cache}。请检查权限和磁盘空间"
            ) from error
    return home


def _is_sound(path: Path) -> bool:
    with suppress(TcmError):
        if path.exists():
            with database.connect(path, to_read=True) as connection:
                meta = database.read_meta(connection)
            own = path.with_name("indexes") / meta["generation"]
            return not own.parent.exists() or not integrity.fault(own, meta)
    return False
