"""Closed sets, whole and in order: a well-known one, a run of parallel sentences, or clauses that share a phrase."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from msgspec import Struct
from rapidfuzz import fuzz

from ..books import Book, Passage
from ..extract.running import Running
from ..lexicon.landmarks import NO_WORK, KnownSet
from ..regex import regex
from ..store import Snapshot
from ..text import Span, key, key_offsets, sentence_spans, statement_spans, to_int
from .stretches import Stretch, Wanted, between, nearest
from .witnesses import clauses_of

_READ_ON, _MOST_TRIED = 6, 12
# Sentences are parallel when this much, of 100, of their wording is the same.
_PARALLEL = 30
_MOST_CLAUSES = 20
# Asked of 五脏 or 六经, a question wants what is said of each, and not their names.
_NO_SET = "脏腑经行"
# 中风四种 does not say here what there are four of.
_NO_NOUN = "种个类条味"
_ORDINAL = regex("(?<![^\\W])其?([一二三四五六七八九十]{1,2})[曰日者为、]")
_COUNTED = regex(
    r"(?<!哪)(?P<number>[三四五六七八九十][一二三四五六七八九十]?)(?![一二三四五六七八九十])(?P<measure>种?)(?=(?P<noun>\w{1,2}))"
)
_PARTS = regex("[^。；;！？\n]+[。；;！？]?")


class ClosedSet(Struct, frozen=True):
    name: str
    members: list[list[Stretch]]
    # The opening words of those that the library lacks.
    missing: tuple[str, ...] = ()
    # Whether it is known to end where it is cut.
    is_whole: bool = True


class Mentions(Struct, frozen=True):
    """The clauses of one book that have some words."""

    words: str
    shown: list[Stretch]
    total: int
    # Of all of them, where the book numbers its clauses.
    numbers: list[int]


def known_set(known: KnownSet, snapshot: Snapshot, books: Sequence[Book] = ()) -> ClosedSet | None:
    """From the books given if they have all of it, or else from its own work."""
    own = [stored.book for stored in snapshot.books if stored.book.work == known.work]
    if known.work == NO_WORK:
        own = [passage.book for passage in islice(snapshot.containing(known.members[0][0]), 1)]
    for where in filter(None, (books, own[:1])):
        found = [_member(words, snapshot, where) for words in known.members]
        if all(found) or (any(found) and where is not books):
            missing = tuple(words[0] for words, member in zip(known.members, found, strict=True) if not member)
            return ClosedSet(known.name, [member for member in found if member], missing)
    return None


def joined_sets(sets: Sequence[ClosedSet | None]) -> ClosedSet | None:
    """Sets of one book that a question names together. One that adds nothing to the first is only its part."""
    if not (found := list(filter(None, sets))):
        return None
    first = found[0]
    for other in found[1:]:
        starts = [member[0] for member in first.members]
        if other.members[0][0].book == starts[0].book and not any(
            s.overlaps(m[0]) for s in starts for m in other.members
        ):
            first = ClosedSet(
                f"{first.name}、{other.name}", first.members + other.members, first.missing + other.missing
            )
    return first


def _member(words: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> list[Stretch]:
    first, last = key(words[0]), key(words[-1])
    passages = [p for p in islice(snapshot.containing(first, books), _MOST_TRIED) if not p.front_matter]
    # A numbered clause is the member itself; the same words elsewhere only cite it.
    for passage in sorted(passages, key=lambda passage: not passage.clause):
        running = _from(passage, snapshot)
        bare, offsets = key(running.text), key_offsets(running.text)
        start = bare.index(first)
        if (end := bare.find(last, start)) < 0:
            continue
        span = offsets[start], offsets[end + len(last) - 1] + 1
        lines = [line for line in clauses_of(passage) if line.start <= span[0] and span[1] <= line.end]
        if lines and len(words) == 1 and passage.book.genre == "clinical" and len(lines[0].text) < 160:
            return lines
        touched = [(a, b) for a, b in statement_spans(running.text) if a < span[1] and b > span[0]]
        return between(running, touched[0][0], touched[-1][1])
    return []


def _from(passage: Passage, snapshot: Snapshot) -> Running:
    return Running([p for p in snapshot.around(passage, 0, _READ_ON) if p.section == passage.section])


def counted_set(phrases: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> ClosedSet | None:
    """For a name that counts its members (五淋, 九种心痛): the earliest place that introduces and lists as many."""
    for counted in (found for phrase in phrases for found in _COUNTED.finditer(phrase)):
        number, expected = counted["number"], to_int(counted["number"])
        for noun in (counted["noun"][:size] for size in range(len(counted["noun"]), 0, -1)):
            if noun[0] in _NO_SET or noun[0] in _NO_NOUN:
                continue
            name = number + counted["measure"] + noun
            introductions = [f"{name}者", f"{noun}有{number}", f"有{name}", f"谓{name}", f"{number}{noun}者"]
            places = [place for words in introductions for place in _places(words, snapshot, books)]
            places = [
                *sorted(places, key=lambda place: place[0].passages[0].book.year),
                *_places(name, snapshot, books),
            ]
            for running, at in places:
                span, count = _numbered(running.text, at, expected)
                # A bare mention may stand beside any list, so only numbers show that the list is its own.
                if count < expected and any(running.folded.startswith(words, at) for words in introductions):
                    span, count = _parallel(running.text, at)
                if count < expected:
                    span, count = _named_alike(running, at, noun)
                if count >= expected:
                    return ClosedSet(name, [between(running, *span)])
    return None


def parallel_run(name: str, sayings: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> ClosedSet | None:
    """The run of parallel sentences in which one of the sayings first stands."""
    for running, at in (place for saying in sayings for place in _places(saying, snapshot, books)[:1]):
        span, count = _parallel(running.text, at)
        if count > 2:
            return ClosedSet(name, [between(running, *span)])
    return None


def _places(words: str, snapshot: Snapshot, books: Sequence[Book]) -> list[tuple[Running, int]]:
    passages = islice((p for p in snapshot.containing(words, books) if not p.front_matter), _MOST_TRIED)
    return [(_from(p, snapshot), key_offsets(p.text)[p.key.index(key(words))]) for p in passages]


def _numbered(text: str, at: int, expected: int) -> tuple[Span, int]:
    """一曰…二曰…, beginning soon after `at`."""
    places: list[int] = []
    for ordinal in _ORDINAL.finditer(text, at):
        near = ordinal.start() - (places or [at])[-1] < (200 if places else 30)
        if near and to_int(ordinal[1]) == len(places) + 1 <= expected:
            places.append(ordinal.start())
    touched = [(start, end) for start, end in sentence_spans(text) if end > at and start <= (places or [at])[-1]]
    return (touched[0][0], touched[-1][1]), len(places)


def _named_alike(running: Running, at: int, noun: str) -> tuple[Span, int]:
    """Members that all end as the set's name does, in the sentence that has it: 石淋、气淋、膏淋."""
    start, end = next(span for span in statement_spans(running.text) if span[1] > at)
    names = set(re.findall(rf"(?<!\w)[^\W三四五六七八九]{noun}(?!\w)", running.folded[start:end]))
    return (start, end), len(names)


def _parallel(text: str, at: int) -> tuple[Span, int]:
    """The longest run of like sentences, or of like phrases within one, that has `at` or begins just after it."""
    best: tuple[Span, int] = (at, at), 0
    for units in (
        [match.span() for match in _PARTS.finditer(text)],
        [match.span() for match in re.finditer(r"\w+", text)],
    ):
        here = next((n for n, (_, end) in enumerate(units) if end > at), 0)
        for first, last in _runs([key(text[start:end]) for start, end in units]):
            if first - 3 <= here <= last + 1 and last - first + 1 > best[1]:
                best = (min(units[first][0], at), max(units[last][1], at + 1)), last - first + 1
    touched = [(start, end) for start, end in sentence_spans(text) if start < best[0][1] and end > best[0][0]]
    return ((touched[0][0], touched[-1][1]), best[1]) if touched else best


def _runs(units: Sequence[str]) -> Iterator[tuple[int, int]]:
    first = 0
    for index, (one, other) in enumerate(pairwise([*units, ""])):
        # Short phrases are parallel when they have the same word in the same place: 久视伤血，久卧伤气.
        same_frame = len(one) == len(other) and any(a == b for a, b in zip(one, other, strict=True))
        if not (same_frame or fuzz.ratio(one, other) >= _PARALLEL):
            yield first, index
            first = index + 1


def clauses_sharing(phrases: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> Mentions | None:
    """The clauses of one canonical book that have the longest wording of the question that several have."""
    parts = {p[start:end] for p in phrases for start in range(len(p[:16])) for end in range(start + 2, len(p[:16]) + 1)}
    longest = max(map(len, phrases), default=0)
    for words in sorted(
        (part for part in parts if len(part) >= max(0.6 * longest, 3)), key=lambda part: (-len(part), part)
    ):
        if (found := clauses_with(words, snapshot, books)) and found.total > 1:
            return found
    return None


def clauses_with(words: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Mentions | None:
    """In the oldest of the books that has them; by default, of the clinical canon."""
    canon = books or [s.book for s in snapshot.books if s.book.is_canon and s.book.genre == "clinical"]
    first = next((p for p in snapshot.containing(words, canon) if not p.front_matter), None)
    if not first:
        return None
    passages = [p for p in snapshot.containing(words, [first.book]) if not p.front_matter]
    # The chapters without numbers mostly repeat the numbered clauses.
    passages = [p for p in passages if p.clause] or passages
    clauses: dict[tuple[int, int], Stretch] = {}
    for passage in passages:
        own = clauses_of(passage)
        # Where clauses have no numbers, the next one may follow a recipe in the same passage.
        after = [] if passage.clause else [Stretch(passage, *m.span()) for m in re.finditer(".+", passage.text)]
        own += [s for s in after if s.start >= own[-1].end and s.key.startswith(words) and s.text.endswith("。")]
        for line in (line for line in own if words in line.key):
            clauses.setdefault((passage.clause, 0) if passage.clause else (passage.row, line.start), line)
    lines, wanted = list(clauses.values()), Wanted([words], snapshot)
    shown = [line if len(line.text) < 160 else nearest([line], wanted, 80)[0] for line in lines[:_MOST_CLAUSES]]
    numbers = [line.passage.clause for line in lines if line.passage.clause]
    return Mentions(words, shown, len(lines), numbers) if lines else None
