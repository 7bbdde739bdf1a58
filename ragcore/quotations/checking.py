"""Giving each quotation its verdict."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ..books import Book, Passage
from ..errors import UsageError
from ..limits import ESSAY_CHARS
from ..question.titles import books_named
from ..store import Snapshot
from ..text import is_traditional, key, simplify
from . import chapters
from .asides import asides
from .credits import Credit
from .finding import Quotation, find_quotations
from .negation import is_negation
from .search import Match, Search
from .verdict import Kind, Verdict, with_source

# Enough places to name the oldest books that have a common phrase.
_PLACES = 60
_ALSO_IN = 5
# So alike that the quotation is the credited book's sentence in another edition's wording.
_SAME_SENTENCE = 0.8


def verify(text: str, snapshot: Snapshot) -> list[Verdict]:
    """A verdict for each quotation in the text, in order."""
    if len(text) > ESSAY_CHARS:
        raise UsageError(f"文字超过 {ESSAY_CHARS:,} 字的上限，请分段核对")
    library = _Library(snapshot, is_traditional(text))
    known: dict[tuple[str, Credit | None], Verdict] = {}
    verdicts = []
    for quotation in find_quotations(text):
        if (asked := (quotation.quote, quotation.credit)) not in known:
            known[asked] = _Check(quotation, library).verdict()
        verdicts.append(replace(known[asked], quotation=quotation))
    return verdicts


class _Library:
    """What all the checks of one text share."""

    def __init__(self, snapshot: Snapshot, traditional: bool) -> None:
        self.snapshot = snapshot
        self.show = str if traditional else simplify
        self._cores: dict[Book, set[str]] = {}

    def chapters_meant(self, name: str, book: Book) -> set[str]:
        if book not in self._cores:
            self._cores[book] = chapters.cores({h for section in self.snapshot.sections(book) for h in section.path})
        return chapters.meant_by(name, self._cores[book])


class _Check:
    def __init__(self, quotation: Quotation, library: _Library) -> None:
        self._quotation, self._library = quotation, library
        self._search = Search(quotation.quote, library.snapshot)

    def verdict(self) -> Verdict:
        if not (credit := self._quotation.credit):
            return self._uncredited()
        snapshot = self._library.snapshot
        # A title may have a dot in it.
        if credit.chapter and (books := books_named(credit.book + credit.chapter, snapshot)):
            return self._credited(replace(credit, chapter=""), books)
        if books := books_named(credit.book, snapshot):
            return self._credited(credit, books)
        return self._unknown_book(credit)

    def _uncredited(self) -> Verdict:
        if match := self._earliest():
            return self._give("verified", match)
        books = [stored.book for stored in self._library.snapshot.books]
        near = self._search.nearest()
        if not books:
            return self._give("unchecked", None, "书库是空的，无法核对；请先运行 tcm ingest。")
        if any(book.origin == "sampler" for book in books) and (not near or near.passage.book.origin == "sampler"):
            return self._give(
                "unchecked", near, "书库里有的书只是节选，其中没有这段原文；运行 tcm ingest 取得全本后再核对。"
            )
        if near:
            return self._give("altered", near, _how_altered(near))
        return self._give("not_found", None, "书库里没有这段文字，也没有相近的。")

    def _credited(self, credit: Credit, books: list[Book]) -> Verdict:
        misplaced = None
        for match in self._search.exact(books):
            if self._is_at(match, credit):
                return self._give("verified", match, self._unconfirmed(match.passage, credit))
            if not misplaced or (misplaced.passage.front_matter and not match.passage.front_matter):
                misplaced = match
        if any(book.origin == "sampler" for book in books):
            note = f"书库里的《{credit.book}》只是节选，无法断定；运行 tcm ingest 取得全本后再核对。"
            found = misplaced or self._earliest()
            return self._give("unchecked", found or self._search.nearest(books), note + self._stands(found))
        if misplaced:
            return self._give(
                "misattributed", misplaced, f"文字无误，但出处是{misplaced.passage.address}，不是{credit}。"
            )
        near, elsewhere = self._search.nearest(books), self._earliest()
        if elsewhere and not (near and _is_variant(near, elsewhere)):
            similar = f"{near.passage.address}有相近的文字。" if near else ""
            note = f"《{credit.book}》里没有这段文字，书库中最早见于{elsewhere.passage.address}。{similar}"
            return self._give("misattributed", elsewhere, note)
        if near:
            editions = f"引文的写法见于{elsewhere.passage.address}，各本文字或有不同。" if elsewhere else ""
            return self._give("altered", near, _how_altered(near) + editions)
        if near := self._search.nearest():
            note = f"《{credit.book}》里没有这段文字；{near.passage.address}有相近的，{_how_altered(near)}"
            return self._give("altered", near, note)
        return self._give("not_found", None, f"《{credit.book}》和书库里的其他书都没有这段文字，也没有相近的。")

    def _unknown_book(self, credit: Credit) -> Verdict:
        # A chapter is often cited as if it were a book: 《逆调论》, 《素问逆调论》.
        for match in islice(self._search.exact(), _PLACES):
            name = key(credit.book).removeprefix(key(match.passage.book.title))
            if name.endswith(("论", "篇")) and chapters.core(name) in chapters.cores(match.passage.section):
                return self._give("verified", match)
        found = self._earliest()
        note = f"书库里没有《{credit.book}》，无法核对。{self._stands(found)}"
        return self._give("unchecked", found or self._search.nearest(), note)

    def _is_at(self, match: Match, credit: Credit) -> bool:
        passage = match.passage
        if passage.front_matter:
            return chapters.names_front_matter(credit.chapter) or (not credit.chapter and _is_authors(passage))
        clauses = {other.clause for other in match.passages}
        if credit.clause and clauses != {None} and credit.clause not in clauses:
            return False
        # Editions divide a long book differently, but one with plain chapters has just these.
        plain = len(passage.section) == 1 and passage.book.origin != "user"
        for name in self._unmatched(passage, credit):
            meant = self._library.chapters_meant(name, passage.book)
            if plain or chapters.core(name) in meant or (meant and credit.chapter.endswith(name)):
                return False
        return True

    def _unmatched(self, passage: Passage, credit: Credit) -> list[str]:
        """The credited headings that the passage does not stand under."""
        here = chapters.cores([*passage.section, passage.entry])
        return [
            name
            for name in filter(chapters.core, credit.chapter.split("·"))
            if chapters.core(name) not in here and not self._library.chapters_meant(name, passage.book) & here
        ]

    def _unconfirmed(self, passage: Passage, credit: Credit) -> str:
        """The parts of a credit that this edition can neither confirm nor refute."""
        parts = [] if passage.front_matter else [f"“{name}”" for name in self._unmatched(passage, credit)]
        parts += ["条文编号"] if credit.clause and not passage.clause else []
        return f"这个版本的分篇不同，{'、'.join(parts)}未能核对。" if parts else ""

    def _earliest(self) -> Match | None:
        return min(self._places(), key=lambda m: (m.passage.front_matter, m.passage.book.year), default=None)

    def _places(self) -> Iterable[Match]:
        return islice(self._search.exact(), _PLACES)

    def _stands(self, match: Match | None) -> str:
        return f"这段文字见于{match.passage.address}。" if match else ""

    def _give(self, kind: Kind, match: Match | None, note: str = "") -> Verdict:
        if not match:
            return Verdict(self._quotation, kind, note)
        show, others = self._library.show, dict[Book, str]()
        for other in islice(self._search.whole(), _PLACES):
            if other.passage.book != match.passage.book and not other.passage.front_matter:
                others.setdefault(other.passage.book, show(other.passage.address))
                if len(others) == _ALSO_IN:
                    break
        if kind == "unchecked" and match.likeness < 1:
            note += f"相近的文字见于{match.passage.address}。"
        verdict = Verdict(self._quotation, kind, show(note + _caveats(match)), also_in=tuple(others.values()))
        return with_source(verdict, match, show)


def _is_variant(near: Match, exact: Match) -> bool:
    """Whether the book that has the very words is only quoting the one that has nearly those."""
    later = exact.passage.book.year > near.passage.book.year and exact.passage.book.author != near.passage.book.author
    return near.uncorrected or near.likeness == 1 or (later and near.likeness >= _SAME_SENTENCE)


def _is_authors(preface: Passage) -> bool:
    heading = key(preface.heading)
    return "自序" in heading or bool(preface.book.author and key(preface.book.author) in heading)


def _how_altered(match: Match) -> str:
    text = match.stretch.text
    if match.uncorrected:
        return "引文沿用了录入本的错字，书库已据勘误表改正。"
    if match.spliced:
        return "省略号前后分属不同的条文，不能接成一句。"
    for difference in match.differences:
        if not difference.quoted and is_negation(key(lost := text[slice(*difference.span)])):
            return f"引文丢了原文的“{lost}”，意思可能相反。"
    if not match.differences:
        return "字都见于原文，但省略或截取的方式改变了原意。"
    return f"与原文有 {len(match.differences)} 处不同。"


def _caveats(match: Match) -> str:
    passage, (start, end) = match.passage, (match.spans[0][0], match.spans[-1][1])
    notes = []
    if passage.front_matter:
        notes.append(f"这是序跋里的话，不是《{passage.book.title}》的正文。")
    if any(opened < start and end < closed for opened, closed in asides(match.stretch.text)):
        notes.append("这是括号里的注文，未必是原书的正文。")
    if match.differences and any(other.damaged for other in match.passages):
        notes.append("这一段的录入本有残缺，不同之处可能是录入的错误。")
    return "".join(notes)
