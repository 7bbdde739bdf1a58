"""A table as paragraphs, in which each cell stays with its column's heading."""

import re

from msgspec import Struct

from ...text import key
from ...text.doses import DOSE_SIGN
from . import records
from .blocks import BODY, UNMARKED, Block
from .wrapping import PUNCTUATION

_WIDEST = 64
_HEADING_CHARS = 16
# A merged cell is said again in each of its rows, unless it is longer than this.
_REPEATED_CHARS = 200
# More lines in a cell, and a table without headings only lays out the page.
_LINES_OF_DATA = 3


class Cell(Struct, frozen=True):
    blocks: list[Block]
    columns: int = 1
    rows: int = 1
    is_heading: bool = False

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)


def as_blocks(rows: list[list[Cell]]) -> list[Block]:
    rows = [row for row in rows if row]
    # A title across the top is no heading of a column.
    if len(rows) > 2 and len(rows[0]) == 1:
        return [*rows[0][0].blocks, *_table(rows[1:])]
    return _table(rows)


def has_headings(rows: list[list[str]]) -> bool:
    """Whether an unmarked first row names the columns. A list of drugs set out in a grid has no such row."""
    first, below = rows[0], [text for row in rows[1:] for text in row]
    if not below or sum(map(bool, first)) < 2 or not all(map(_could_head, first)):
        return False
    if len(first) == 2 and len(rows) > 1 and records.role(rows[1][0]):
        return False  # The headings run down the side.
    return any(map(records.role, first)) or not all(text and _could_head(text) for text in below)


def _could_head(text: str) -> bool:
    is_data = DOSE_SIGN.search(text) or re.fullmatch(r"[\d.]+", text) or PUNCTUATION.search(text)
    return len(text) <= _HEADING_CHARS and not is_data


def _table(rows: list[list[Cell]]) -> list[Block]:
    if any(len(row) > _WIDEST for row in rows):
        return [block for row in rows for block in _plain_row(row)]
    if not rows or any(block.level > UNMARKED for row in rows for cell in row for block in cell.blocks):
        return [block for row in rows for cell in row for block in cell.blocks]
    grid = _grid(rows)
    texts = [[cell.text for cell in row] for row in grid]
    depth = next((index for index, row in enumerate(rows) if not all(cell.is_heading for cell in row)), 0)
    if not depth and has_headings(texts):
        depth = max(cell.rows for cell in rows[0])
    if not 0 < depth < len(rows) or any(len(text) > 4 * _HEADING_CHARS for text in texts[0]) or len(grid[0]) < 2:
        return [block for row in rows for block in _plain_row(row)]
    headings = [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*texts[:depth], strict=True)]
    if blocks := records.from_rows(headings, texts[depth:]):
        return blocks
    return [Block(text, BODY) for row in grid[depth:] if (text := _labelled(headings, row))]


def _grid(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Rows of one length, with a merged cell in every place that it covers."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[top]:
                column += 1
            covered = range(column, column + max(min(cell.columns, _WIDEST - column), 1))
            for depth, below in enumerate(places[top : top + (max(cell.rows, 1) if column < _WIDEST else 1)]):
                below |= dict.fromkeys(covered, Cell([]) if depth and len(cell.text) > _REPEATED_CHARS else cell)
    width = max(map(max, places)) + 1
    return [[row.get(column) or Cell([]) for column in range(width)] for row in places]


def _labelled(headings: list[str], row: list[Cell]) -> str:
    """药：附子；成人：15克"""
    labels: dict[int, tuple[Cell, list[str]]] = {}
    for heading, cell in zip(headings, row, strict=True):
        if cell.text:
            labels.setdefault(id(cell), (cell, []))[1].append(heading)
    pairs = [("、".join(dict.fromkeys(filter(key, names))), cell.text) for cell, names in labels.values()]
    return "；".join(f"{label}：{text}" if label else text for label, text in pairs)


def _plain_row(row: list[Cell]) -> list[Block]:
    filled = [cell for cell in row if cell.blocks]
    if len(filled) > 1 and all(len(cell.blocks) <= _LINES_OF_DATA for cell in filled):
        return [Block(" ".join(cell.text for cell in filled), BODY)]
    return [block for cell in filled for block in cell.blocks]
