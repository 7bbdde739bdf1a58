"""Stretches of passages, and cutting them down to what a question asks."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..books import Book, Passage
from ..extract.recipes import Place
from ..extract.running import Running
from ..store import Snapshot
from ..text import bigrams, key, statement_spans

# A single character that the question and a sentence share says less than a pair does.
_CHARACTER_WEIGHT = 0.35


class Stretch(Struct, frozen=True):
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def key(self) -> str:
        return key(self.text)

    @property
    def book(self) -> Book:
        return self.passage.book

    def overlaps(self, other: "Stretch") -> bool:
        return self.passage.row == other.passage.row and self.start < other.end and other.start < self.end


def whole(passage: Passage) -> Stretch:
    return Stretch(passage, 0, len(passage.text))


def opened(pieces: Sequence[Place], snapshot: Snapshot) -> list[Stretch]:
    return placed(pieces, snapshot.passages({piece.row for piece in pieces}))


def placed(pieces: Iterable[Place], passages: Iterable[Passage]) -> list[Stretch]:
    by_row = {passage.row: passage for passage in passages}
    return [Stretch(by_row[piece.row], piece.start, piece.end) for piece in pieces]


def between(running: Running, start: int, end: int) -> list[Stretch]:
    return placed(running.pieces(start, end), running.passages)


def size(stretches: Iterable[Stretch]) -> int:
    return sum(len(stretch.key) for stretch in stretches)


def sentences_of(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    for stretch in stretches:
        for start, end in statement_spans(stretch.text):
            yield Stretch(stretch.passage, stretch.start + start, stretch.start + end)


def joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Neighbours in one passage become one stretch."""
    found: list[Stretch] = []
    for stretch in stretches:
        last = found[-1] if found and found[-1].passage.row == stretch.passage.row else None
        if last and last.start <= stretch.start and not key(stretch.passage.text[last.end : stretch.start]):
            found[-1] = replace(last, end=max(last.end, stretch.end))
        else:
            found.append(stretch)
    return found


def opening(stretches: Iterable[Stretch], room: int) -> list[Stretch]:
    """The first sentence, and as many more as fit."""
    kept: list[Stretch] = []
    for sentence in sentences_of(stretches):
        # A name or a few words alone say nothing yet.
        if size(kept) >= min(room, 12) and size([*kept, sentence]) > room:
            break
        kept.append(sentence)
    # The next question is no part of the answer to the last.
    while len(kept) > 1 and kept[-1].text.endswith("？"):
        kept.pop()
    return joined(kept)


class Wanted:
    """Words that a question turns on. The rarer in the library, the more each counts."""

    def __init__(self, words: Iterable[str], snapshot: Snapshot) -> None:
        self.words = [word for word in dict.fromkeys(map(key, words)) if word]
        grams = {gram for word in self.words for gram in (*word, *bigrams(word))}
        known = (gram for gram in grams if snapshot.words.frequency(gram))
        self._weights = {g: snapshot.words.rarity(g) * (1 if len(g) > 1 else _CHARACTER_WEIGHT) for g in known}

    def __bool__(self) -> bool:
        return bool(self._weights)

    def share(self, bare: str) -> float:
        """How much of them a key has, from 0 to 1."""
        return sum(weight for gram, weight in self._weights.items() if gram in bare) / (
            sum(self._weights.values()) or 1
        )


def nearest(stretches: Sequence[Stretch], wanted: Wanted, room: int, least: float = 0.0) -> list[Stretch]:
    """The sentence that says most of what is wanted, with those that follow and precede it as far as they fit."""
    sentences = list(sentences_of(stretches))
    shares = [wanted.share(sentence.key) for sentence in sentences]
    if not sentences or max(shares) < least:
        return []
    # The next sentence counts too, since a comment often names its point and then explains it.
    best = max(range(len(shares)), key=lambda index: shares[index] + 0.3 * sum(shares[index + 1 : index + 2]))
    first, last = best, best + 1
    while last < len(sentences) and size(sentences[first : last + 1]) <= room:
        last += 1
    while first and size(sentences[first - 1 : last]) <= room:
        first -= 1
    return joined(sentences[first:last])
