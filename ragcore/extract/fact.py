"""What every fact has."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from ..books import Passage


class Fact(Struct, frozen=True, array_like=True, gc=False):
    """Something that a passage says. Fields hold plain values, tuples and other Structs."""

    # The passage, and the span of its text that says so.
    row: int
    start: int
    end: int

    def terms(self) -> Iterable[str]:
        """What the store finds it by."""
        raise NotImplementedError


# Takes one book's passages, and the facts that the extractors before it found there.
Extractor = Callable[[Sequence[Passage], Sequence[Fact]], Iterable[Fact]]
