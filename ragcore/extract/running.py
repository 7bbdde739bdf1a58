"""Neighbouring passages read as one text, for facts that run on from one passage into the next."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby

from ..books import Passage
from ..text import Span, fold
from .recipes import Place

# A long paragraph is cut into parts of about equal length, none shorter than this.
_SHORTEST_PART = 95


class Running:
    """Passages joined by line breaks. Offsets are the same in `text` and in `folded`."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.text = "\n".join(passage.text for passage in passages)
        self.starts = [0, *accumulate(len(passage.text) + 1 for passage in passages)]

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    def passage_at(self, offset: int) -> Passage:
        return self.passages[bisect(self.starts, offset) - 1]

    def is_cut_at(self, start: int) -> bool:
        """Whether the line that starts here carries on a paragraph that was too long for one passage."""
        before, after = self.text.rfind("\n", 0, max(start - 1, 0)) + 1, self.text.find("\n", start)
        shorter = min(start - before, (len(self.text) if after < 0 else after) - start)
        return shorter >= _SHORTEST_PART and start in self.starts and not self.passage_at(start).entry

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[Span]:
        """The lines from `start` to `end`; the first and last may be parts of lines."""
        end = len(self.text) if end is None else end
        while start < end:
            stop = self.text.find("\n", start, end)
            stop = end if stop < 0 else stop
            if stop > start:
                yield start, stop
            start = stop + 1

    def pieces(self, start: int, end: int) -> tuple[Place, ...]:
        """A stretch, parted among its passages, without the white space at its ends."""
        found = []
        for index in range(bisect(self.starts, start) - 1, min(bisect(self.starts, end), len(self.passages))):
            passage, offset = self.passages[index], self.starts[index]
            first = max(start - offset, 0)
            words = passage.text[first : end - offset]
            if words.strip():
                first += len(words) - len(words.lstrip())
                found.append(Place(passage.row, first, first + len(words.strip())))
        return tuple(found)


def sections(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """A book's passages under each of its headings, leaving out prefaces and contents."""
    for _, members in groupby(passages, lambda passage: passage.section):
        if not (section := list(members))[0].front_matter:
            yield section
