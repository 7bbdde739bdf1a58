"""The tables of facts. A fact's kind is the name of its class."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import msgpack

if TYPE_CHECKING:
    from ..extract.fact import Fact

AnyFact = TypeVar("AnyFact", bound="Fact")
# For the table of facts, and for that of their terms.
Rows = tuple[list[tuple[str, int, int, bytes]], list[tuple[str, str, int, int]]]


def rows(facts: Iterable[Fact]) -> Rows:
    by_row = groupby(sorted(facts, key=lambda fact: (fact.row, fact.start)), lambda fact: fact.row)
    numbered = [(type(fact).__name__, serial, fact) for _, own in by_row for serial, fact in enumerate(own)]
    # In the order of their keys, they are inserted sooner.
    return (
        sorted((kind, fact.row, serial, msgpack.encode(fact)) for kind, serial, fact in numbered),
        sorted((kind, term, fact.row, serial) for kind, serial, fact in numbered for term in set(fact.terms())),
    )


def insert(connection: sqlite3.Connection, found: Rows) -> None:
    bodies, terms = found
    connection.executemany("INSERT INTO facts VALUES (?, ?, ?, ?)", bodies)
    connection.executemany("INSERT INTO fact_terms VALUES (?, ?, ?, ?)", terms)


def select(connection: sqlite3.Connection, kind: type[AnyFact], condition: str, *values: Any) -> Iterator[AnyFact]:
    """In the order of the store."""
    query = f"SELECT body FROM facts WHERE kind = ? AND {condition} ORDER BY row, serial"
    decode = _decoder(kind).decode
    return (decode(body) for (body,) in connection.execute(query, (kind.__name__, *values)))


@cache
def _decoder(kind: type[AnyFact]) -> msgpack.Decoder[AnyFact]:
    return msgpack.Decoder(kind)
