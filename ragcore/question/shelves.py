"""Narrowing a search to part of the library: by book, dynasty, genre, author or years."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypedDict

from msgspec import Struct

from ..books import Book
from ..books.model import GENRE_NAMES, UNKNOWN_YEAR
from ..errors import UsageError
from ..regex import regex
from ..store import Snapshot, StoredBook
from ..text import fold, key
from .titles import books_by, books_named, no_such_book

_YEAR = r"(?:(前)?(\d{1,4})年?)"
_YEARS = regex(rf"{_YEAR}?(?:([-~—–至到]|\.\.){_YEAR}?)?")
_MOST_LISTED = 20


class Limit(TypedDict, total=False):
    """A shelf as keyword arguments, without its titles."""

    dynasty: str | None
    genre: str | None
    author: str | None
    years: str | None


class Shelf(Struct, frozen=True):
    """A book must meet all that is given."""

    books: Sequence[str] = ()
    dynasty: str | None = None
    genre: str | None = None
    author: str | None = None
    # 1600-1700, 1644-, -1279 or 前200-220
    years: str | None = None

    def choose(self, snapshot: Snapshot) -> tuple[Book, ...]:
        """No books, where nothing is given, stand for all of them."""
        chosen = [book for name in self.books for book in _named(name, snapshot)]
        for wanted, passes in self._tests(snapshot):
            candidates = chosen or [stored.book for stored in snapshot.books]
            if not (chosen := list(filter(passes, candidates))):
                raise UsageError(f"所选的书里没有{wanted}")
        return tuple(dict.fromkeys(chosen))

    def listing(self, snapshot: Snapshot) -> list[StoredBook]:
        return [snapshot.stored(book) for book in self.choose(snapshot)] or snapshot.all_books

    def _tests(self, snapshot: Snapshot) -> Iterator[tuple[str, Callable[[Book], bool]]]:
        if self.dynasty and self.dynasty.strip():
            era = key(self.dynasty).removesuffix("代").removesuffix("朝")
            eras = list(dict.fromkeys(filter(None, (stored.book.dynasty for stored in snapshot.books))))
            hint = f"书库中的朝代有：{'、'.join(eras[:_MOST_LISTED])}"
            yield f"{self.dynasty}的。{hint}", lambda book: bool(era) and era in key(book.dynasty)
        if self.genre and self.genre.strip():
            genre = _genre(self.genre)
            yield f"{self.genre}类的。", lambda book: book.genre == genre
        if self.author and self.author.strip():
            yield f"{self.author}的。", set(books_by(self.author, snapshot)).__contains__
        if self.years and self.years.strip():
            years = _years(self.years)
            yield f"成书年代在 {self.years} 的。", lambda book: book.year in years


def _named(name: str, snapshot: Snapshot) -> list[Book]:
    if not (found := books_named(name, snapshot)):
        raise UsageError(no_such_book(name, snapshot))
    return found


def _genre(name: str) -> str:
    wanted = key(name).removesuffix("类")
    for genre, names in GENRE_NAMES.items():
        if wanted in (genre, *names):
            return genre
    raise UsageError(f"没有“{name}”这一类。类别有：{'、'.join(names[0] for names in GENRE_NAMES.values())}")


def _years(text: str) -> range:
    match = _YEARS.fullmatch("".join(fold(text).replace("公元", "").split()))
    if not match or not (match[2] or match[5]):
        raise UsageError(f"看不懂年份“{text}”。可写成 1600-1700、1644- 或 -1279；公元前写成 前200")

    def year(before_christ: str | None, digits: str | None, otherwise: int) -> int:
        return otherwise if not digits else -int(digits) if before_christ else int(digits)

    first = year(match[1], match[2], -UNKNOWN_YEAR)
    last = year(match[4], match[5], UNKNOWN_YEAR if match[3] else first)
    if last < first:
        raise UsageError(f"年份“{text}”的起止颠倒了")
    return range(first, min(last + 1, UNKNOWN_YEAR))
