"""Searching the embedded vectors through Chroma's own engine, without its Python client.

Importing the client takes as long as all the rest of a question. The engine's interface is not a public one, so
pyproject.toml pins the release, and a test holds its results against the client's.
"""

from __future__ import annotations

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import TcmError
from .integrity import CHROMA_DATABASE, is_failure, unreadable_vectors
from .narrow_paths import for_chroma

if TYPE_CHECKING:
    from ..encoders import Vectors

_SCOPE = ("default_tenant", "default_database")


class EmbeddedVectors:
    def __init__(self, folder: Path, collection: str) -> None:
        # No other native library can load while the engine's does, so those that every search needs come first.
        for name in ("numpy", "rapidfuzz"):
            import_module(name)
        # The engine reads its graph without the GIL, so that goes on while the question is being understood.
        loader = ThreadPoolExecutor(1)
        self._opened = loader.submit(_open, folder, collection)
        loader.shutdown(wait=False)

    def nearest(self, vector: Vectors, limit: int) -> list[int]:
        try:
            return _query(*self._opened.result(), vector, limit)
        except BaseException as error:
            if not is_failure(error) or isinstance(error, TcmError):
                raise
            raise unreadable_vectors(error) from error


def _open(folder: Path, name: str) -> tuple[Any, str]:
    _load_library()
    import chromadb_rust_bindings as chroma
    import numpy as np

    folder = for_chroma(folder)
    database = chroma.SqliteDBConfig(
        url=str(folder / CHROMA_DATABASE),
        hash_type=chroma.MigrationHash.MD5,
        migration_mode=chroma.MigrationMode.Validate,
    )
    engine = chroma.Bindings(allow_reset=False, sqlite_db_config=database, persist_path=str(folder), hnsw_cache_size=64)
    collection = engine.get_collection(name, *_SCOPE)
    if collection.dimension:
        _query(engine, str(collection.id), np.ones(collection.dimension, np.float32), 1)
    return engine, str(collection.id)


def _load_library() -> None:
    """The engine's library spends 20 ms timing the clock as it loads. An import would hold the GIL meanwhile."""
    spec = find_spec("chromadb_rust_bindings")
    if sys.platform == "linux" and spec and spec.origin:
        from ctypes import CDLL

        for library in Path(spec.origin).parent.glob("*.so"):
            # If this fails, the import says why.
            with suppress(AttributeError, OSError):
                CDLL(None).dlopen(os.fsencode(library), os.RTLD_NOW)


def _query(engine: Any, collection: str, vector: Vectors, limit: int) -> list[int]:
    return list(map(int, engine.query(collection, None, [vector], limit, None, None, [], *_SCOPE).ids[0]))
