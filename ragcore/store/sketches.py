"""Every passage's vector in brief, kept beside it, for the searches that Chroma's graph cannot do quickly.

The graph must be loaded whole and knows no books. So it holds only the first part of a large library, and the rest,
like any chosen set of books, is searched here: by the signs of the vectors, and then by a byte for each dimension.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..encoders import Vectors

_BYTE_RANGE = 127
# How many of the nearest by their signs are compared in full.
_SHORTLIST = 1200
_WORD_BYTES = 8


def insert(connection: sqlite3.Connection, first: int, vectors: Vectors, in_graph: bool) -> None:
    """The vectors of one book, which is known by its first row."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    brief = np.rint(vectors * (_BYTE_RANGE / largest)).astype(np.int8)
    connection.executemany("REPLACE INTO sketches VALUES (?, ?)", enumerate(map(np.ndarray.tobytes, brief), first))
    connection.execute("REPLACE INTO signs VALUES (?, ?, ?)", (first, in_graph, _signs(vectors).T.tobytes()))


def nearest(connection: sqlite3.Connection, vector: Vectors, books: Sequence[int], limit: int) -> list[int]:
    query = "SELECT row, vector FROM sketches WHERE row IN (SELECT value FROM json_each(?))"
    shortlist = _shortlist(connection, vector, books, max(_SHORTLIST, limit))
    if not (found := connection.execute(query, (json.dumps(shortlist),)).fetchall()):
        return []
    brief = np.frombuffer(b"".join(data for _, data in found), np.int8).reshape(len(found), -1).astype(np.float32)
    cosines = (brief * vector).sum(axis=1) / np.maximum(np.linalg.norm(brief, axis=1), 1)
    return [found[place][0] for place in np.argsort(-cosines, kind="stable")[:limit]]


def _shortlist(connection: sqlite3.Connection, vector: Vectors, books: Sequence[int], size: int) -> list[int]:
    """The rows whose signs differ least from the vector's. Its faintest dimensions are left out, as mere noise."""
    wanted, telling = _signs(vector[None]).T, _signs(np.abs(vector[None]) - np.quantile(np.abs(vector), 0.35)).T
    query = "SELECT first_row, bits FROM signs WHERE first_row IN (SELECT value FROM json_each(?))"
    if not (found := connection.execute(query, (json.dumps(list(books)),)).fetchall()):
        return []
    firsts = [first for first, _ in found]
    signs = [np.frombuffer(bits, np.uint64).reshape(len(wanted), -1) for _, bits in found]
    distances = np.bitwise_count((np.concatenate(signs, axis=1) ^ wanted) & telling).sum(axis=0, dtype=np.uint16)
    places = np.flatnonzero(distances <= np.searchsorted(np.bincount(distances).cumsum(), size))
    places = places[np.argsort(distances[places], kind="stable")[:size]]
    starts = np.cumsum([0, *(own.shape[1] for own in signs)])
    owners = np.searchsorted(starts, places, side="right") - 1
    rows: list[int] = (np.array(firsts)[owners] + places - starts[owners]).tolist()
    return rows


def _signs(vectors: Vectors) -> NDArray[np.uint64]:
    """A row of 64-bit words for each vector."""
    packed = np.packbits(vectors > 0, axis=1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % _WORD_BYTES))).view(np.uint64)
