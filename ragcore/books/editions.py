"""One work counts once. Its other transcriptions, and parts of it printed alone, are only witnesses to its text."""

from collections.abc import Sequence

from .collection import COLLECTION
from .model import Book


def witnesses(books: Sequence[Book]) -> set[str]:
    """The sources of the books that a better edition stands for. An edition that the user chose is never one."""
    best: dict[str, Book] = {}
    # A catalog's choice before a clone's file, and any transcription before the converter's.
    for book in sorted(books, key=lambda book: (book.origin != "catalog", book.collection == COLLECTION)):
        if book.title == book.work and (book.origin == "catalog" or _is_collected(book)):
            best.setdefault(book.work, book)
    return {book.source for book in books if _is_collected(book) and best.get(book.work, book) is not book}


def _is_collected(book: Book) -> bool:
    return book.supplementary or book.collection == COLLECTION
