"""Where other books give the words of a clause or a saying, and how their wording differs."""

import re
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ..books import Book, Passage
from ..books.formulas import is_ingredients
from ..extract.running import Running
from ..regex import regex
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams, fold, key, key_offsets
from ..text.script import LOST_CHARACTER
from .stretches import Stretch, Wanted, between, joined, nearest, sentences_of, whole

# How alike, of 100, a quotation must be; and how many characters of a clause are enough to find it.
_SAME, _OPENING = 78, 40
# A line longer than this is a paragraph, of which a saying is only a part.
_LONGEST_CLAUSE = 160
# How many passages are weighed for a clause that is only described, and the share of the words that it must have.
_WEIGHED, _DESCRIBED = 12, 0.4
# How far a book is read after a quotation, in passages.
_READ_ON = 8
# A line of prose that is broken in mid-sentence goes on.
_LINE = regex(r"(?:.*[，、].*\w\n)*.+")
# An editor's remark on another edition's wording: （赵本作…）.
COLLATION = regex(r"[（(][^（）()]{0,30}(?:本[作无有云下]|一[作云]|[字句]|音.|详见|方见)[^（）()]{0,60}[）)]")


class Quotation(Struct, frozen=True):
    """A place where a book gives the words, with the rest of its section."""

    running: Running
    start: int
    end: int
    likeness: float

    @property
    def book(self) -> Book:
        return self.running.passages[0].book

    @property
    def stretches(self) -> list[Stretch]:
        return between(self.running, self.start, self.end)

    @property
    def key(self) -> str:
        return key(COLLATION.sub("", self.running.text[self.start : self.end]))


def clauses_of(passage: Passage) -> list[Stretch]:
    """Its lines, without the recipe that may follow them."""
    lines = [Stretch(passage, *line.span()) for line in _LINE.finditer(passage.text)]
    end = next((n for n, line in enumerate(lines) if is_ingredients(line.text)), len(lines))
    return [line for line in lines[:end] if len(line.key) > 8] or [whole(passage)]


def clause_with(words: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Stretch | None:
    """The earliest clause or sentence that has the words, or very nearly."""
    wanted = key(words)
    exact = (p for p in islice(snapshot.containing(wanted, books), 5) if not p.front_matter)
    found = list(exact)
    # A clause that is little more than the words is their home: 阳明之为病，胃家实是也.
    found = [p for p in found if p.book == found[0].book and len(p.key) <= 4 * len(wanted)][:1] or found[:1]
    if len(wanted) > 5 and not (found and found[0].book.is_canon):
        canon = books or [stored.book for stored in snapshot.books if stored.book.is_canon]
        found = [*snapshot.resembling(wanted, canon, 3), *found]
    for passage in found:
        if match := fuzz.partial_ratio_alignment(wanted, passage.key, score_cutoff=_SAME + 4):
            offsets = key_offsets(passage.text)
            said = Stretch(passage, offsets[match.dest_start], offsets[match.dest_end - 1] + 1)
            lines = [line for line in clauses_of(passage) if line.overlaps(said)]
            if len(lines) == 1 and len(lines[0].text) <= _LONGEST_CLAUSE and passage.book.genre != "theory":
                return lines[0]
            return joined(s for s in sentences_of([whole(passage)]) if s.overlaps(said))[0]
    return None


def clause_described(wanted: Wanted, snapshot: Snapshot, books: Sequence[Book]) -> Stretch | None:
    """The clause that has most of some words, if it has enough of them."""
    weights = {(TEXT, gram): 1.0 for word in wanted.words for gram in bigrams(word) or [word]}
    rows = snapshot.words.ranked(weights, snapshot.numbers(books), _WEIGHED) if books else []
    lines = (line for passage in snapshot.passages(rows) for line in clauses_of(passage))
    clauses = [part for line in lines for part in nearest([line], wanted, _LONGEST_CLAUSE // 2)]
    best = max(clauses, key=lambda clause: wanted.share(clause.key) - len(clause.key) / 2000, default=None)
    return best if best and wanted.share(best.key) >= _DESCRIBED else None


def quotations_of(words: str, source: Book, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Quotation]:
    """In the other books, oldest first; in each, the closest first."""
    wanted = key(words)
    others = [book for book in books or (stored.book for stored in snapshot.books) if book != source]
    commentaries = [book for book in others if source.work in book.comments_on.split()]
    passages = snapshot.resembling(wanted[:_OPENING], others, 24) if others else []
    passages += snapshot.resembling(wanted[:_OPENING], commentaries, 4 * len(commentaries)) if commentaries else []
    found = (_align(wanted, p, snapshot) for p in {p.row: p for p in passages if not p.front_matter}.values())
    return sorted(
        filter(None, found),
        key=lambda q: (q.book.year, q.book.source, -round(q.likeness, -1), q.running.passages[0].row),
    )


def _align(wanted: str, passage: Passage, snapshot: Snapshot) -> Quotation | None:
    if not fuzz.partial_ratio(wanted[:_OPENING], key(COLLATION.sub("", passage.text)), score_cutoff=_SAME - 10):
        return None
    running = Running([p for p in snapshot.around(passage, 0, _READ_ON) if p.section == passage.section])
    # The quotation may run on into the next passage.
    text = COLLATION.sub(lambda aside: " " * len(aside[0]), running.text[: len(passage.text) + len(wanted)])
    match = fuzz.partial_ratio_alignment(wanted, key(text), score_cutoff=_SAME if len(wanted) > 12 else 90)
    if not match or len(key(text)) < 0.7 * len(wanted):
        return None
    offsets, bare = key_offsets(text), key(text)
    # The window has the length of the clause, so a shorter wording brings a few stray characters with it.
    same = [b for b in Levenshtein.opcodes(wanted, bare[match.dest_start : match.dest_end + 6]) if b.tag == "equal"]
    same = [block for block in same if block.src_end - block.src_start > 1] or same
    start, end = offsets[match.dest_start + same[0].dest_start], offsets[match.dest_start + same[-1].dest_end - 1] + 1
    folded = fold(text)
    while start and folded[start - 1].isalnum() and offsets[match.dest_start] - start < 3:
        start -= 1
    rest = re.compile(r"\w{0,4}[^\w(\n]* *[。]?").match(folded, end)
    return Quotation(running, start, rest.end() if rest else end, match.score) if start < len(passage.text) else None


def differences(original: str, other: str) -> list[str]:
    """How one key differs from another, in the words of a collator."""
    found = []
    for change in Levenshtein.opcodes(original, other):
        was, now = original[change.src_start : change.src_end], other[change.dest_start : change.dest_end]
        if change.tag != "equal":
            found.append((change.src_start, change.src_end, was, now))
    merged: list[tuple[int, int, str, str]] = []
    for start, end, was, now in found:
        if merged and merged[-1][1] == start:
            start, _, earlier_was, earlier_now = merged.pop()
            was, now = earlier_was + was, earlier_now + now
        merged.append((start, end, was, now))
    return [
        f"“{was}”作“{now}”"
        if was and now
        else f"无“{was}”"
        if was
        else f"“{original[max(start - 2, 0) : start]}”下有“{now}”"
        if start
        else f"句首有“{now}”"
        for start, _, was, now in merged
        if LOST_CHARACTER not in now
    ]
