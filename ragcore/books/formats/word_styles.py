"""What a Word paragraph or run takes from its styles and lists: its level, its number, whether it is seen."""

from collections.abc import Iterator
from itertools import count

from lxml import etree

from ...regex import regex
from .blocks import UNMARKED

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING_STYLE = regex(r"(?:heading|标题|標題) ?([1-9])")
_DEEPEST = 10

# A paragraph or a run, then the styles that it inherits from.
Lineage = list[etree._Element]


def find(element: etree._Element | None, path: str) -> etree._Element | None:
    return None if element is None else element.find("/".join(W + step for step in path.split("/")))


def value(element: etree._Element | None, path: str) -> str:
    found = find(element, path)
    return "" if found is None else found.get(f"{W}val", "")


def font_of(lineage: Lineage) -> dict[str, str]:
    """The properties of a run's font, each as the nearest of its styles sets it."""
    properties = (found for element in reversed(lineage) if (found := element.find(f"{W}rPr")) is not None)
    return {str(item.tag).removeprefix(W): item.get(f"{W}val", "on") for found in properties for item in found}


def is_unseen(font: dict[str, str]) -> bool:
    return any(font.get(name, "off") not in ("0", "false", "off") for name in ("vanish", "strike", "dstrike"))


def is_raised(font: dict[str, str]) -> bool:
    return font.get("vertAlign") == "superscript"


def level(lineage: Lineage) -> int:
    for element in lineage:
        if (outline := value(element, "pPr/outlineLvl")).isdecimal():
            return int(outline) + 1 if int(outline) < 9 else UNMARKED
        if named := _HEADING_STYLE.fullmatch(value(element, "name").lower()):
            return int(named[1])
    return UNMARKED


class Styles:
    def __init__(self, styles: etree._Element | None, numbering: etree._Element | None) -> None:
        self._styles = {} if styles is None else {style.get(f"{W}styleId"): style for style in styles}
        self._counters = {} if numbering is None else _counters(numbering)

    def lineage(self, element: etree._Element, naming: str) -> Lineage:
        lineage, name = [element], value(element, naming)
        while name and name in self._styles and len(lineage) < _DEEPEST:
            lineage.append(self._styles[name])
            name = value(lineage[-1], "basedOn")
        return lineage

    def number(self, lineage: Lineage) -> str:
        """The number that Word shows before an item of a list's first level, and does not store."""
        name = next(filter(None, (value(element, "pPr/numPr/numId") for element in lineage)), "")
        if name not in self._counters or value(lineage[0], "pPr/numPr/ilvl") not in ("", "0"):
            return ""
        pattern, numbers = self._counters[name]
        return pattern.replace("%1", str(next(numbers))) + " "


def _counters(numbering: etree._Element) -> dict[str, tuple[str, Iterator[int]]]:
    """For each list of numbers or clauses, its pattern (such as `%1.`) and its numbers."""
    levels = {d.get(f"{W}abstractNumId"): d.find(f"{W}lvl") for d in numbering.iterfind(f"{W}abstractNum")}
    # Lists of one definition count on from each other, unless one is told to start again.
    shared: dict[str, Iterator[int]] = {}
    counters: dict[str, tuple[str, Iterator[int]]] = {}
    for instance in numbering.iterfind(f"{W}num"):
        definition = value(instance, "abstractNumId")
        first, restart = levels.get(definition), value(instance, "lvlOverride/startOverride")
        pattern, start = value(first, "lvlText")[:20], restart or value(first, "start") or "1"
        if (value(first, "numFmt") == "decimal" or pattern.rstrip("：: ").endswith(("条", "條"))) and start.isdecimal():
            numbers = count(int(start)) if restart else shared.setdefault(definition, count(int(start)))
            counters[instance.get(f"{W}numId", "")] = pattern, numbers
    return counters
