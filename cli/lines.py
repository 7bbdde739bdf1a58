"""A line of output, before it is known whether it goes to a terminal or a pipe."""

from typing import NamedTuple


class Line(NamedTuple):
    # Pairs of text and rich style.
    parts: list[tuple[str, str]]
    indent: int = 0


def line(text: str = "", style: str = "", indent: int = 0) -> Line:
    return Line([(text, style)], indent)
