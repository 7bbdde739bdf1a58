"""The books, chapters and clauses that a question names."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec import Struct, field

from ..books import Book
from ..lexicon import lexicon, normalize
from ..regex import regex
from ..store import Section, Snapshot
from ..text import Span, key
from ..text.formula_names import is_formula_name
from ..text.references import DIVIDER, Place, bare_clause_numbers, chapter_numbers, clause_numbers, volume_numbers
from .chapters import chapter_numbered, chapters_named, volume_of
from .intent import Clause
from .segment import segment
from .titles import books_named

BLANK = "\0"
# Stands for a 伤寒 that is short for the book, and not the disease.
_SHANGHAN = "\1\1"
_BRACKETED = regex(r"[《〈]([^《》〈〉]{1,60})[》〉]")
# With no book named, a clause number means 伤寒论 only if the question has fewer other characters than this.
_LITTLE_ELSE = 8


class References(Struct):
    # The normalized question, with all of these blanked out.
    rest: str
    books: list[Book] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    clauses: tuple[Clause, ...] = ()
    missing: list[str] = field(default_factory=list)
    # Where each title stood, and the library's books for it.
    titles: dict[Span, list[Book]] = field(default_factory=dict)

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + BLANK * (end - start) + self.rest[end:]


def find_references(question: str, snapshot: Snapshot, chosen: Sequence[Book] = ()) -> References:
    """`chosen` are books picked outside the question. Its clause numbers are theirs."""
    found = References(normalize(question))
    chapters = _bracketed(found, question, snapshot)
    _bare_titles(found, question, snapshot)
    for chapter in chapters:
        sections = chapters_named(chapter, found.books, snapshot)
        found.sections += sections
        if not sections and not found.books:
            found.missing.append(chapter)
    _clauses(found, snapshot, chosen)
    found.books = list(dict.fromkeys(found.books))
    for find in (_numbered_chapter, _bare_chapter, _volume):
        if not found.sections:
            find(found, snapshot)
    return found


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
            elif not (clause_numbers(part) or volume_numbers(part)):
                chapters.append(part)
        found.books += books
        found.titles[match.span()] = books
        found.blank(*match.span())
        # A number inside the brackets is read later, with those outside them.
        for place in (*clause_numbers(match[0]), *volume_numbers(match[0])):
            start, end = (match.start() + offset for offset in place.span)
            found.rest = found.rest[:start] + match.string[start:end] + found.rest[end:]
    return chapters


def _bare_titles(found: References, question: str, snapshot: Snapshot) -> None:
    found.rest = re.sub("伤寒", lambda word: _SHANGHAN if _is_numbered(word) else word[0], found.rest)
    # A short title of the user's may be an ordinary word, unless it stands by itself: 药性赋, 药性赋·寒性.
    alone = DIVIDER.split(found.rest)[0]
    shelf = {_normal_title(stored.book.title): stored.book for stored in reversed(snapshot.all_books)}
    names = {name for name, book in shelf.items() if len(name) > 3 or name == alone or _is_well_known(book)}
    names |= {title for titles in lexicon().book_names.values() for title in titles}
    titles = sorted((name for name in names if name in found.rest), key=len, reverse=True)
    if not titles and _SHANGHAN not in found.rest and not any(name in found.rest for name in lexicon().book_names):
        return
    # A title inside a longer word is no title: 金匮肾气丸, 体内经常.
    words = segment(found.rest)
    starts = {word.start for word in words}
    spans = [m.span() for name in (*titles, _SHANGHAN) for m in re.finditer(re.escape(name), found.rest)]
    spans += [(word.start, word.end) for word in words if word.text in lexicon().book_names]
    narrowest: list[Book] = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if start not in starts or BLANK in found.rest[start:end] or _is_own_subject(found.rest[start:end]):
            continue
        books = books_named(question[start:end], snapshot)
        found.missing += [question[start:end]] * (not books)
        found.titles[start, end] = books
        found.blank(start, end)
        # 李时珍的本草纲目 is one book, not two.
        shared = [book for book in books if book in (*found.books, *narrowest)]
        narrowest = [book for book in narrowest if not shared or book in shared] + ([] if shared else books)
    found.books += narrowest
    found.rest = found.rest.replace(_SHANGHAN, "伤寒")


@cache
def _normal_title(title: str) -> str:
    return normalize(title)


def _is_well_known(book: Book) -> bool:
    """Another short title needs its 《》: 中医说 holds 医说, and 中医原理 holds 医原."""
    return book.origin != "user" and not book.supplementary


def _is_own_subject(title: str) -> bool:
    """A user's file called 失眠怎么治 or 小柴胡汤 must not capture every question on that subject."""
    known = lexicon()
    is_subject = title in known.remedies_by_name or title in known.subjects_by_name or is_formula_name(title)
    return is_subject and title not in known.book_names


def _is_numbered(word: re.Match[str]) -> bool:
    """伤寒96条 and 伤寒 96, but not 伤寒二三日."""
    after = word.string[word.end() :].lstrip()
    return after.removeprefix("第").isdecimal() or any(place.span[0] == 0 for place in clause_numbers(after[:30]))


def _clauses(found: References, snapshot: Snapshot, chosen: Sequence[Book]) -> None:
    bare = (bare_clause_numbers(found.rest, end) for _, end in sorted(found.titles))
    places = clause_numbers(found.rest) or [place for place in bare if place]
    if places and not (found.books or found.missing):
        words = found.rest[slice(*places[0].span)]
        others = len(key(found.rest)) - sum(end - start for start, end in (place.span for place in places))
        if others < _LITTLE_ELSE and (words.endswith("难") or words.startswith("第")):
            found.books += chosen or books_named("难经" if words.endswith("难") else "伤寒论", snapshot)
    pairs = []
    for place in places if found.books else ():
        books = _books_of(place, found, snapshot, titles_follow=all(places[0].span < span for span in found.titles))
        books = [book for book in books if not chosen or book in chosen] or list(chosen)
        pairs += [Clause(_numbered(book, snapshot), number) for book in books for number in place.numbers]
        found.blank(*place.span)
    found.clauses = tuple(dict.fromkeys(pairs))


def _numbered(book: Book, snapshot: Snapshot) -> Book:
    """A commentary with no numbers of its own goes by those of the work that it comments on."""
    works = (stored.book for stored in snapshot.books if stored.book.work in book.comments_on.split()[:1])
    return book if snapshot.clauses(book, 1, 20) else next((w for w in works if snapshot.clauses(w, 1, 20)), book)


def _books_of(place: Place, found: References, snapshot: Snapshot, titles_follow: bool) -> list[Book]:
    """A number belongs to the title before it, or after it where the question is written that way round."""
    before = sorted((span for span in found.titles if span < place.span), reverse=True)
    after = sorted(span for span in found.titles if span > place.span)
    nearest = [span for span in (after + before if titles_follow else before + after) if found.titles[span]]
    if not nearest:
        return found.books
    named = [[book for book in found.titles[span] if book in found.books] for span in nearest]
    (_, start), (end, _) = sorted([nearest[0], place.span])
    if key(found.rest[start:end]) in ("", "的"):
        return named[0]
    # In 伤寒论里成无己对第12条的注解, the nearer name is only the commentator's.
    return next((books for books in named if any(snapshot.clauses(book, 1, 1) for book in books)), named[0])


def _numbered_chapter(found: References, snapshot: Snapshot) -> None:
    for place in chapter_numbers(found.rest)[:1] if len(found.books) == 1 else ():
        if found.rest[place.span[1] - 1] in "篇章":
            found.sections += chapter_numbered(place.numbers[0], found.books[0], snapshot)
        if found.sections:
            found.blank(*place.span)


def _volume(found: References, snapshot: Snapshot) -> None:
    for place in volume_numbers(found.rest)[:1] if len(found.books) == 1 else ():
        found.blank(*place.span)
        # In 景岳全书卷十八·不寐, what follows is the more exact address.
        if not key(found.rest):
            found.sections += [s for s in snapshot.sections(found.books[0]) if volume_of(s.path) in place.numbers]


def _bare_chapter(found: References, snapshot: Snapshot) -> None:
    """素问咳论, 灵枢·邪客, 上古天真论: a title needs its 论 or 篇, or a dot after its book."""
    rest = found.rest
    spans = [(start, end) for end in range(len(rest) + 1) if rest[end - 1 : end] in ("论", "篇")
             for start in range(max(end - 10, 0), end - 1) if rest[start:end].isalpha()]  # fmt: skip
    spans += [match.span(1) for match in re.finditer(r"\0[·.‧・•]([^\W的里中]{2,16})", rest)]
    for start, end in sorted(spans[:60], key=lambda span: span[0] - span[1]):
        dotted = bool(DIVIDER.match(rest[start - 1 : start].strip()))
        if dotted or (rest[end - 1] == "篇" and rest[start - 1 : start] == BLANK):
            sections = chapters_named(rest[start:end], found.books, snapshot)
        else:
            title = key(rest[start:end]).removesuffix("篇")
            sections = snapshot.sections_about([title, title + "论"] if rest[end - 1] == "篇" else [title])
            sections = [s for s in sections if (s.book in found.books if found.books else len(title) > 3)]
        if sections:
            found.sections += sections
            return found.blank(start, end)
