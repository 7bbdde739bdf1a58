"""Every occurrence of a phrase: in a passage, across passages, or in a heading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile

from msgspec import Struct
from msgspec.structs import replace

from ..books import Book, Passage
from ..store import Snapshot
from ..text import figures, key, key_offsets

# Two or three characters meet across the end of a passage by chance.
_SHORTEST_ACROSS = 4


class Occurrences(Struct, frozen=True):
    # Oldest book first. Where the phrase is in a heading or runs on, the text includes the heading or the sequel.
    passages: list[Passage]
    # How often it occurs in each book, however many passages are listed.
    counts: dict[Book, int]


def occurrences(phrase: str, snapshot: Snapshot, books: Sequence[Book], top: int | None) -> Occurrences:
    found: dict[int, Passage] = {}
    counts: Counter[tuple[Book, int]] = Counter()
    for passage in snapshot.containing(phrase, books):
        if count := len(_places(phrase, passage)):
            counts[passage.book, passage.row] += count
            found |= {passage.row: passage} if top is None or len(found) < top else {}
    for passage in (*_across(phrase, snapshot, books), *headed(phrase, snapshot, books)):
        counts[passage.book, passage.row] += 1
        found[passage.row] = passage
    ranks = {stored.book.source: rank for rank, stored in enumerate(snapshot.all_books)}
    by_book: Counter[Book] = Counter()
    for book, row in sorted(counts, key=lambda place: ranks[place[0].source]):
        by_book[book] += counts[book, row]
    return Occurrences(sorted(found.values(), key=lambda p: (ranks[p.book.source], p.row))[:top], dict(by_book))


def headed(phrase: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Passage]:
    """The first passage under each heading that holds the phrase, with the heading in front of its text."""
    headings: dict[int, str] = {}
    wanted = key(phrase)
    seen: set[tuple[str, tuple[str, ...]]] = set()
    for section in snapshot.sections_headed(wanted, books) if wanted else ():
        # A heading also stands over every section inside it, and counts once.
        for depth in range(len(section.path), 0, -1):
            if (place := (section.book.source, section.path[:depth])) in seen:
                break
            seen.add(place)
            if wanted in key(heading := section.path[depth - 1]):
                headings.setdefault(section.rows.start, heading)
    found = ((headings[passage.row], passage) for passage in snapshot.passages(headings))
    # A formula's name is often both a heading and the first line under it.
    own = [_with_text(p, f"{heading}\n{p.text}") for heading, p in found if not p.key.startswith(key(heading))]
    return sorted(own, key=lambda passage: passage.book.sure_year)


def _across(phrase: str, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Passage]:
    """Runs of passages that hold the phrase only together. Its first or its last characters are in one of them."""
    wanted = key(phrase)
    if len(wanted) < _SHORTEST_ACROSS:
        return
    half, numbers = min(len(wanted) // 2, 8), snapshot.numbers(books)

    def holding(part: str) -> set[int]:
        return set(snapshot.words.holding_pairs_of(part, numbers))

    def before(part: str) -> set[int]:
        return {row - 1 for row in holding(part)}

    # Many passages hold a short phrase's half, but few hold more of it, or have its other half in the next.
    rows = holding(wanted[: half + 1]) | before(wanted[-half - 1 :])
    rows |= holding(wanted[:half]) & before(wanted[half : half + 2])
    # A long phrase with only a few characters in its first passage: the next one holds what follows them.
    rows |= before(wanted[half : 2 * half]) if len(wanted) > 16 else set()
    for first in snapshot.passages(sorted(rows)):
        if first.book.origin != "sampler" and _could_end(first.key, wanted):
            yield from _run_from(first, phrase, snapshot)


def _could_end(text: str, wanted: str) -> bool:
    """Whether the text ends in a beginning of `wanted`."""
    tail = text[-len(wanted) + 1 :]
    return any(wanted.startswith(tail[start:]) for start, character in enumerate(tail) if character == wanted[0])


def _run_from(first: Passage, phrase: str, snapshot: Snapshot) -> Iterator[Passage]:
    length = len(key(phrase))
    following = snapshot.span(range(first.row, snapshot.stored(first.book).rows.stop))
    run: list[Passage] = []
    for passage in takewhile(lambda other: other.section == first.section, following):
        run.append(passage)
        if sum(len(member.key) for member in run[1:]) >= length:
            break
    joined = _with_text(first, "\n".join(passage.text for passage in run))
    for start in _places(phrase, joined):
        if start < len(first.key) < start + length:
            count = sum(end < start + length for end in accumulate(len(passage.key) for passage in run)) + 1
            yield _with_text(first, "\n".join(passage.text for passage in run[:count]))
            return


def _places(phrase: str, passage: Passage) -> list[int]:
    """Where the phrase starts in the passage's key. 36克 is not in 3~6克, though their keys are the same."""
    wanted, starts, start = key(phrase), [], 0
    while (start := passage.key.find(wanted, start)) >= 0:
        starts.append(start)
        start += len(wanted)
    if not (numbers := figures(phrase)):
        return starts
    offsets = key_offsets(passage.text)
    return [at for at in starts if figures(passage.text[offsets[at] : offsets[at + len(wanted) - 1] + 1]) == numbers]


def _with_text(passage: Passage, text: str) -> Passage:
    return replace(passage, text=text)
