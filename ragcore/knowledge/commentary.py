"""What later authors say on a clause, a saying or a formula, each under his own name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from rapidfuzz import fuzz

from ..books import Book, Passage
from ..books.formulas import is_ingredients
from ..extract.case_records import row_term
from ..extract.comments import Comment
from ..lexicon.physicians import physician, usual_name
from ..store import Snapshot
from ..text import key, sentence_spans
from ..text.formula_names import formula_name
from .stretches import Stretch, between, opened, opening, placed, size
from .witnesses import COLLATION, Quotation, clauses_of, quotations_of

# A book that only cites the words in passing is quoted this far, and only if it goes on to explain.
_IN_PASSING = 130
_EXPLAINS = re.compile("者.*也|[盖谓]|此言|即|所以|故")
_SHORTEST_COMMENT, _CLAUSE_OPENING, _MOST_READ = 10, 14, 400


@dataclass(frozen=True, slots=True)
class Remark:
    # Empty where a book gathers several men's comments and does not sign this one.
    speaker: str
    stretches: list[Stretch]
    # Whether its book sets out to comment, and does not only cite the words.
    is_commentary: bool = True
    # What it is about, where the question did not name a clause.
    lemma: Stretch | None = None

    @property
    def book(self) -> Book:
        return self.stretches[0].book

    @property
    def key(self) -> str:
        return "".join(stretch.key for stretch in self.stretches)

    @property
    def date(self) -> tuple[int, str]:
        """The speaker's year and dynasty; failing that, the book's."""
        known = physician(self.speaker) or self.book
        return known.year, known.dynasty


def remarks_on(clause: Stretch, snapshot: Snapshot, books: Sequence[Book] = (), words: str = "") -> list[Remark]:
    """From one place in each later book. A saying within the clause, given as `words`, is looked for by itself too."""
    source, found = _Source(clause, snapshot), dict[Book, list[Remark]]()
    for wanted in dict.fromkeys(filter(None, [clause.key, key(words)])):
        for quotation in quotations_of(wanted, clause.book, snapshot, books):
            if quotation.book.year > clause.book.year and not found.get(quotation.book):
                found[quotation.book] = list(_following(quotation, source, snapshot))
    return [remark for book in sorted(found, key=lambda book: book.year) for remark in found[book]]


def commentary_on(passage: Passage, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Passage]:
    """The passages that hold the remarks on any of its clauses, oldest book first."""
    remarks = (remark for clause in clauses_of(passage)[:4] for remark in remarks_on(clause, snapshot, books))
    found = {stretch.passage.row: stretch.passage for remark in remarks for stretch in remark.stretches}
    return sorted(found.values(), key=lambda passage: (passage.book.year, passage.row))


def remarks_on_formula(names: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Remark]:
    return [Remark(c.speaker, opened(c.pieces, snapshot)) for c in snapshot.facts(Comment, names, books)]


def remarks_by(speaker: str, words: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Remark]:
    """One man's comments that have any of the words, each with what it is about."""
    if not (own := snapshot.facts(Comment, [speaker], books)):
        return []
    where = list(dict.fromkeys(snapshot.book_at(comment.row) for comment in own))
    rows = {passage.row for word in words for passage in islice(snapshot.containing(word, where), _MOST_READ)}
    chosen = [comment for comment in own if any(piece.row in rows for piece in comment.pieces)]
    passages = snapshot.passages({p.row for c in chosen for p in (*c.pieces, *filter(None, [c.lemma]))})
    remarks = (
        Remark(speaker, placed(c.pieces, passages), lemma=placed([c.lemma], passages)[0] if c.lemma else None)
        for c in chosen
    )
    return [remark for remark in remarks if any(word in remark.key for word in words)]


class _Source:
    """The book commented on. Many commentaries mark nothing, so only its own text shows where a comment ends."""

    def __init__(self, clause: Stretch, snapshot: Snapshot) -> None:
        self.clause, self._snapshot = clause, snapshot

    @cached_property
    def _lines(self) -> list[str]:
        passages = self._snapshot.span(self._snapshot.stored(self.clause.book).rows)
        return [key(line) for passage in passages for line in passage.text.split("\n")]

    @cached_property
    def _text(self) -> str:
        return "".join(self._lines)

    @cached_property
    def _openings(self) -> set[str]:
        return {line[:6] for line in self._lines if len(line) > 10}

    def has(self, text: str, *, begins_line: bool) -> bool:
        """Whether the text opens with its words. In mid-line they must open a clause, since comments cite it too."""
        bare = key(COLLATION.sub("", text))[:_CLAUSE_OPENING]
        if len(bare) < 8 or bare[:8] in self.clause.key or not (begins_line or bare[:6] in self._openings):
            return False
        return bare in self._text or bool(fuzz.partial_ratio(bare, self._text, score_cutoff=84))


def _following(quotation: Quotation, source: _Source, snapshot: Snapshot) -> Iterator[Remark]:
    running, book = quotation.running, quotation.book
    author, start = usual_name(book.author), quotation.end
    is_commentary = source.clause.book.work in book.comments_on.split()
    if bracketed := _bracketed(quotation):
        yield Remark(author, between(running, *bracketed), is_commentary)
        return
    start, end = _comment_span(quotation, source)
    after = between(running, start, end)
    comments = snapshot.facts(Comment, [row_term(stretch.passage.row) for stretch in after])
    marked = [
        Remark(c.speaker, placed(c.pieces, running.passages)) for c in comments if _lies_in(c, after, running.passages)
    ]
    if marked:
        first = marked[0].stretches[0]
        after = between(running, start, running.starts[first.passage.row - running.passages[0].row] + first.start)
    if size(after) >= _SHORTEST_COMMENT:
        if is_commentary or book.genre == "commentary" or _stands_alone(quotation):
            yield Remark("" if len({remark.speaker for remark in marked}) > 1 else author, after)
        elif _EXPLAINS.search("".join(stretch.key for stretch in opening(after, _IN_PASSING // 2))):
            yield Remark(author, opening(between(running, _sentence_start(quotation), end), _IN_PASSING), False)
    yield from marked if is_commentary or not after else ()


def _lies_in(comment: Comment, stretches: Sequence[Stretch], passages: Sequence[Passage]) -> bool:
    begins = any(s.passage.row == comment.row and s.start <= comment.start < s.end for s in stretches)
    return begins and comment.pieces[-1].row <= passages[-1].row


def _stands_alone(quotation: Quotation) -> bool:
    """A user's book that sets the clause on a line of its own is commenting on it, whatever its title."""
    text = f"\n{quotation.running.text}\n"
    return quotation.book.origin == "user" and text[quotation.start] == text[quotation.end + 1] == "\n"


def _sentence_start(quotation: Quotation) -> int:
    return max(quotation.running.text.rfind(mark, 0, quotation.start) for mark in "。\n") + 1


def _bracketed(quotation: Quotation) -> tuple[int, int] | None:
    """A commentary that puts its notes in brackets, between the sentences of its text."""
    text = COLLATION.sub(lambda aside: " " * len(aside[0]), quotation.running.folded)
    note = re.compile(r"[^(\n]{0,60}\(([^()]{14,600})(?:\)|$)").match(text, max(quotation.end - 2, 0))
    return (
        note.span(1)
        if note and quotation.book.genre == "commentary" and "\n" not in text[quotation.end - 1 : note.start(1)]
        else None
    )


def _comment_span(quotation: Quotation, source: _Source) -> tuple[int, int]:
    """From the end of the source's words to the next clause or recipe."""
    running, start, begun = quotation.running, quotation.end, False
    for first, last in running.lines(start):
        line = running.text[first:last]
        if is_ingredients(line) or formula_name(line.rstrip("：:")):
            return start, first
        for offset, _ in sentence_spans(line):
            at = first + offset
            cited = key(running.text[max(at - 3, 0) : at]).endswith(("曰", "云", "谓"))
            begins_line = running.text[at - 1] == "\n"
            # Before the comment begins, the quotation may only be going on.
            if not cited and source.has(line[offset:], begins_line=begins_line or not begun):
                if begun or (begins_line and source.clause.passage.clause):
                    return start, at
                start = first + next(end for begin, end in sentence_spans(line) if begin == offset)
            elif len(key(COLLATION.sub("", line[offset:]))) > 4:
                begun = True
            elif not begun:
                start = last
    return start, len(running.text)
