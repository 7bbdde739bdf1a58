"""Every passage's vector in brief, kept beside it, for the searches that Chroma's graph cannot do quickly.

The graph must be loaded whole and knows no books. So it holds only the first part of a large library, and the rest,
like any chosen set of books, is searched here: by the signs of the vectors, and then by a byte for each dimension.
"""

from __future__ import annotations

import json
import sqlite3
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..encoders import Vectors

_BYTE_RANGE = 127
# How many of the nearest by their signs are compared in full.
_SHORTLIST = 1200
_WORD_BITS = 64


def insert(connection: sqlite3.Connection, first: int, vectors: Vectors, in_graph: bool) -> None:
    """The vectors of one book, which is known by its first row."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    brief = np.rint(vectors * (_BYTE_RANGE / largest)).astype(np.int8)
    connection.executemany("REPLACE INTO sketches VALUES (?, ?)", enumerate(map(np.ndarray.tobytes, brief), first))
    connection.execute("REPLACE INTO signs VALUES (?, ?, ?)", (first, in_graph, _signs(vectors).T.tobytes()))


class Sketches:
    """Of one state of the library. It remembers the signs of the books that were last searched."""

    def __init__(self) -> None:
        self._last: _Signs | None = None

    def nearest(self, connection: sqlite3.Connection, vector: Vectors, books: list[int], limit: int) -> list[int]:
        """`books` are their first rows, in order."""
        if (signs := self._last) is None or signs.books != books:
            signs = self._last = _Signs(connection, books, len(vector))
        query = "SELECT row, vector FROM sketches WHERE row IN (SELECT value FROM json_each(?))"
        found = connection.execute(query, (json.dumps(signs.shortlist(vector, max(_SHORTLIST, limit))),)).fetchall()
        brief = np.frombuffer(b"".join(data for _, data in found), np.int8).reshape(-1, len(vector)).astype(np.float32)
        cosines = (brief * vector).sum(axis=1) / np.maximum(np.linalg.norm(brief, axis=1), 1)
        return [found[place][0] for place in np.argsort(-cosines, kind="stable")[:limit]]


class _Signs:
    def __init__(self, connection: sqlite3.Connection, books: list[int], dimensions: int) -> None:
        query = "SELECT bits FROM signs WHERE first_row IN (SELECT value FROM json_each(?)) ORDER BY first_row"
        found = connection.execute(query, (json.dumps(books),))
        each = [np.frombuffer(bits, np.uint64).reshape(ceil(dimensions / _WORD_BITS), -1) for (bits,) in found]
        self.books, self._words = books, np.concatenate(each, axis=1)
        self._starts = np.cumsum([0, *(own.shape[1] for own in each)])

    def shortlist(self, vector: Vectors, size: int) -> list[int]:
        """The rows whose signs differ least from the vector's. Its faintest dimensions are mere noise."""
        strengths = np.abs(vector)
        wanted, telling = _signs(np.stack([vector, strengths - np.sort(strengths)[len(vector) // 3]]))
        distances = np.zeros(self._words.shape[1], np.uint16)
        for words, sign, mask in zip(self._words, wanted, telling, strict=True):
            distances += np.bitwise_count((words ^ sign) & mask)
        places = np.flatnonzero(distances <= np.searchsorted(np.bincount(distances).cumsum(), size))
        places = places[np.argsort(distances[places], kind="stable")[:size]]
        owners = np.searchsorted(self._starts, places, side="right") - 1
        rows: list[int] = (np.array(self.books)[owners] + places - self._starts[owners]).tolist()
        return rows


def _signs(vectors: Vectors) -> NDArray[np.uint64]:
    """A row of 64-bit words for each vector."""
    bits = np.zeros((len(vectors), ceil(vectors.shape[1] / _WORD_BITS) * _WORD_BITS), bool)
    bits[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(bits, axis=1).view(np.uint64)
