"""What a book is: the work that it is an edition of, its genre and date, and what it comments on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import cast

from ..paths import packaged_corpus
from ..text import key
from .collection import is_collected, pinned_file, table_rows
from .model import UNKNOWN_YEAR, Book, Genre, Passage

_SERIAL = re.compile(r"^\d+")


@dataclass(frozen=True, slots=True)
class Work:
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


def described(book: Book, passages: Sequence[Passage]) -> Book:
    """The book with what the catalog knows of its work or, for an unknown one, what it shows of itself."""
    pinned = pinned_file(book.fingerprint)
    work = work_named(pinned.title if pinned else book.title)
    if work is None or not (is_collected(book) or _may_be(book, work)):
        return _as_it_shows(book, passages)
    book = replace(
        book,
        title=work.title if pinned else book.title,
        work=work.contained_in or work.title,
        genre=work.genre,
        comments_on=work.comments_on,
        doubtful=work.is_doubtful,
        supplementary=is_collected(book) and not work.is_default,
    )
    # A file's header often names the editor's time, not the author's.
    return replace(book, author=work.author, dynasty=work.dynasty, year=work.year) if book.origin == "user" else book


def _may_be(book: Book, work: Work) -> bool:
    """Many books share a title such as 集验方, so one that names a man of another time is another book."""
    return work.is_default or not (book.author and book.dynasty) or key(work.dynasty) in key(book.dynasty)


def _as_it_shows(book: Book, passages: Sequence[Passage]) -> Book:
    from . import signs

    comments_on = signs.works_commented_on(book, passages)
    book = replace(book, work=book.title, genre=signs.genre(book, passages, comments_on), comments_on=comments_on)
    if book.origin != "user" or book.year != UNKNOWN_YEAR:
        return book
    by_its_author = [work for work in works().values() if key(work.author) == key(book.author) != "佚名"]
    if by_its_author:
        latest = max(by_its_author, key=lambda work: work.year)
        return replace(book, dynasty=latest.dynasty, year=latest.year)
    # A preface dates the printing, which may be long after the writing.
    dynasty, year = signs.preface_date(passages)
    return replace(book, dynasty=book.dynasty or dynasty, year=year)
