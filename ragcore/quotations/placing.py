"""Whether words stand at the chapter, volume, clause or entry that they are credited to."""

import re
from itertools import pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from ..books import Book, Passage
from ..question.chapters import chapter_number_of, chapters_named, core, cores, volume_of
from ..question.titles import books_named
from ..regex import regex
from ..store import Section, Snapshot
from ..text import key
from ..text.references import chapter_numbers, cores_meant, volume_numbers
from .credits import Credit, is_known
from .search import Match, herb_names

_FRONT_MATTER = regex(r"[序叙跋]|凡例|前言|后记|注")
# Words in a sentence that may be a chapter's name, since they end as one does.
_LIKE_A_CHAPTER = regex(r"([^\W\d]{1,16}?)[”」\"]?一?(?:大论|论篇|论(?![治述证])|篇|章|病?脉?证并?治)")
_STRAIGHT_AFTER = regex(r"》\(?([^\W\d]{2,10}?)中?[曰云说言载谓:)]")
_LONGEST_HERB = 5


class Placing(Struct):
    wrong: bool = False
    # The parts of the credit that this edition can neither confirm nor refute.
    unchecked: list[str] = field(default_factory=list)


class Places:
    """The divisions of the library's books, read once for all the quotations of a text."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._sections: dict[Book, list[Section]] = {}
        self._cores: dict[Book, set[str]] = {}

    def resolve(self, credit: Credit, author: str = "") -> tuple[Credit, list[Book]]:
        """The library's books for a credit, which is put right where a chapter was cited as if it were a book."""
        snapshot = self._snapshot
        # A title may have a dot in it.
        if credit.chapter and (books := books_named(credit.book + credit.chapter, snapshot)):
            return replace(credit, chapter=""), books
        if (books := books_named(credit.book, snapshot)) or is_known(credit.book):
            return credit, books
        name = key(credit.book)
        # 《素问逆调论》
        for cut in range(len(name) - 2, 1, -1):
            if (books := books_named(name[:cut], snapshot)) and chapters_named(name[cut:], books, snapshot):
                return replace(credit, book=name[:cut], chapter=name[cut:]), books
        # 《逆调论》, 孙思邈《大医精诚》
        own = books_named(author, snapshot)
        sections = chapters_named(name, own, snapshot)
        sections = [s for s in sections if own or name.endswith(("论", "篇")) or len(s.path) == 1]
        books = list(dict.fromkeys(section.book for section in sections))
        return (replace(credit, book=books[0].title, chapter=credit.book), books) if books else (credit, [])

    def narrow(self, credit: Credit, words: str) -> Credit:
        """The credit, with the chapter or the herb's entry that the words around its quotation name."""
        books = books_named(credit.book, self._snapshot)
        if credit.chapter or not books:
            return credit
        own = re.sub("《[^《》]*》|" + re.escape(key(credit.book)), " ", words)
        known = set().union(*map(self._cores_of, books))
        if (after := _STRAIGHT_AFTER.search(words)) and core(after[1]) in known and not _is_herb(after[1]):
            return replace(credit, chapter=after[1])
        for match in _LIKE_A_CHAPTER.finditer(own):
            names = (match[1][start:] for start in range(len(match[1])))
            # 论 also ends ordinary words (阴阳理论), so before it the name must be whole.
            is_chapter = not match[0].endswith("论")
            for name in names:
                if core(name + "论") in known or (
                    is_chapter and len(core(name)) > 1 and cores_meant(core(name), known)
                ):
                    return replace(credit, chapter=key(match[0][match[1].index(name) :]))
        return replace(credit, entry=self._herb_named(own.partition("□")[0], books))

    def check(self, match: Match, credit: Credit) -> Placing:
        passage, placing = match.passage, Placing()
        if passage.front_matter:
            is_meant = _FRONT_MATTER.search(key(credit.chapter)) or (not credit.chapter and _is_authors(passage))
            return Placing(wrong=not is_meant or bool(credit.clause))
        if credit.clause:
            clauses = {other.clause for other in match.passages} - {None}
            placing.wrong |= bool(clauses) and clauses.isdisjoint(credit.clauses)
            # An unnumbered passage of a book that numbers its clauses is not the one with that number.
            placing.wrong |= not clauses and self._has_clause_elsewhere(passage, credit.clause)
            placing.unchecked += [] if clauses else ["条文编号"]
        if credit.volume:
            self._check_volume(passage, credit.volume, placing)
        if credit.entry:
            names = herb_names(credit.entry)
            placing.wrong |= not any(name in key(passage.heading) + passage.key for name in names)
        for name in filter(None, credit.chapter.split("·")):
            self._check_chapter(passage, name, credit.chapter.endswith(name), placing)
        return placing

    def _check_volume(self, passage: Passage, volume: str, placing: Placing) -> None:
        credited, here = volume_numbers(volume)[0].numbers[0], volume_of(passage.section)
        if here == credited:
            return
        volumes = [abs(number) for s in self._sections_of(passage.book) if (number := volume_of(s.path))]
        # A collection numbers the volumes of each of its parts from one; and 卷上 is not to be compared with 卷三.
        if here and (here > 0) == (credited > 0) and all(a <= b for a, b in pairwise(volumes)):
            placing.wrong = True
        else:
            placing.unchecked.append(f"卷次（{volume}）")

    def _check_chapter(self, passage: Passage, name: str, is_last: bool, placing: Placing) -> None:
        book = passage.book
        for place in chapter_numbers(name)[-1:]:
            here = chapter_number_of(passage.section, book, self._snapshot) if book.origin != "user" else None
            placing.wrong |= here is not None and here not in place.numbers
            placing.unchecked += [] if here else [f"篇次（{name[slice(*place.span)]}）"]
        if not (wanted := core(name)) or wanted in (standing := cores([*passage.section, passage.entry])):
            return
        meant = cores_meant(wanted, self._cores_of(book), loosely=True)
        if meant & standing:
            return
        # Editions divide a long book differently, but one with plain chapters has just these.
        plain = len(passage.section) == 1 and book.origin != "user"
        if plain or wanted in meant or (meant and is_last):
            placing.wrong = True
        else:
            placing.unchecked.append(f"“{name}”")

    def _has_clause_elsewhere(self, passage: Passage, number: int) -> bool:
        numbered = self._snapshot.clauses(passage.book, number, number)
        return len({other.section for other in numbered}) == 1 and numbered[0].section != passage.section

    def _herb_named(self, lead: str, books: list[Book]) -> str:
        """In 《本经》谓甘草“…”, the one herb that the lead names and the book has an entry for."""
        words = key(lead)
        names = {words[end - size : end] for end in range(len(words) + 1) for size in range(2, _LONGEST_HERB + 1)}
        herbs = [name for name in names if _is_herb(name)]
        herbs = [name for name in herbs if not any(name in other and name != other for other in herbs)]
        if len(herbs) != 1 or re.search(f"{herbs[0]}\\w{{0,6}}[汤丸散]", words):
            return ""
        has_entry = any(section.book in books for section in self._snapshot.sections_about(herb_names(herbs[0])))
        return herbs[0] if has_entry else ""

    def _sections_of(self, book: Book) -> list[Section]:
        if book not in self._sections:
            self._sections[book] = self._snapshot.sections(book)
        return self._sections[book]

    def _cores_of(self, book: Book) -> set[str]:
        if book not in self._cores:
            self._cores[book] = cores({heading for section in self._sections_of(book) for heading in section.path})
        return self._cores[book]


def _is_herb(name: str) -> bool:
    return len(herb_names(name)) > 1


def _is_authors(preface: Passage) -> bool:
    heading = key(preface.heading)
    return "自序" in heading or bool(preface.book.author and key(preface.book.author) in heading)
