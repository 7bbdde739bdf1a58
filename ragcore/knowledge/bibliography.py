"""What the catalog and the store know of a book, and references to it that claim nothing more."""

import re
from datetime import date
from itertools import groupby

from msgspec import Struct

from ..books import Book, Passage
from ..lexicon.landmarks import work_note
from ..store import Section, Snapshot
from ..text import printable, simplify, squeeze

_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "{": "(", "}": ")"}
_TEX |= {character: f"\\{character}" for character in "#$%&_"}


class Part(Struct, frozen=True):
    """A volume or a chapter at the top of a book's outline."""

    title: str
    sections: list[Section]


class BookFacts(Struct, frozen=True):
    book: Book
    note: str
    characters: int
    # The highest clause number, or 0.
    clauses: int
    parts: list[Part]


def book_facts(book: Book, snapshot: Snapshot) -> BookFacts:
    sections = [section for section in snapshot.sections(book) if section.path]
    parts = [Part(simplify(title), list(own)) for title, own in groupby(sections, lambda section: section.path[0])]
    numbers = [passage.clause or 0 for passage in snapshot.clauses(book, 1, 10_000)]
    # A book that numbers each chapter afresh has no one count.
    clauses = max(numbers) if numbers and numbers == sorted(numbers) else 0
    return BookFacts(book, work_note(book.work), snapshot.stored(book).characters, clauses, parts)


def gbt(book: Book, passage: Passage | None = None) -> str:
    """GB/T 7714-2015. A transcription is cited as what it is, a text online; a printed edition is never made up."""
    title = ": ".join([book.title, *_place(passage)])
    if url := _url(book):
        return _line(f"{book.author or '佚名'}. {title}[M/OL]. {book.edition}. [{date.today()}]. {url}.")
    return _line(f"{book.author or '佚名'}. {title}[M]. {book.edition}. [出版地不详]: [出版者不详], [出版年不详].")


def bibtex(book: Book, passage: Passage | None, name: str) -> str:
    fields = {
        "author": f"{{{_tex(book.author or '佚名')}}}",
        "title": _tex(book.title),
        "howpublished": _tex(book.edition),
        "note": _tex("，".join(filter(None, [book.dynasty, *_place(passage)]))),
        "url": _url(book),
    }
    lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
    return f"@misc{{tcm-{name},\n{lines}}}"


def _place(passage: Passage | None) -> list[str]:
    if passage is None:
        return []
    clause = f"第{passage.clause}条" if passage.clause and not passage.heading.endswith("难") else ""
    # A file's page need not be the printed page.
    page = f"文件第{passage.page}页" if passage.page else ""
    return list(filter(None, [simplify(passage.heading), clause, page]))


def _url(book: Book) -> str:
    repository = re.match(r"([\w.-]+/[\w.-]+)#", book.source, re.ASCII)
    return f"https://github.com/{repository[1]}" if repository and book.origin != "user" else ""


def _line(text: str) -> str:
    return squeeze(printable(text))


def _tex(text: str) -> str:
    return "".join(_TEX.get(character, character) for character in _line(text))
