"""A table as aligned text, as JSON and as CSV."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import east_asian_width

from msgspec import Struct

from ..text import squeeze

SCREEN_ROWS, SCREEN_COLUMNS = 24, 78
_BAR_COLUMNS, _NARROWEST, _GAP = 20, 8, "  "
# A spreadsheet runs a cell that begins with one of these.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class ShownTable(Struct, frozen=True):
    """A table as the reader gets it. Besides its columns, a row may have `id`, `ids` and `citation`."""

    columns: Mapping[str, str]
    rows: Sequence[Mapping[str, Any]]
    total: int
    bars: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"columns": list(self.columns), "rows": [dict(row) for row in self.rows], "total": self.total}

    def to_csv(self) -> str:
        """With a byte order mark, without which Excel misreads UTF-8."""
        columns = {**self.columns, **({"id": "id"} if any("id" in row for row in self.rows) else {})}
        text = io.StringIO()
        rows = ([row.get(name, "") for name in columns] for row in self.rows)
        csv.writer(text, lineterminator="\n").writerows(map(_inert, cells) for cells in (columns.values(), *rows))
        return "\ufeff" + text.getvalue().removesuffix("\n")

    def to_text(self) -> str:
        """A long cell runs on below itself, and a long table says how many rows it leaves out."""
        grid = [list(self.columns.values()), *map(self.cells, self.rows[:SCREEN_ROWS])]
        widths = [max(map(_width, column)) for column in zip(*grid, strict=True)]
        while sum(widths) + len(_GAP) * (len(widths) - 1) > SCREEN_COLUMNS and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
        lines = [line for cells in grid for line in _lines(cells, widths)]
        if len(self.rows) > SCREEN_ROWS:
            lines.append(f"（共 {self.total} 行，这里是前 {SCREEN_ROWS} 行；加 --format csv 可得全表）")
        if self.total > len(self.rows):
            lines.append(f"（共 {self.total} 行，表中只收前 {len(self.rows)} 行）")
        return "\n".join(lines)

    def cells(self, row: Mapping[str, Any]) -> list[str]:
        cells = {name: squeeze(str(row.get(name, ""))) for name in self.columns}
        if "citation" in row and "quote" in cells:
            cells["quote"] += f"[{row['citation']}]"
        if self.bars:
            most = max(other.get(self.bars) or 0 for other in self.rows) or 1
            cells[self.bars] = f"{'█' * round(_BAR_COLUMNS * (row.get(self.bars) or 0) / most)} {cells[self.bars]}"
        return [cell.strip() for cell in cells.values()]


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _lines(cells: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    wrapped = [_wrapped(cell, width) for cell, width in zip(cells, widths, strict=True)]
    for line in range(max(map(len, wrapped))):
        parts = ("".join(pieces[line : line + 1]) for pieces in wrapped)
        yield _GAP.join(part + " " * (width - _width(part)) for part, width in zip(parts, widths, strict=True)).rstrip()


def _wrapped(text: str, width: int) -> list[str]:
    pieces, used = [""], 0
    for character in text:
        if (used := used + _width(character)) > width:
            pieces.append("")
            used = _width(character)
        pieces[-1] += character
    return pieces
