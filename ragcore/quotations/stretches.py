"""Neighbouring passages read as one text, so that a quotation may run across them."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, takewhile

from ..books import Passage
from ..store import Snapshot
from ..text import ENDS, Span


class Stretch:
    def __init__(self, passages: list[Passage], heading: str = "") -> None:
        """A heading is read as the first words of the first passage, as a herb's name is before its entry."""
        self.passages, self.heading = passages, heading and f"{heading}　"
        self.text = self.heading + "\n".join(passage.text for passage in passages)
        lengths = (len(passage.text) + 1 for passage in passages[:-1])
        self._starts = [0, *list(accumulate(lengths, initial=len(self.heading)))[1:]]

    @property
    def uncorrected(self) -> str:
        return self.heading + "\n".join(passage.uncorrected or passage.text for passage in self.passages)

    def under(self, start: int, end: int) -> list[Passage]:
        return self.passages[bisect_right(self._starts, start) - 1 : bisect_right(self._starts, end - 1)]

    def may_elide(self, elided: Span) -> bool:
        """Half a sentence of one numbered clause may not be finished from another: that changes the prescription."""
        start, end = elided
        crossed = self.under(start - 1, end + 1)
        return crossed[0].clause == crossed[-1].clause or self.text[start] in ENDS + "\n"


def around(passage: Passage, reach: int, snapshot: Snapshot) -> Stretch:
    """The passage with at least `reach` characters on each side, as far as its section goes."""
    # The sampler's excerpts are not neighbours in the book.
    if passage.book.origin == "sampler":
        return Stretch([passage])
    before, after = (list(_neighbours(passage, step, reach, snapshot)) for step in (-1, 1))
    return Stretch([*reversed(before), passage, *after])


def _neighbours(passage: Passage, step: int, reach: int, snapshot: Snapshot) -> Iterator[Passage]:
    rows = snapshot.stored(passage.book).rows
    onward = range(passage.row + step, rows.stop if step > 0 else rows.start - 1, step)
    read = (neighbour for row in onward for neighbour in snapshot.span(range(row, row + 1)))
    for neighbour in takewhile(lambda other: other.section == passage.section, read):
        yield neighbour
        if (reach := reach - len(neighbour.key)) <= 0:
            return
