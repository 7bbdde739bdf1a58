"""Passage vectors through Chroma's client: writing them, and searching a server's. A record is a row and a vector."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from threading import RLock, Thread
from typing import TYPE_CHECKING, Literal, TypeVar
from unittest.mock import patch
from urllib.parse import urlsplit
from weakref import finalize

from pydantic_settings import DotEnvSettingsSource

from ..errors import TcmError
from .integrity import damaged_index, is_failure, is_out_of_memory, unreadable_vectors
from .narrow_paths import for_chroma

# Importing Chroma reads ./.env, which was written for another program and may not even be UTF-8.
with patch.object(DotEnvSettingsSource, "_read_env_files", return_value={}):
    import chromadb
    from chromadb.config import Settings

if TYPE_CHECKING:
    from ..encoders import Vectors

Result = TypeVar("Result")

# How long a server may take over one request.
READ_SECONDS, WRITE_SECONDS = 10.0, 30.0
_SERVER_BATCH = 1000
_HNSW = {
    "space": "ip",
    "ef_construction": 48,
    "max_neighbors": 12,
    # Vectors that are not synced are replayed at every start, by every reader. Chroma takes nothing below 2.
    "sync_threshold": 2,
}
# Embedded clients share a table that has no lock of its own.
_CLIENTS = RLock()


class VectorIndex:
    def __init__(
        self,
        folder: Path,
        url: str | None,
        collection: str,
        mode: Literal["read", "change", "create"],
        next_row: int = 0,
    ) -> None:
        """`next_row` is the first row that a reader's snapshot does not have."""
        self._url, self._writing, self._next_row = url, mode != "read", next_row
        if url and not url.startswith(("http://", "https://")):
            raise TcmError("TCM_CHROMA_URL 应是完整的网址，如 http://localhost:8000")
        self._client = self._call(partial(_connect, folder, url))
        self.close = finalize(self, _disconnect, self._client)
        if mode == "create":
            find = partial(self._client.create_collection, configuration={"hnsw": _HNSW})  # type: ignore[arg-type]
        else:
            find = partial(self._client.get_collection)
        self._collection = self._call(partial(find, collection, embedding_function=None))

    def add(self, rows: Sequence[int], vectors: Vectors) -> None:
        # On a server, an ingest that was killed may have left other vectors under these rows.
        put = self._collection.upsert if self._url else self._collection.add
        for part in self._batches(len(rows)):
            self._call(partial(put, ids=list(map(str, rows[part])), embeddings=vectors[part]))

    def remove(self, rows: Sequence[int]) -> None:
        for part in self._batches(len(rows)):
            self._call(partial(self._collection.delete, ids=list(map(str, rows[part]))))

    def drop(self, collection: str) -> None:
        self._call(partial(self._client.delete_collection, collection))

    def nearest(self, vector: Vectors, limit: int) -> list[int]:
        # A server also holds the rows of an ingest that is under way or was killed; they must not crowd out the rest.
        for wanted in (limit, limit * 10, limit * 100):
            query = partial(self._collection.query, query_embeddings=vector[None], n_results=wanted, include=[])
            found = self._call(query)["ids"][0]
            rows = [row for row in map(int, found) if row < self._next_row]
            if len(rows) >= limit or len(found) < wanted:
                break
        return rows[:limit]

    def _batches(self, count: int) -> Iterator[slice]:
        size = min(self._call(self._client.get_max_batch_size), _SERVER_BATCH if self._url else count) or 1
        for start in range(0, count, size):
            # A lone record stays below the sync threshold; repeating it changes nothing else.
            yield from [slice(start, start + size)] * (2 if start + 1 == count else 1)

    def _call(self, work: Callable[[], Result]) -> Result:
        try:
            return _within(WRITE_SECONDS if self._writing else READ_SECONDS, work) if self._url else work()
        except BaseException as error:
            if not is_failure(error) or isinstance(error, TcmError):
                raise
            raise self._explain(error) from error

    def _explain(self, error: BaseException) -> TcmError:
        if isinstance(error, chromadb.errors.NotFoundError):
            return damaged_index(f"{'Chroma 服务器上' if self._url else ''}找不到本书库的向量")
        if self._url and _is_refusal(error):
            return TcmError("Chroma 服务器拒绝了访问（TCM_CHROMA_URL），请检查它的认证设置。书库未受影响")
        if self._url:
            # The error's own text may hold the address, and with it a password.
            cause = "超时未应答" if isinstance(error, TimeoutError) else "连不上或出错"
            return TcmError(f"Chroma 服务器{cause}（TCM_CHROMA_URL）。书库未受影响，请在服务器恢复后重试")
        if self._writing and not is_out_of_memory(error):
            return TcmError(f"无法写入向量索引（{error}）。请检查磁盘空间，或运行 tcm ingest --rebuild")
        return unreadable_vectors(error)


def _connect(folder: Path, url: str | None) -> chromadb.api.ClientAPI:
    # `_env_file` keeps Chroma from obeying a ./.env that was written for another program.
    settings = Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
    if url:
        _bypass_proxy(url)
        return chromadb.HttpClient(url, settings=settings)
    with _CLIENTS:
        return chromadb.PersistentClient(for_chroma(folder), settings)


def _bypass_proxy(url: str) -> None:
    """Chroma's client takes its proxy from the environment alone, and would use it even for this machine."""
    host, listed = urlsplit(url).hostname, os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if host and host in ("localhost", "127.0.0.1", "::1") and host not in listed.split(","):
        os.environ["no_proxy"] = f"{listed},{host}".lstrip(",")


def _is_refusal(error: BaseException | None) -> bool:
    while error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403) or isinstance(
            error, chromadb.errors.ChromaAuthError | chromadb.errors.AuthorizationError
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def _disconnect(client: chromadb.api.ClientAPI) -> None:
    with _CLIENTS:
        client.close()  # type: ignore[attr-defined]


def _within(seconds: float, work: Callable[[], Result]) -> Result:
    """Chroma's HTTP client has no timeout, so it runs on a thread that can be left behind."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result(seconds)
