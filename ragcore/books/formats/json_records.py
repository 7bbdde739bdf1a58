"""Formulas in JSON or JSON Lines, at any depth. Any other JSON is refused."""

import json
from collections.abc import Iterator
from typing import Any

from ...errors import UnreadableError
from ...regex import regex
from ...text import squeeze
from ...text.formula_names import formula_name
from ..model import Document
from . import records
from .records import NotFormulasError, Record, role
from .spreadsheet import formulary

# Numbers stay as they are written.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_SPACE = regex(r"\s*")


def parse(text: str) -> Document:
    found = [record for value in _values(text) for record in _records(value, "")]
    return formulary([block for record in found for block in records.written_out(record, as_chapter=True)], "JSON")


def _values(text: str) -> Iterator[Any]:
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            if text.isascii():
                raise NotFormulasError("JSON") from error
            raise UnreadableError(f"第 {error.lineno} 行不是有效的 JSON") from error
        yield value


def _records(value: Any, outer_name: str) -> Iterator[Record]:
    """`outer_name` is the name that the value is filed under, as in {"麻黄汤": {"组成": …}}."""
    if isinstance(value, dict) and (record := record_of(value, outer_name)):
        yield record
    elif formula_name(outer_name) and (drugs := _drugs(value)):
        yield Record(outer_name, drugs)
    elif isinstance(value, dict):
        yield from (record for name, inner in value.items() for record in _records(inner, name))
    elif isinstance(value, list) and value and all(map(_is_row, value)):
        headings = list(dict.fromkeys(name for row in value for name in row))
        yield from records.records(headings, ([_text(row.get(name)) for name in headings] for row in value))
    elif isinstance(value, list):
        yield from (record for inner in value for record in _records(inner, ""))


def _is_row(value: Any) -> bool:
    """Whether it is flat, as the rows of an exported table are."""
    flat = isinstance(value, dict) and not any(isinstance(inner, dict | list) for inner in value.values())
    return flat and records.names_formulas(list(value))


def record_of(fields: dict[str, Any], outer_name: str) -> Record | None:
    def first(*roles: str) -> str | None:
        return next((name for wanted in roles for name in fields if role(name) == wanted and fields[name]), None)

    naming, listing = first("formula", "name"), first("ingredients", "herb")
    name = _text(fields[naming]) if naming else outer_name
    if not (listing and name and (drugs := _drugs(fields[listing]))):
        return None
    others = ((heading, _text(value)) for heading, value in fields.items() if heading not in (naming, listing))
    return Record(name, drugs, {item: None for item in others if not item[1].isascii() or _is_worded(*item)})


def _is_worded(heading: str, text: str) -> bool:
    """Ids, links and pinyin are the program's, not the book's. A dose is kept, whatever it is written in."""
    return bool(text) and role(heading) not in ("", "serial", "name")


def _drugs(value: Any) -> list[str]:
    if isinstance(value, list):
        is_pair = len(value) == 2 and all(isinstance(part, str) for part in value) and value[1][:1].isnumeric()
        return ["".join(value)] if is_pair else [drug for item in value for drug in _drugs(item)]
    if not isinstance(value, dict):
        return records.drugs_in(_text(value))
    roles = {name: "herb" if role(name) == "name" else role(name) for name in value}
    if not (naming := next((name for name in value if roles[name] == "herb"), None)):
        return [name + _text(dose) for name, dose in value.items()]
    names = [name for name in value if name == naming or roles[name] != "herb"]
    names.sort(key=lambda name: name != naming)
    drugs = records.drugs_of(names, [roles[name] for name in names], [_text(value[name]) for name in names])
    remarks = [text for name in names if roles[name] in ("", "remarks") and not (text := _text(value[name])).isascii()]
    return [records.drug(item, preparation="，".join(remarks)) for item in drugs]


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "；".join(records.field_line(name, text) for name, inner in value.items() if (text := _text(inner)))
    if isinstance(value, list):
        return "，".join(filter(None, map(_text, value)))
    return (
        ""
        if value is None or isinstance(value, bool)
        else squeeze(records.without_markup(str(value)).replace("\n", "，"))
    )
