"""Writing one book's rows into the tables, and taking them out."""

import sqlite3
from itertools import groupby

from msgspec.structs import astuple

from ..books import Passage
from ..books.headings import subject
from .database import SECTION_SEPARATOR
from .snapshot import PASSAGE_COLUMNS
from .stored import BOOK_COLUMNS, StoredBook

_ROW_COLUMNS = dict.fromkeys(("books", "sections", "signs"), "first_row") | dict.fromkeys(
    ("passages", "facts", "fact_terms", "aliases", "sketches"), "row"
)


def write_book(connection: sqlite3.Connection, stored: StoredBook) -> None:
    columns = ["first_row", "last_row", "characters", *BOOK_COLUMNS]
    connection.execute(
        f"REPLACE INTO books ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
        (stored.rows.start, stored.rows[-1], stored.characters, *astuple(stored.book)),
    )


def insert(connection: sqlite3.Connection, stored: StoredBook, passages: list[Passage]) -> None:
    first = stored.rows.start
    write_book(connection, stored)
    join = SECTION_SEPARATOR.join
    connection.executemany(
        f"INSERT INTO passages ({PASSAGE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (row, first, p.id, join(p.section), p.clause, p.page, p.entry, p.front_matter, p.damaged, p.text,
             p.uncorrected)
            for row, p in enumerate(passages, first)
        ),
    )  # fmt: skip
    start = first
    for section, members in groupby(passage.section for passage in passages):
        stop = start + len(list(members))
        connection.execute(
            "INSERT INTO sections VALUES (?, ?, ?, ?, ?)",
            (start, stop - 1, first, join(section), subject(section[-1]) if section else ""),
        )
        start = stop


def delete(connection: sqlite3.Connection, stored: StoredBook) -> None:
    for table, column in _ROW_COLUMNS.items():
        connection.execute(
            f"DELETE FROM {table} WHERE {column} >= ? AND {column} < ?", (stored.rows.start, stored.rows.stop)
        )
