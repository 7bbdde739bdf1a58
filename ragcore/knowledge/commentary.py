"""What later authors say on a clause, a saying or a formula, each under his own name."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, islice, takewhile

from msgspec import Struct
from rapidfuzz import fuzz

from ..books import Book, Passage
from ..books.formulas import is_directions, is_ingredients
from ..extract.case_records import row_term
from ..extract.comments import Comment, marks
from ..lexicon.physicians import physician, usual_name
from ..regex import regex
from ..store import Snapshot
from ..text import bigrams, fold, key, sentence_spans
from ..text.doses import DOSE_SIGN
from ..text.formula_names import formula_name, name_key
from .formulas.uses import prescription
from .stretches import Stretch, between, opened, opening, placed, sentences_of, size
from .witnesses import COLLATION, Quotation, clauses_of, quotations_of

# A book that only cites the words in passing is quoted this far, and only if it goes on to explain.
_IN_PASSING, _LEAST_WORTH = 130, 2
_EXPLAINS = regex("者[^也]{2,20}也|[盖谓]|此言|即|所以|故")
_NOTE = regex(r"[^(\n]{0,60}\n?\(([^()]{14,600})")
_SHORTEST_COMMENT, _CLAUSE_OPENING, _MOST_READ = 10, 14, 400


class Remark(Struct, frozen=True):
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
    """From one place in each commentary. A part of the clause, given as `words`, is looked for by itself too."""
    source, found = _Source(clause, snapshot), dict[Book, list[Remark]]()
    later = [book for book in books or (s.book for s in snapshot.books) if book.year > clause.book.year]
    # A user's book may be a commentary without saying so.
    later = [
        book for book in later if _comments_on(book, clause.book) or (book.origin == "user" and not book.supplementary)
    ]
    # A commentator may divide a long clause, and leaves out its editor's asides.
    tries = (key(COLLATION.sub("", clause.text)), key(words), opening([clause], 2 * _CLAUSE_OPENING)[0].key)
    for wanted in dict.fromkeys(part for part in tries if len(part) > 3 and later):
        for quotation in quotations_of(wanted, clause.book, snapshot, later):
            if not found.get(quotation.book) and (
                _comments_on(quotation.book, clause.book) or _stands_alone(quotation)
            ):
                found[quotation.book] = list(_following(quotation, source, snapshot))
    return [remark for book in sorted(found, key=lambda book: book.year) for remark in found[book]]


def remarks_in_passing(clause: Stretch, words: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Remark]:
    """In each of the other later books, the place that best explains the words after citing them."""
    source, wanted = _Source(clause, snapshot), key(words) or clause.key[:_CLAUSE_OPENING]
    best: dict[Book, tuple[int, Remark]] = {}
    for passage in islice(snapshot.containing(wanted, books), _MOST_READ // 4):
        book = passage.book
        if book.is_canon or passage.front_matter or _comments_on(book, clause.book):
            continue
        for line in (line for line in clauses_of(passage) if wanted in line.key):
            sentences = list(dropwhile(lambda s: wanted[:4] not in s.key, sentences_of([line])))
            cut = opening(sentences, _IN_PASSING)
            own = "".join(s.key for s in sentences_of(cut) if not source.holds(s.key)).replace(wanted, "")
            worth = len(_EXPLAINS.findall(own)) * (1 + sum(pair in own for pair in bigrams(wanted)))
            if len(own) > 2 * _SHORTEST_COMMENT and worth > best.get(book, (_LEAST_WORTH,))[0]:
                best[book] = worth, Remark(usual_name(book.author), cut, is_commentary=False)
    return [remark for _, remark in best.values()]


def _comments_on(book: Book, source: Book) -> bool:
    return source.work in book.comments_on.split() or (book.genre == "commentary" and not book.comments_on)


def commentary_on(passage: Passage, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Passage]:
    """The passages that hold the remarks on any of its clauses, oldest book first."""
    remarks = (remark for clause in clauses_of(passage)[:4] for remark in remarks_on(clause, snapshot, books))
    found = {stretch.passage.row: stretch.passage for remark in remarks for stretch in remark.stretches}
    return sorted(found.values(), key=lambda passage: (passage.book.year, passage.row))


def remarks_on_formula(names: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Remark]:
    """The marked comments on it; and in a commentary that marks none, the prose that stands with its recipe."""
    remarks = [Remark(c.speaker, opened(c.pieces, snapshot)) for c in snapshot.facts(Comment, names, books)]
    canon = [stored.book for stored in snapshot.books if stored.book.is_canon]
    for passage in snapshot.entries(names):
        book = passage.book
        if book.genre == "commentary" and (not books or book in books) and all(r.book != book for r in remarks):
            lines = [Stretch(passage, *line.span()) for line in re.finditer(".+", passage.text)]
            # After the next clause, the prose is on that clause's formula.
            own = takewhile(lambda line: "主之" not in line.key, lines[1:])
            prose = [s for s in own if len(s.key) > 20 and not (is_ingredients(s.text) or is_directions(s.text))]
            # A list of drugs that is broken over two lines is no prose.
            prose = [line for line in prose if len(DOSE_SIGN.findall(fold(line.text))) < 2]
            # What follows a recipe may be the next clause.
            if prose and not next(snapshot.containing(prose[0].key[:7], canon), None):
                named = [mark.speaker for mark in marks(fold(prose[0].text), book) if not mark.start]
                remarks.append(Remark([*named, _unsigned_by(book)][0], prose[:1]))
    return remarks


def is_on_another_formula(remark: Remark, names: Sequence[str]) -> bool:
    """What is said of 桂枝加附子汤 names 桂枝汤 often, and is no account of it."""
    if remark.lemma and prescription(names).search(fold(remark.lemma.text)):
        return False
    passage = remark.stretches[0].passage
    heading = formula_name(passage.entry) or formula_name("".join(passage.section[-1:]))
    return heading is not None and name_key(heading) not in map(name_key, names)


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

    def holds(self, bare: str) -> bool:
        """Whether a key is, near enough, its own words."""
        return bare in self._text or (
            len(bare) > 7 and bool(fuzz.partial_ratio(bare[:40], self._text, score_cutoff=84))
        )

    def goes_on_with(self, bare: str) -> bool:
        """Whether a key is only more of the clause, which a commentator may read a little otherwise."""
        own = key(COLLATION.sub("", self.clause.passage.text))
        return len(bare) <= len(own) and bool(fuzz.partial_ratio(bare, own, score_cutoff=84))

    def has(self, text: str, *, begins_line: bool) -> bool:
        """Whether the text opens with its words. In mid-line they must open a clause, since comments cite it too."""
        bare = key(COLLATION.sub("", text))[:_CLAUSE_OPENING]
        if len(bare) < 8 or bare[:8] in self.clause.key or not (begins_line or bare[:6] in self._openings):
            return False
        return self.holds(bare)


def _following(quotation: Quotation, source: _Source, snapshot: Snapshot) -> Iterator[Remark]:
    running, book = quotation.running, quotation.book
    author = usual_name(book.author)
    if _is_only_cited(quotation, source):
        return
    if bracketed := _bracketed(quotation):
        yield Remark(author, between(running, *bracketed))
        return
    start, end = _comment_span(quotation, source)
    after = between(running, start, end)
    comments = snapshot.facts(Comment, [row_term(stretch.passage.row) for stretch in after])
    comments = [comment for comment in comments if _lies_in(comment, after, running.passages)]
    if comments:
        after = between(running, start, running.starts[comments[0].row - running.passages[0].row] + comments[0].start)
    if size(after) >= _SHORTEST_COMMENT and not source.goes_on_with("".join(stretch.key for stretch in after)):
        yield Remark(_unsigned_by(book), after)
    yield from (Remark(comment.speaker, placed(comment.pieces, running.passages)) for comment in comments)


def _unsigned_by(book: Book) -> str:
    """An author who signs his own notes (雄按) did not write the unsigned ones."""
    known = physician(book.author)
    signs = known and any(form.endswith(f"@{book.work}") for form in known.short_forms)
    return "" if signs else usual_name(book.author)


def _is_only_cited(quotation: Quotation, source: _Source) -> bool:
    """Whether the words stand within a comment on something else."""
    text = COLLATION.sub(lambda aside: " " * len(aside[0]), quotation.running.folded)
    if re.compile(r"[^(\n]*\)").match(text, quotation.end):
        return True
    before = key(re.split("[)\n]", text[: quotation.start])[-1])
    if len(before) <= _CLAUSE_OPENING or source.holds(before[-_CLAUSE_OPENING:]):
        return False
    # A book that has lost its line breaks gives its next clause in mid-line, but gives it whole.
    return len(quotation.key) < _CLAUSE_OPENING or before.endswith(("曰", "云", "谓"))


def _lies_in(comment: Comment, stretches: Sequence[Stretch], passages: Sequence[Passage]) -> bool:
    begins = any(s.passage.row == comment.row and s.start <= comment.start < s.end for s in stretches)
    return begins and comment.pieces[-1].row <= passages[-1].row


def _stands_alone(quotation: Quotation) -> bool:
    """A user's book that sets the clause on a line of its own is commenting on it, whatever its title."""
    text = f"\n{quotation.running.text}\n"
    return quotation.book.origin == "user" and text[quotation.start] == text[quotation.end + 1] == "\n"


def _bracketed(quotation: Quotation) -> tuple[int, int] | None:
    """A commentary that puts its notes in brackets, between the sentences of its text."""
    text = COLLATION.sub(lambda aside: " " * len(aside[0]), quotation.running.folded)
    note = _NOTE.match(text, max(quotation.end - 2, 0))
    return note.span(1) if note and quotation.book.genre == "commentary" else None


def _comment_span(quotation: Quotation, source: _Source) -> tuple[int, int]:
    """From the end of the source's words to the next clause or recipe."""
    running, start, begun = quotation.running, quotation.end, False
    for first, last in running.lines(start):
        line = running.text[first:last]
        if is_ingredients(line) or formula_name(re.split("[：:（]", line)[0]):
            return start, first
        for begin, end in sentence_spans(line):
            at = first + begin
            cited = key(running.text[max(at - 3, 0) : at]).endswith(("曰", "云", "谓"))
            begins_line = running.text[at - 1] == "\n"
            is_next = not cited and source.has(line[begin:], begins_line=begins_line)
            if is_next and (begun or (begins_line and source.clause.passage.clause)):
                return start, at
            # Until the comment begins, the quotation may only be going on.
            own, onwards = (key(COLLATION.sub("", line[begin:stop])) for stop in (end, None))
            # A few words with a variant in them are known for the clause's only by those that follow.
            begun = begun or not (
                source.holds(own)
                or (len(own) < 8 and source.holds(onwards[: 2 * _SHORTEST_COMMENT]))
                or (len(own) < 8 and source.goes_on_with(onwards[:_CLAUSE_OPENING]))
            )
            start = start if begun else first + end
    return start, len(running.text)
