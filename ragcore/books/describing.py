"""What a book is: the work that it is an edition of, its genre and date, and what it comments on."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..text import key
from . import signs
from .collection import is_collected, pinned_file
from .model import UNKNOWN_YEAR, Book, Passage
from .works import Work, work_named, works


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
