"""The passages under one heading, read as one text, so that a recipe may run from one into the next."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ...books import Passage
from ...text import fold
from .model import Place


class Stretch:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.written = "\n".join(passage.text for passage in passages)
        self.text = fold(self.written)
        self.starts = [0, *accumulate(len(passage.text) + 1 for passage in passages)]

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def places(self, start: int, end: int) -> tuple[Place, ...]:
        """A span of the whole text, as spans of its passages."""
        found = []
        for index in range(self.index(start), min(self.index(end) + 1, len(self.passages))):
            passage, offset = self.passages[index], self.starts[index]
            first, last = max(start - offset, 0), min(end - offset, len(passage.text))
            if passage.text[first:last].strip():
                found.append(Place(passage.row, first, last))
        return tuple(found)

    def passage_text(self, offset: int) -> str:
        index = self.index(offset)
        return self.text[self.starts[index] : self.starts[index + 1]]

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end
