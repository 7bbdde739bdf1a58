"""Formulas kept as records (a table's rows, JSON objects), written out as a book would print them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from html import unescape
from pathlib import Path

from msgspec import Struct, field

from ...errors import UnreadableError
from ...regex import regex
from ...text import fold, key, squeeze
from ...text.doses import DOSE_SIGN
from ..formulas import is_directions
from .blocks import BODY, HAN, Block, raised

_UNIT = regex(r"[(/] ?(?:单位:?)?(克|g|毫升|ml|两|钱) ?\)?$")
_BARE_NUMBER = regex(r"[\d.]+(?: ?[-~～] ?[\d.]+)?")
# Commas part drugs, except inside a drug's brackets.
_BETWEEN_DRUGS = regex(r"[、，,；;|\n](?![^（()）]{0,60}[）)])")
_HTML_TAG = regex(r"</?(br|p|b|i|u|a|em|strong|span|font)(?:[ /][^<>]*)?>")
_HTML_SUPERSCRIPT = regex(r"<sup>([^<>]*)</sup>")
_LABELS = {
    "directions": "用法",
    "uses": "主治",
    "actions": "功效",
    "cautions": "禁忌",
    "source": "出处",
    "remarks": "备注",
}
_DRUGS = ("herb", "ingredients")
_OF_A_DRUG = ("herb", "dose", "unit", "preparation")


class NotFormulasError(UnreadableError):
    """A data file of some other kind. In a folder of books it is passed over."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"这个 {kind} 文件不是方剂表：要有“方名”，以及“组成”或“药名”")


class Record(Struct):
    name: str
    drugs: list[str] = field(default_factory=list)
    # Every other field, as its heading and its text. Rows of one formula may repeat them.
    fields: dict[tuple[str, str], None] = field(default_factory=dict)


def without_markup(text: str) -> str:
    """Tables that were taken from web pages keep their line breaks and emphasis."""
    text = _HTML_TAG.sub(lambda tag: "\n" if tag[1] in ("br", "p") else "", text)
    return unescape(_HTML_SUPERSCRIPT.sub(lambda sup: raised(sup[1], ""), text))


@cache
def _roles() -> dict[str, str]:
    lines = Path(__file__).with_name("columns.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return {name: role for role, *names in rows for name in names}


@lru_cache(maxsize=1024)
def role(heading: str) -> str:
    """What a column of this name holds, as columns.txt has it; "" for any other."""
    bare = re.sub(r"^[\d一二三四五六七八九十]+[、.]|(?<=.)[(/].*", "", fold(heading[:40]))
    return _roles().get(key(bare).rstrip("0123456789一二三四五六七八九十"), "")


def drug(name: str, dose: str = "", preparation: str = "") -> str:
    """桂枝三两（去皮）"""
    return name + dose + (f"（{preparation}）" if preparation else "")


def drugs_in(listed: str) -> list[str]:
    items = (squeeze(item).strip("。. ") for item in _BETWEEN_DRUGS.split(listed))
    return [_closed_up(item) for item in items if item]


def _closed_up(item: str) -> str:
    """麻黄 9 g is one drug."""
    return re.sub(rf"(?<=\d) (?=[克g])|(?<=[{HAN}])[ ：:]+(?=[（(]|{DOSE_SIGN.pattern})", "", item)


def field_line(heading: str, text: str) -> str:
    kind = role(heading)
    if kind == "directions" and is_directions(text):
        return text
    return f"{_LABELS.get(kind, heading) if heading.isascii() else heading}：{text}"


def names_formulas(headings: Sequence[str]) -> bool:
    roles = set(map(role, headings))
    return bool(roles & {"formula", "name"} and roles & {"ingredients", "herb"})


def from_rows(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[Block]:
    """The formulas of a table, or the one list of a table of drugs and doses. Nothing for any other table."""
    roles = [role(heading) for heading in headings]
    if names_formulas(headings):
        return [block for record in records(headings, rows) for block in written_out(record, as_chapter=False)]
    if {"herb", "dose"} <= set(roles) <= {*_OF_A_DRUG, "serial"} and roles.count("herb") == roles.count("dose"):
        return [Block(" ".join(item for row in rows for item in drugs_of(headings, roles, row)), BODY)]
    return []


def records(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[Record]:
    """A formula may fill one row, or a row for each drug, with its name repeated or left blank."""
    roles = [role(heading) for heading in headings]
    naming = roles.index("formula" if "formula" in roles else "name")
    by_drug = "herb" in roles and "ingredients" not in roles and roles.count("herb") == 1
    record: Record | None = None
    for row in rows:
        name = squeeze(row[naming]) if naming < len(row) else ""
        if not any(row) or name == headings[naming]:
            continue
        drugs = drugs_of(headings, roles, row)
        if not record or (name and (name != record.name or not by_drug or len(drugs) > 1)):
            yield from [record] if record else []
            record = Record(name)
        record.drugs += drugs
        for column, (heading, kind, text) in enumerate(zip(headings, roles, map(squeeze, row), strict=False)):
            if text and column != naming and kind not in (*_OF_A_DRUG, "ingredients", "serial"):
                if kind == "remarks" and by_drug and len(drugs) == 1:
                    record.drugs[-1] += f"（{text}）"
                else:
                    record.fields[heading, text] = None
            elif text and kind in _OF_A_DRUG and not any(text in item for item in drugs) and kind != "herb":
                record.fields[heading, text] = None
    yield from [record] if record else []


def drugs_of(headings: Sequence[str], roles: Sequence[str], row: Sequence[str]) -> list[str]:
    """The drugs in one row. A dose belongs to the drug of its number (药1, 量1), or else to the one on its left."""
    columns = [
        column for column in zip(headings, roles, row, strict=False) if column[1] in (*_OF_A_DRUG, "ingredients")
    ]
    numbers = [_number(heading) for heading, kind, _ in columns if kind in _DRUGS]
    if len(set(numbers)) == len(numbers):
        columns.sort(key=lambda column: (_number(column[0]) if len(numbers) > 1 else 0, column[1] not in _DRUGS))
    found: list[dict[str, str]] = []
    for heading, kind, text in columns:
        if kind in _DRUGS:
            found.append({"herb": text})
        elif kind in _OF_A_DRUG and found and kind not in found[-1]:
            found[-1][kind] = text.strip()
            if kind == "dose" and (unit := _UNIT.search(fold(heading))):
                found[-1]["usual unit"] = unit[1]
    return [item for parts in found for item in _drugs(parts)]


def _number(heading: str) -> int:
    return int(number[0]) if (number := re.search(r"\d{1,3}", heading)) else 0


def _drugs(parts: dict[str, str]) -> list[str]:
    names, doses = drugs_in(parts["herb"]), drugs_in(parts.get("dose", ""))
    unit = parts.get("unit") or parts.get("usual unit", "")
    if len(names) == 1 and " " not in names[0]:
        doses = [squeeze(parts.get("dose", ""))]
    elif len(doses) != len(names):
        return names
    doses = [dose + unit if dose and (parts.get("unit") or _BARE_NUMBER.fullmatch(dose)) else dose for dose in doses]
    preparation = parts.get("preparation", "") if len(names) == 1 else ""
    return [drug(name, dose, preparation) for name, dose in zip(names, doses, strict=True)]


def written_out(record: Record, as_chapter: bool) -> Iterator[Block]:
    """The name, the ingredients, the directions, then what it treats and the rest."""
    if as_chapter and record.name:
        # At level 1, a table's only formula would be taken for its title.
        yield Block(record.name, 2)
    order = {"preparation": 0, "directions": 0, "uses": 1}
    fields = sorted(record.fields, key=lambda item: order.get(role(item[0]), 2))
    lines = [record.name, " ".join(record.drugs), *(field_line(*item) for item in fields)]
    yield from (Block(line, BODY) for line in lines if line)
