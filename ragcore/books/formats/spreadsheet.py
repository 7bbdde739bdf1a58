"""Formula tables in CSV (`parse`) and Excel (`read`). Any other table is refused."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import UnreadableError
from ...regex import regex
from ...text import squeeze
from ...text.formula_names import formula_name
from ..model import Document
from . import records
from .blocks import Block, raised
from .outline import build
from .records import NotFormulasError

_DELIMITERS = ",\t;|，"
# A title and a few remarks may stand above the headings.
_ROWS_ABOVE = 20
_WIDEST = 256
# A cell that holds 9 and shows 9克.
_UNIT_FORMAT = regex(r'(?:General|[0#.]+)(?:_ )? ?(?:"([^"]+)"|\\(\w)|([克两钱]))')


def parse(text: str) -> Document:
    for delimiter in _DELIMITERS:
        if any(map(records.names_formulas, islice(csv.reader(StringIO(text), delimiter=delimiter), _ROWS_ABOVE))):
            rows = list(csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True))
            doubts: list[str] = []
            return formulary(_blocks(rows, doubts), "CSV", doubts)
    raise NotFormulasError("CSV")


def read(path: Path) -> Document:
    import openpyxl

    from .archive import open_archive

    blocks: list[Block] = []
    doubts: list[str] = []
    with open_archive(path) as archive, path.open("rb") as file:
        # The quick way of reading loses the fonts, and so the note marks, of text that is kept in the cell itself.
        is_quick = not any(b"<is><r>" in archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        for sheet in openpyxl.load_workbook(file, read_only=is_quick, data_only=True, rich_text=True).worksheets:
            if is_quick:
                sheet.reset_dimensions()  # Many programs state a sheet's size wrongly.
            rows = [[_shown(cell, doubts) for cell in row[:_WIDEST]] for row in sheet.iter_rows()]
            found = _blocks(rows, doubts) if sheet.sheet_state == "visible" else []
            if not found and any(map(any, rows)):
                doubts.append(f"工作表“{sheet.title}”是隐藏的，或不是方剂表，没有导入")
            blocks += found
    return formulary(blocks, "Excel", doubts)


def formulary(blocks: list[Block], kind: str, doubts: Sequence[str] = ()) -> Document:
    if not blocks:
        raise NotFormulasError(kind)
    unitless = sum(
        bool(re.search(r"[\u3400-\u9fff][\d.]+(?:[ （]|$)", block.text)) for block in blocks if not block.level > 0
    )
    return build(blocks, doubts=[*doubts, *[f"有 {unitless} 行的数字没有单位，照原样保留"] * bool(unitless)])


def _blocks(rows: list[list[str]], doubts: list[str]) -> list[Block]:
    start = next((index for index, row in enumerate(rows[:_ROWS_ABOVE]) if records.names_formulas(row)), None)
    if start is None:
        return []
    headings = list(map(squeeze, rows[start]))
    found = list(records.records(headings, _fitted(rows[start + 1 :], len(headings), start + 2)))
    formulas = [record for record in found if record.drugs or formula_name(record.name)]
    if len(formulas) < len(found):
        doubts.append(f"有 {len(found) - len(formulas)} 行既无方名也无药物（如合计、说明），没有导入")
    return [block for record in formulas for block in records.written_out(record, as_chapter=True)]


def _fitted(rows: Iterable[list[str]], width: int, first: int) -> Iterator[list[str]]:
    for number, row in enumerate(rows, first):
        # The cells may all have moved, which would give one drug another's dose.
        if any(map(str.strip, row[width:])):
            raise UnreadableError(f"第 {number} 行比表头多出几列；请补上列名，或给含逗号的单元格加引号")
        yield [records.without_markup(text).strip() for text in row]


def _shown(cell: Any, doubts: list[str]) -> str:
    value = cell.value
    if isinstance(value, list):
        return "".join(map(_run, value))
    if value is None or (cell.font and cell.font.strike):
        return ""
    if isinstance(value, date | time | timedelta):
        doubts.append(f"{cell.coordinate} 是日期，若原是 3-6 这样的剂量，请把它设为文本后重填")
        return str(value).removesuffix(" 00:00:00").replace("-", "/")
    if isinstance(value, int | float):
        unit = _UNIT_FORMAT.match(cell.number_format or "")
        return f"{value:.12g}" + (unit[unit.lastindex or 0].strip() if unit else "")
    return str(value)


def _run(run: Any) -> str:
    """Part of a cell, with a font of its own."""
    if isinstance(run, str):
        return run
    if run.font.strike:
        return ""
    return raised(run.text, "") if run.font.vertAlign == "superscript" else str(run.text)
