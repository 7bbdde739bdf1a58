"""Giving each quotation its verdict."""

from collections.abc import Callable, Iterable
from itertools import islice

from msgspec.structs import replace

from ..books import Book
from ..errors import UsageError
from ..limits import ESSAY_CHARS
from ..question.titles import books_named
from ..store import Snapshot
from ..text import is_traditional, key, simplify
from ..text.references import volume_numbers
from .asides import asides, glosses
from .credits import Credit, physician
from .explaining import caveats, how_altered
from .finding import Quotation, find_quotations
from .placing import Places
from .search import Match, Search
from .verdict import Kind, Verdict, with_source

# Enough places to name the oldest books that have a common phrase.
_PLACES = 60
_ALSO_IN = 5
# So alike that the quotation is the credited book's sentence in another edition's wording.
_SAME_SENTENCE = 0.8
# The dates of the classics are rough, so only a book this many years older disproves 首见于.
_SURELY_OLDER = 150
# How far before his words a physician's name may stand, in a book that quotes him.
_NAME_REACH = 60
_WORST_FIRST: list[Kind] = ["misattributed", "altered", "not_found", "verified", "unchecked"]


def verify(text: str, snapshot: Snapshot) -> list[Verdict]:
    """A verdict for each quotation in the text, in order."""
    if len(text) > ESSAY_CHARS:
        raise UsageError(f"文字超过 {ESSAY_CHARS:,} 字的上限，请分段核对")
    places, show = Places(snapshot), str if is_traditional(text) else simplify
    known: dict[Quotation, Verdict] = {}
    verdicts = []
    for quotation in find_quotations(text, places.narrow):
        if (asked := replace(quotation, span=(0, 0))) not in known:
            known[asked] = _verdict(quotation, snapshot, places, show)
        verdicts.append(replace(known[asked], quotation=replace(known[asked].quotation, span=quotation.span)))
    return verdicts


def _verdict(quotation: Quotation, snapshot: Snapshot, places: Places, show: Callable[[str], str]) -> Verdict:
    """Where the words fail only for what stands in brackets, that is taken for the essay's own remark."""
    verdict = _Check(quotation, quotation.quote, snapshot, places, show).verdict()
    remarks = [quotation.quote[start:end] for start, end in glosses(quotation.quote)]
    bare = quotation.quote
    for remark in remarks:
        bare = bare.replace(remark, "")
    # Where the book has brackets of its own, a difference inside them is a misquotation.
    if verdict.verdict in ("verified", "misattributed") or not remarks or not key(bare) or asides(verdict.text):
        return verdict
    second = _Check(quotation, bare, snapshot, places, show).verdict()
    return replace(second, note=f"{second.note}{'、'.join(remarks)}不是原文，当作引用者的夹注。")


class _Check:
    def __init__(
        self, quotation: Quotation, words: str, snapshot: Snapshot, places: Places, show: Callable[[str], str]
    ) -> None:
        self._quotation, self._snapshot, self._places, self._show = quotation, snapshot, places, show
        self._search = Search(words, snapshot)

    def verdict(self) -> Verdict:
        """That of the worst credit. Whatever else is named nearby is reported in the note."""
        quotation = self._quotation
        if not quotation.credits:
            return self._with_nearby(self._uncredited())
        checked = {credit: self._check(credit) for credit in quotation.credits}
        if checked[quotation.credits[0]].verdict != "verified":
            for other in quotation.alternatives:
                if (verdict := self._check(other)).verdict == "verified":
                    del checked[quotation.credits[0]]
                    checked = {other: verdict} | checked
                    break
        if books_named(quotation.author, self._snapshot) and all(v.verdict == "verified" for v in checked.values()):
            checked.setdefault(Credit(quotation.author), self._by_author(next(iter(checked.values()))))
        credit = min(checked, key=lambda credit: _WORST_FIRST.index(checked[credit].verdict))
        verdict = checked.pop(credit)
        doubts = [f"另一处所注的{other}未能核对。" for other in checked if checked[other].verdict == "unchecked"]
        # The credit that the verdict is about comes first.
        quotation = replace(quotation, credits=(credit, *checked))
        return self._with_nearby(replace(verdict, quotation=quotation, note=verdict.note + "".join(doubts)))

    def _check(self, credit: Credit) -> Verdict:
        if not credit.book:
            return self._placed_only(credit)
        resolved, books = self._places.resolve(credit, self._quotation.author)
        return self._credited(resolved, books) if books else self._unknown_book(credit)

    def _by_author(self, verdict: Verdict) -> Verdict:
        """张仲景《温病条辨》 has the right book and the wrong author, unless he quotes the words too."""
        author, book = self._quotation.author, verdict.passage and verdict.passage.book
        own = books_named(author, self._snapshot)
        if not book or book in own or next(self._search.exact(own), None):
            return verdict
        return replace(verdict, verdict="misattributed", note=f"文字见于{verdict.address}，但这不是{author}的书。")

    def _with_nearby(self, verdict: Verdict) -> Verdict:
        if verdict.verdict != "verified" or not verdict.passage:
            return verdict
        others = [
            str(credit)
            for credit in (*self._quotation.nearby, *self._quotation.alternatives)
            if credit not in verdict.quotation.credits
            and (str(credit) != str(Credit(credit.book)) or verdict.passage.book not in self._places.resolve(credit)[1])
        ]
        note = f"附近提到的{'、'.join(dict.fromkeys(others))}没有当作这句话的出处，未核对。" if others else ""
        return replace(verdict, note=verdict.note + note)

    def _placed_only(self, credit: Credit) -> Verdict:
        """第96条 with no book is a place in the earliest book that has the words."""
        match = self._earliest()
        if not match:
            return self._uncredited()
        for other in self._found():
            if (placing := self._places.check(other, credit)) and not placing.wrong and not placing.unchecked:
                return self._give("verified", other)
        return self._credited(replace(credit, book=match.passage.book.title), [match.passage.book])

    def _uncredited(self) -> Verdict:
        if match := self._earliest():
            return self._give("verified", match)
        books = [stored.book for stored in self._snapshot.books]
        near = self._search.nearest()
        if not books:
            return self._give("unchecked", None, "书库是空的，无法核对；请先运行 tcm ingest。")
        if any(book.origin == "sampler" for book in books) and (not near or near.passage.book.origin == "sampler"):
            return self._give(
                "unchecked", near, "书库里有的书只是节选，其中没有这段原文；运行 tcm ingest 取得全本后再核对。"
            )
        if near:
            return self._give("altered", near, how_altered(near))
        return self._give("not_found", None, "书库里没有这段文字，也没有相近的。")

    def _credited(self, credit: Credit, books: list[Book]) -> Verdict:
        misplaced = None
        for match in self._search.exact(books):
            if not (placing := self._places.check(match, credit)).wrong:
                return self._standing(match, credit, placing.unchecked)
            if not misplaced or (misplaced.passage.front_matter and not match.passage.front_matter):
                misplaced = match
        if any(book.origin == "sampler" for book in books):
            note = f"书库里的《{credit.book}》只是节选，无法断定；运行 tcm ingest 取得全本后再核对。"
            found = misplaced or self._earliest()
            return self._give("unchecked", found or self._search.nearest(books), note + self._stands(found))
        if misplaced:
            volume = next((f"（{heading}）" for heading in misplaced.passage.section if volume_numbers(heading)), "")
            address = misplaced.passage.address + volume * bool(credit.volume)
            return self._give("misattributed", misplaced, f"文字无误，但出处是{address}，不是{credit}。")
        for other in self._search.exact(editions) if (editions := self._snapshot.other_editions(books)) else ():
            if not self._places.check(other, credit).wrong:
                edition = f"《{other.passage.book.title}》（{other.passage.book.edition}）"
                return self._give("verified", other, f"与别本{edition}相合；书库的底本文字有所不同。")
        near, elsewhere = self._search.nearest(books, credit.clause), self._earliest()
        if elsewhere and not (near and _is_variant(near, elsewhere)):
            similar = f"{near.passage.address}有相近的文字。" if near else ""
            note = f"《{credit.book}》里没有这段文字，书库中最早见于{elsewhere.passage.address}。{similar}"
            return self._give("misattributed", elsewhere, note)
        if near:
            variant = f"引文的写法见于{elsewhere.passage.address}，各本文字或有不同。" if elsewhere else ""
            return self._give("altered", near, how_altered(near) + variant)
        if near := self._search.nearest():
            note = f"《{credit.book}》里没有这段文字；{near.passage.address}有相近的，{how_altered(near)}"
            return self._give("altered", near, note)
        return self._give("not_found", None, f"《{credit.book}》和书库里的其他书都没有这段文字，也没有相近的。")

    def _standing(self, match: Match, credit: Credit, unchecked: list[str]) -> Verdict:
        earliest = self._earliest() if credit.first else None
        if earliest and earliest.passage.book.sure_year + _SURELY_OLDER <= match.passage.book.year:
            note = f"{credit}有这段文字，但不是最早的：已见于{earliest.passage.address}。"
            return self._give("misattributed", earliest, note)
        return self._give("verified", match, f"这个版本的分篇不同，{'、'.join(unchecked)}未能核对。" * bool(unchecked))

    def _unknown_book(self, credit: Credit) -> Verdict:
        # The library lacks 王冰's own commentary, but later books quote him by name.
        for match in self._found() if (names := physician(credit.book)) else ():
            start = match.spans[0][0]
            if any(name in key(match.stretch.text[max(start - _NAME_REACH, 0) : start]) for name in names):
                note = f"书库里没有{credit.book}本人的著作；这是{match.passage.address}转引他的话。"
                return self._give("verified", match, note)
        found = self._earliest()
        missing = f"{credit.book}的著作" if names else f"《{credit.book}》"
        return self._give(
            "unchecked", found or self._search.nearest(), f"书库里没有{missing}，无法核对。{self._stands(found)}"
        )

    def _earliest(self) -> Match | None:
        return min(self._found(), key=lambda m: (m.passage.front_matter, m.passage.book.sure_year), default=None)

    def _found(self) -> Iterable[Match]:
        return islice(self._search.exact(), _PLACES)

    def _stands(self, match: Match | None) -> str:
        return f"这段文字见于{match.passage.address}。" if match else ""

    def _give(self, kind: Kind, match: Match | None, note: str = "") -> Verdict:
        if not match:
            return Verdict(self._quotation, kind, note)
        show, others = self._show, dict[Book, str]()
        for other in islice(self._search.whole(), _PLACES):
            if other.passage.book != match.passage.book and not other.passage.front_matter:
                others.setdefault(other.passage.book, show(other.passage.address))
                if len(others) == _ALSO_IN:
                    break
        if kind == "unchecked" and match.likeness < 1:
            note += f"相近的文字见于{match.passage.address}。"
        verdict = Verdict(self._quotation, kind, show(note + caveats(match)), also_in=tuple(others.values()))
        return with_source(verdict, match, show)


def _is_variant(near: Match, exact: Match) -> bool:
    """Whether the book that has the very words is only quoting the one that has nearly those."""
    later = exact.passage.book.year > near.passage.book.year and exact.passage.book.author != near.passage.book.author
    return near.uncorrected or near.likeness == 1 or (later and near.likeness >= _SAME_SENTENCE)
