"""The catalog of works: their titles, authors, dates and genres, and what they comment on."""

from functools import cache
from pathlib import Path
from typing import cast

from msgspec import Struct

from ..paths import packaged_corpus
from ..regex import regex
from ..text import key
from .collection import table_rows
from .model import Book, Genre

_SERIAL = regex(r"^\d+")


class Work(Struct, frozen=True):
    title: str
    other_titles: tuple[str, ...]
    author: str
    dynasty: str
    year: int
    genre: Genre
    comments_on: str
    # The work that has all of this one in it.
    contained_in: str
    is_default: bool
    is_doubtful: bool
    # The work, or a modern editor's part in the collection's file of it.
    is_in_copyright: bool


def works_file() -> Path:
    return packaged_corpus() / "works.tsv"


@cache
def works() -> dict[str, Work]:
    """By the key of each of their titles."""
    known = [
        Work(
            title, tuple(others.split()), author, dynasty, int(year), cast(Genre, genre), comments_on.strip("-"),
            whole.strip("-"), "default" in marks, "doubtful" in marks, "copyright" in marks,
        )
        for title, others, author, dynasty, year, genre, comments_on, whole, marks in table_rows(works_file())
    ]  # fmt: skip
    return {key(title): work for work in known for title in (work.title, *work.other_titles)}


def work_named(title: str) -> Work | None:
    """A file's name may have a serial number before the title."""
    return works().get(_SERIAL.sub("", key(title)))


def other_titles(book: Book) -> list[str]:
    work = work_named(book.title)
    titles = (work.title, *work.other_titles) if work and book.work == (work.contained_in or work.title) else ()
    return [title for title in titles if title != book.title]
