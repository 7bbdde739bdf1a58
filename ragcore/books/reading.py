"""From a catalog's listing, a sampler file or a user's file to a book and its passages."""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from ..errors import UnreadableError
from ..regex import regex
from ..text import NUMERAL, is_traditional, squeeze, to_int
from ..text.formula_names import formula_name
from .catalog import SAMPLER_EDITION, Listing, SourceFile
from .collection import pinned_file
from .dynasties import year_of
from .errata import Erratum, corrector
from .filenames import display_name, readable_name
from .fingerprints import READER_VERSION, file_fingerprint
from .formats import parser
from .formats.decoding import decode
from .formulas import is_directions, is_ingredients
from .model import Book, Document, Paragraph, Passage
from .passages import cut

_CLAUSE_NUMBER = regex(rf"({NUMERAL})、")
# This source has a space where the print has a quotation mark.
_LOST_QUOTATION_MARK = regex(r"(?<=[，。：；？！、]) | (?=[，。：；？！、])")


def listed_book(listing: Listing, errata: Iterable[Erratum]) -> Book:
    recipe = (READER_VERSION, listing, list(_errata_for(errata, listing.title, listing.collection)))
    return Book(
        title=listing.title,
        edition=listing.edition,
        source=f"{listing.repository}#{listing.title}",
        origin="catalog",
        fingerprint=sha256(repr(recipe).encode()).hexdigest(),
        author=listing.author,
        dynasty=listing.dynasty,
        year=listing.year,
        licence=listing.licence,
        collection=listing.collection,
    )


def read_listing(listing: Listing, errata: Iterable[Erratum], locate: Callable[[SourceFile], Path]) -> list[Passage]:
    paragraphs = [paragraph for file in listing.files for paragraph in _read_source(listing, file, locate(file))]
    if not paragraphs:
        raise UnreadableError("文件里没有文字")
    if listing.numbered:
        paragraphs = list(_number_clauses(paragraphs))
    correct = corrector(_errata_for(errata, listing.title, listing.collection))
    return cut(_with_script(listed_book(listing, errata), paragraphs), paragraphs, correct)


def sampler_book(listing: Listing, path: Path) -> Book:
    return replace(
        listed_book(listing, ()),
        edition=SAMPLER_EDITION,
        source=f"sampler#{listing.title}",
        origin="sampler",
        fingerprint=file_fingerprint(path),
        licence="MIT",
        collection="",
    )


def read_sampler(listing: Listing, path: Path) -> list[Passage]:
    """Each paragraph is a separate excerpt, so none is joined to the next unless it is part of a formula."""
    paragraphs, clause = list[Paragraph](), None
    for block in decode(path.read_bytes(), "utf-8").split("\n## ")[1:]:
        chapter, *rest = map(squeeze, block.split("\n"))
        lines = filter(None, rest)
        for index, line in enumerate(lines):
            if numbered := re.match(r"(\d+)\. ", line):
                clause, line = int(numbered[1]), line[numbered.end() :]
            continues = index == 0 or is_ingredients(line) or is_directions(line)
            lead = line if formula_name(line) else None if continues else ""
            paragraphs.append(Paragraph((chapter,), line, clause, lead=lead))
        clause = None
    if not paragraphs:
        raise UnreadableError("节选里没有 ## 标题下的文字")
    return cut(sampler_book(listing, path), paragraphs)


def user_book(path: Path, document: Document, fingerprint: str) -> Book:
    pinned = pinned_file(fingerprint)
    book = Book(
        title=pinned.title if pinned else squeeze(document.title)[:80] or readable_name(path.stem),
        edition=readable_name(path.name),
        source=display_name(path),
        origin="user",
        fingerprint=fingerprint,
        author=squeeze(document.author)[:80],
        dynasty=squeeze(document.dynasty)[:40],
        year=year_of(document.date, document.dynasty),
        collection=document.collection,
    )
    return _with_script(book, document.paragraphs)


def cut_user_book(book: Book, document: Document, errata: Iterable[Erratum]) -> list[Passage]:
    # A title's own errata belong to the pinned edition alone.
    return cut(book, document.paragraphs, corrector(_errata_for(errata, book.collection)))


def _errata_for(errata: Iterable[Erratum], *scopes: str) -> tuple[Erratum, ...]:
    return tuple(erratum for erratum in errata if erratum.scope in scopes)


def _with_script(book: Book, paragraphs: list[Paragraph]) -> Book:
    sample = paragraphs[:: len(paragraphs) // 200 + 1]
    return replace(book, traditional=is_traditional("".join(paragraph.text[:200] for paragraph in sample)))


def _read_source(listing: Listing, file: SourceFile, path: Path) -> list[Paragraph]:
    text = decode(path.read_bytes(), "gb18030" if listing.format in ("tagged", "plain") else "utf-8")
    if file.until:
        text = text.partition(file.until)[0]
    if listing.format != "chapters":
        return parser(listing.format)(text).paragraphs
    lines = (_LOST_QUOTATION_MARK.sub("", squeeze(line)) for line in text.split("\n"))
    return [Paragraph((file.chapter,), line) for line in lines if line]


def _number_clauses(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Clause numbers run on through a volume; a list inside a clause starts again at 一 and is passed over."""
    clause, volume, section = 0, tuple[str, ...](), tuple[str, ...]()
    for paragraph in paragraphs:
        if paragraph.section[:1] != volume:
            clause, volume = 0, paragraph.section[:1]
        number = _CLAUSE_NUMBER.match(paragraph.text)
        if number and len(paragraph.section) > 1 and clause < to_int(number[1]) <= clause + 3:
            clause, section = to_int(number[1]), paragraph.section
        yield replace(paragraph, clause=clause if clause and paragraph.section == section else None)
