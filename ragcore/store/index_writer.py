"""Building the next generation of both indexes."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..books import Passage
from ..errors import TcmError
from . import generation, sketches
from .integrity import is_failure
from .words import WordWriter

if TYPE_CHECKING:
    from ..encoders import Embedder, Vectors
    from .vectors import VectorIndex

# Chroma rewrites its whole id map after each call, so calls are few and full.
_BATCH = 5000


def embedded(passages: Sequence[Passage], embedder: Embedder) -> Vectors:
    texts = [" ".join([*passage.section[-1:], passage.text]) for passage in passages]
    return np.concatenate([embedder.embed_passages(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)])


class IndexWriter:
    def __init__(
        self,
        connection: sqlite3.Connection,
        folder: Path,
        embedder: Embedder,
        chroma_url: str | None,
        collection: str,
        new: bool,
    ) -> None:
        self._connection, self._embedder = connection, embedder
        self._vector_folder, self._chroma_url, self._collection = folder / generation.VECTORS, chroma_url, collection
        with _explained():
            self._words = WordWriter(folder / generation.WORDS)
        self._vectors = self._open_vectors(new=True) if new else None
        self._rows: list[int] = []
        self._waiting: list[Vectors] = []
        # Chroma links one batch on another core while the next is being read.
        self._worker = ThreadPoolExecutor(1)
        self._adding: Future[None] | None = None

    @property
    def vectors(self) -> VectorIndex:
        """Opening Chroma takes seconds, so a change that leaves its graph alone never does."""
        self._vectors = self._vectors or self._open_vectors(new=False)
        return self._vectors

    def add(self, book: int, passages: Sequence[Passage], in_graph: bool) -> None:
        with _explained():
            self._words.add(book, passages)
        vectors = embedded(passages, self._embedder)
        sketches.insert(self._connection, book, vectors, in_graph)
        if in_graph:
            self._rows += range(book, book + len(passages))
            self._waiting.append(vectors)
        # While Chroma is busy, the next batch grows.
        if len(self._rows) >= _BATCH and not (self._adding and self._adding.running()):
            self._send()

    def remove_words(self, book: int) -> None:
        with _explained():
            self._words.remove(book)

    def flush(self) -> None:
        """Starts on what is left, without waiting for it."""
        if self._rows:
            self._send()

    def finish(self) -> None:
        self.flush()
        with _explained():
            self._words.finish()
        if self._adding:
            self._adding.result()

    def close_vectors(self) -> bool:
        """Says whether they had been opened."""
        if self._vectors:
            self._vectors.close()
        return self._vectors is not None

    def close(self) -> None:
        # Files must be left alone before their folder goes; a server that hangs need not be waited for.
        self._worker.shutdown(wait=not self._chroma_url)
        self.close_vectors()
        del self._words

    def _open_vectors(self, new: bool) -> VectorIndex:
        from .vectors import VectorIndex

        generation.unshare(self._vector_folder)
        return VectorIndex(self._vector_folder, self._chroma_url, self._collection, "create" if new else "change")

    def _send(self) -> None:
        rows, vectors, self._rows, self._waiting = self._rows, np.concatenate(self._waiting), [], []
        if self._adding:
            self._adding.result()
        self._adding = self._worker.submit(_add, self.vectors, rows, vectors)


def _add(index: VectorIndex, rows: list[int], vectors: Vectors) -> None:
    for start in range(0, len(rows), _BATCH):
        index.add(rows[start : start + _BATCH], vectors[start : start + _BATCH])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if not is_failure(error):
            raise
        raise TcmError(f"无法写入字词索引（{error}）。请检查磁盘空间，或运行 tcm ingest --rebuild") from error
