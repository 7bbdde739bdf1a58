"""Finding a book's sections by the name or number that people give them."""

from collections.abc import Iterable, Sequence

from ..books import Book
from ..books.headings import is_front_matter, subject
from ..store import Section, Snapshot
from ..text.references import chapter_core, chapter_numbers, cores_meant, volume_numbers

_LONGEST_VERSE_TITLE = 9


def core(heading: str) -> str:
    """`chapter_core` of a heading, less its asides and its place in a list."""
    return chapter_core(heading) and chapter_core(subject(heading))


def cores(headings: Iterable[str]) -> set[str]:
    return {core(part) for heading in headings for part in heading.split("·")} - {""}


def chapters_named(name: str, books: Sequence[Book], snapshot: Snapshot) -> list[Section]:
    """Sections by their title, with or without its number and its 篇 or 论; else by a short form, as 太阳病上篇."""
    title = subject(name)
    stem = title.removesuffix("篇").removesuffix("论")
    titles = {title, stem, stem + "论", stem + "篇", stem + "大论", stem + "论篇"}
    sections = [section for section in snapshot.sections_about(titles) if not books or section.book in books]
    if sections or len(wanted := core(name)) < 2:
        return sections
    # With no book named, only what calls itself a chapter is sought, and only in the canon.
    for book in books or [stored.book for stored in snapshot.books if stored.book.is_canon and name.endswith("篇")]:
        every = snapshot.sections(book)
        meant = cores_meant(wanted, cores({heading for section in every for heading in section.path}))
        sections += [section for section in every if meant & cores(section.path)]
    return sections


def verses_named(text: str, snapshot: Snapshot) -> list[Section]:
    """百症赋 or 玉龙歌, with no brackets round it."""
    ends = [at + 1 for at, character in enumerate(text) if character in "赋歌"][:2]
    titles = [text[max(end - size, 0) : end] for end in ends for size in range(3, _LONGEST_VERSE_TITLE)]
    return snapshot.sections_about(title for title in titles if len(title) > 2) if titles else []


def volume_of(path: Sequence[str]) -> int | None:
    """The volume that these headings stand in, where they say."""
    return next((place.numbers[0] for heading in path for place in volume_numbers(heading)), None)


def chapter_number_of(path: Sequence[str], book: Book, snapshot: Snapshot) -> int | None:
    """The number in a chapter's heading; or else its place, in a book that is one row of chapters."""
    for heading in reversed(path):
        if numbered := chapter_numbers(heading):
            return numbered[-1].numbers[0]
    row = [section.path for section in _row_of_chapters(book, snapshot)]
    return row.index(tuple(path)) + 1 if tuple(path) in row else None


def chapter_numbered(number: int, book: Book, snapshot: Snapshot) -> list[Section]:
    """素问第五篇, in a book that is one row of chapters."""
    return _row_of_chapters(book, snapshot)[number - 1 : number] if number > 0 else []


def _row_of_chapters(book: Book, snapshot: Snapshot) -> list[Section]:
    """Nothing for the sampler, whose excerpts skip chapters, nor for a book whose prefaces would be counted."""
    chapters = snapshot.sections(book) if book.origin != "sampler" else []
    return chapters if all(len(chapter.path) == 1 and not is_front_matter(chapter.path) for chapter in chapters) else []
