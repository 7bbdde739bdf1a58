"""What a book is: the work that it is an edition of, its genre and date, and what it comments on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import cast

from ..paths import packaged_corpus
from ..text import key
from .model import Book, Genre, Passage

# For a book that the catalog does not know: what its title says, and failing that, what a tenth of its passages do.
_TITLE_SIGNS: dict[Genre, str] = {
    "cases": "医案|验案|脉案|治验",
    "herbal": "本草|药性|药鉴",
    "acupuncture": "针|灸|经穴|经络",
    "diagnosis": "脉[诀学经理]|诊",
    "commentary": "[注释疏]|讲义",
    "formulary": "方",
}
_TEXT_SIGNS: dict[Genre, str] = {
    "acupuncture": "[针刺]入?.分|灸.壮",
    "herbal": "味[甘苦辛酸咸]",
    "cases": "[初二三复]诊|年.{1,3}岁",
}
_TELLING_SHARE, _SAMPLE = 0.1, 300


@dataclass(frozen=True, slots=True)
class Work:
    title: str
    other_titles: tuple[str, ...]
    author: str
    dynasty: str
    year: int
    genre: Genre
    comments_on: str


def works_file() -> Path:
    return packaged_corpus() / "works.tsv"


@cache
def works() -> dict[str, Work]:
    """By the key of each of their titles."""
    rows = [line.split("\t") for line in works_file().read_text("utf-8").splitlines() if not line.startswith("#")]
    known = [
        Work(title, tuple(others.split()), author, dynasty, int(year), cast(Genre, genre), comments_on.strip("-"))
        for title, others, author, dynasty, year, genre, comments_on in rows[1:]
    ]
    return {key(title): work for work in known for title in (work.title, *work.other_titles)}


def described(book: Book, passages: Sequence[Passage]) -> Book:
    """The book with what the catalog knows of its work or, for an unknown one, what it shows of itself."""
    if (work := works().get(key(book.title))) is None:
        return replace(book, work=book.title, genre=_genre(book, passages))
    book = replace(book, work=work.title, genre=work.genre, comments_on=work.comments_on)
    # A file's header often names the editor's time, not the author's.
    return replace(book, author=work.author, dynasty=work.dynasty, year=work.year) if book.origin == "user" else book


def _genre(book: Book, passages: Sequence[Passage]) -> Genre:
    for genre, sign in _TITLE_SIGNS.items():
        if re.search(sign, key(book.title)):
            return genre
    sample = passages[:: len(passages) // _SAMPLE + 1]
    for genre, sign in _TEXT_SIGNS.items():
        if sum(bool(re.search(sign, passage.key)) for passage in sample) > _TELLING_SHARE * len(sample):
            return genre
    return "clinical"
