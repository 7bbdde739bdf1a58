"""The books, chapters and clauses that a question names."""

import re
from dataclasses import dataclass, field

from ..books import Book
from ..books.headings import subject
from ..lexicon import lexicon, normalize
from ..store import Section, Snapshot
from ..text import NUMERAL, key, to_int
from .segment import segment
from .titles import books_named

BLANK = "\0"
_BRACKETED = re.compile(r"[《〈]([^《》〈〉]{1,60})[》〉]")
_SPAN = re.compile(rf"({NUMERAL})(?:[条难]?[-~–—至到]第?({NUMERAL}))?")
_CLAUSE = re.compile(rf"第?({NUMERAL}(?:(?:[条难]?[-~–—至到]|[、,和])第?{NUMERAL}){{0,20}})[条难](?!经)")
_BARE_CLAUSE = re.compile(r"(?<=\0)[ 的,]*第?(\d{1,4}(?:[-~–—至到、, ]\d{1,4}){0,20})(?!\w)")
_CHAPTER_NUMBER = re.compile(rf"第({NUMERAL})[篇章]")
_MOST_CLAUSES = 500
_SHORT_SHANGHAN = re.compile(rf"伤寒(?= ?第?{NUMERAL}(?:条|$))")
DIVIDER = re.compile(r"[·.．‧・•/ ]+")


@dataclass(slots=True)
class References:
    # The normalized question, with all of these blanked out.
    rest: str
    books: list[Book] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    clauses: tuple[int, ...] = ()
    missing: list[str] = field(default_factory=list)

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + BLANK * (end - start) + self.rest[end:]


def find_references(question: str, snapshot: Snapshot) -> References:
    found = References(normalize(question))
    chapters = _bracketed(found, question, snapshot)
    _bare_titles(found, question, snapshot)
    for chapter in chapters:
        sections = chapters_named(chapter, found.books, snapshot)
        found.sections += sections
        if not sections and not found.books:
            found.missing.append(chapter)
    _clauses(found, snapshot)
    found.books = list(dict.fromkeys(found.books))
    for find in (_numbered_chapter, _bare_chapter):
        if not found.sections:
            find(found, snapshot)
    return found


def chapters_named(name: str, books: list[Book], snapshot: Snapshot) -> list[Section]:
    """Sections by their title, with or without its number and its 篇 or 论; in named books, by its beginning too."""
    title = subject(name)
    stem = title.removesuffix("篇").removesuffix("论")
    titles = {title, stem, stem + "论", stem + "篇", stem + "大论", stem + "论篇"}
    sections = [section for section in snapshot.sections_about(titles) if not books or section.book in books]
    if sections or not books or len(stem) < 2:
        return sections
    stem = re.sub(r"^辨|病?脉?证?并?治$", "", stem) or stem
    return [
        section
        for book in books
        for section in snapshot.sections(book)
        if any(subject(heading).removeprefix("辨").startswith(stem) for heading in section.path)
    ]


def _bracketed(found: References, question: str, snapshot: Snapshot) -> list[str]:
    """Returns the names that are no book's, and so may be a chapter's."""
    chapters = []
    for match in _BRACKETED.finditer(found.rest):
        name = question[match.start(1) : match.end(1)]
        parts = [name] if books_named(name, snapshot) else list(filter(None, DIVIDER.split(name)))
        books: list[Book] = []
        for part in parts:
            named = books_named(part, snapshot)
            if named and (not books or set(named) <= set(books)):
                books = named
            elif _CLAUSE.fullmatch(normalize(part)):
                found.rest += " " + normalize(part)
            else:
                chapters.append(part)
        found.books += books
        found.blank(*match.span())
    return chapters


def _bare_titles(found: References, question: str, snapshot: Snapshot) -> None:
    found.rest = _SHORT_SHANGHAN.sub(lambda _: "\1\1", found.rest)
    names = {normalize(s.book.title) for s in snapshot.books if s.book.origin != "user" or len(s.book.title) > 3}
    names |= {title for titles in lexicon().book_names.values() for title in titles}
    titles = sorted((name for name in names if name in found.rest), key=len, reverse=True)
    if not titles and "\1" not in found.rest and not any(name in found.rest for name in lexicon().book_names):
        return
    # A title inside a longer word is no title: 金匮肾气丸, 体内经常.
    words = segment(found.rest)
    starts = {word.start for word in words}
    spans = [m.span() for name in (*titles, "\1\1") for m in re.finditer(re.escape(name), found.rest)]
    spans += [(word.start, word.end) for word in words if word.text in lexicon().book_names]
    narrowest: list[Book] = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if start not in starts or BLANK in found.rest[start:end] or _is_own_subject(found.rest[start:end]):
            continue
        books = books_named(question[start:end], snapshot)
        found.missing += [question[start:end]] * (not books)
        found.blank(start, end)
        # 李时珍的本草纲目 is one book, not two.
        shared = [book for book in books if book in (*found.books, *narrowest)]
        narrowest = [book for book in narrowest if not shared or book in shared] + ([] if shared else books)
    found.books += narrowest
    found.rest = found.rest.replace("\1\1", "伤寒")


def _is_own_subject(title: str) -> bool:
    """A user's file called 失眠怎么治 or 小柴胡汤 must not capture every question on that subject."""
    known = lexicon()
    return title not in known.book_names and (title in known.remedies_by_name or title in known.subjects_by_name)


def _clauses(found: References, snapshot: Snapshot) -> None:
    matches = list(_CLAUSE.finditer(found.rest)) or list(_BARE_CLAUSE.finditer(found.rest))[:1]
    # 一条 and 两条 mostly count things: 两条腿, 那一条.
    matches = [m for m in matches if m[0].startswith("第") or m[0].endswith("难") or m[1].isdigit() or len(m[1]) > 2]
    if not matches:
        return
    words = matches[0][0]
    if not (found.books or found.missing) and (words.endswith("难") or words.startswith("第")):
        only_this = len(key(found.rest)) - sum(len(key(match[0])) for match in matches) < 8
        found.books += books_named("难经" if words.endswith("难") else "伤寒论", snapshot) * only_this
    for match in matches if found.books else ():
        for first, last in _SPAN.findall(match[1]):
            start = to_int(first)
            found.clauses += tuple(range(start, min(max(start, to_int(last or "0")), start + _MOST_CLAUSES) + 1))
        found.blank(*match.span())
    found.clauses = tuple(sorted(set(found.clauses)))


def _numbered_chapter(found: References, snapshot: Snapshot) -> None:
    """素问第五篇, in a book that is one row of chapters."""
    if (match := _CHAPTER_NUMBER.search(found.rest)) and len(found.books) == 1:
        chapters = snapshot.sections(found.books[0])
        if all(len(chapter.path) == 1 for chapter in chapters) and 1 <= to_int(match[1]) <= len(chapters):
            found.sections.append(chapters[to_int(match[1]) - 1])
            found.blank(*match.span())


def _bare_chapter(found: References, snapshot: Snapshot) -> None:
    """素问咳论, 灵枢·邪客, 上古天真论: a title needs its 论 or 篇, or a dot after its book."""
    rest = found.rest
    spans = [(start, end) for end in range(len(rest) + 1) if rest[end - 1 : end] in ("论", "篇")
             for start in range(max(end - 10, 0), end - 1) if rest[start:end].isalpha()]  # fmt: skip
    spans += [match.span(1) for match in re.finditer(r"\0[·.‧・•]([^\W的里中]{2,16})", rest)]
    for start, end in sorted(spans[:60], key=lambda span: span[0] - span[1]):
        dotted = bool(DIVIDER.match(rest[start - 1 : start].strip()))
        if dotted:
            sections = chapters_named(rest[start:end], found.books, snapshot)
        else:
            title = key(rest[start:end]).removesuffix("篇")
            sections = snapshot.sections_about([title, title + "论"] if rest[end - 1] == "篇" else [title])
            sections = [s for s in sections if (s.book in found.books if found.books else len(title) > 3)]
        if sections:
            found.sections += sections
            return found.blank(start, end)
