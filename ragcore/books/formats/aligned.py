"""Tables that only their layout shows: on a PDF's page, or typed with tabs, bars or spaces."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec.structs import replace

from ...regex import regex
from . import tables
from .blocks import Block
from .records import role
from .wrapping import columns

Row = TypeVar("Row")
# Each cell's text, and the places between which it stands.
Cells = Sequence[tuple[str, float, float]]

_LINES_ABOVE_HEADINGS = 3
_TYPED_GAP = regex(r"\S(?:\t|[ \u3000]{2,}+\S| ?\|)")
_RULE = regex(r"[-=─|+: \t]*[-=─]{3}[-=─|+: \t]*")
_SPACED_CELL = regex(r"\S+(?: \S+)*")


def with_tables(
    lines: Sequence[Row], cells: Callable[[Row], Cells], page: Callable[[Row], int | None] = lambda _: None
) -> Iterator[Row | Block]:
    """Lines with wide gaps are a table from the one that names its columns, one of them by a known name."""
    for is_divided, members in groupby(lines, lambda line: len(cells(line)) > 1):
        run = list(members)
        for start in range(min(len(run), _LINES_ABOVE_HEADINGS) if is_divided else 0):
            headings = cells(run[start])
            is_named = any(role(text) for text, _, _ in headings)
            if is_named and tables.has_headings(rows := [_under(headings, cells(line)) for line in run[start:]]):
                yield from run[:start]
                table = [[tables.Cell([Block(text)] if text else []) for text in row] for row in rows]
                yield from (replace(block, page=page(run[start])) for block in tables.as_blocks(table))
                break
        else:
            yield from run


def with_tables_as_lines(text: str) -> str:
    if not _TYPED_GAP.search(text):
        return text
    lines = [line for line in text.split("\n") if len(line) > 400 or not _RULE.fullmatch(line)]
    return "\n".join(item if isinstance(item, str) else item.text for item in with_tables(lines, _typed_cells))


def _typed_cells(line: str) -> Cells:
    if len(line) > 2_000:
        return ()
    for separator in "|\t":
        if separator in line.strip():
            return [(text.strip(), place, place + 1) for place, text in enumerate(line.strip(" ").split(separator))]
    return [
        (cell[0], columns(line[: cell.start()]), columns(line[: cell.end()])) for cell in _SPACED_CELL.finditer(line)
    ]


def _under(headings: Cells, cells: Cells) -> list[str]:
    """Each cell goes in the column whose heading it overlaps most, or misses least."""
    row = [""] * len(headings)
    for text, left, right in cells:
        overlaps = [min(right, end) - max(left, start) for _, start, end in headings]
        column = overlaps.index(max(overlaps))
        row[column] = f"{row[column]} {text}".strip()
    return row
