"""Formulas that a book defines by another: 于桂枝汤方内，去芍药，加附子一枚."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ...regex import regex
from ...text.formula_names import ENDING, is_formula_name
from .lists import Item, one_list
from .tokens import ASIDE

_CHANGE = "(?:[更再]?加入?|[去除减]去?|倍)"
_BASE = rf"[^\W即于用宜]{{2,14}}?{ENDING}"
# Either the name stands before, as a title, or the sentence ends by giving it.
_UNDER_A_TITLE = regex(rf"(?:即于?|于)前?(?:第.卷)?(?P<base>{_BASE})?方?[内中]?,?(?={_CHANGE})(?P<changes>[^。\n]*)")
_NAMED_AFTER = regex(
    rf"(?<![^\W用宜即])(?:本方|(?P<base>{_BASE}))(?={_CHANGE})(?P<changes>[^。;:名\n]{{2,60}})名曰?(?P<name>\w{{2,14}}?{ENDING})"
)
_STEP = regex(rf"({_CHANGE})((?:{ASIDE}|(?!{_CHANGE}(?![皮心节尖])|余[依如]|[者如若治煎]|[糊蜜水]丸|[汤水酒]下).)+)")


class Derivation(Struct, frozen=True):
    start: int
    end: int
    # Empty where the book says only 本方 or 于内.
    base: str
    # Empty where it is for the title above to say.
    name: str
    added: list[Item]
    removed: frozenset[str]


def derivations(text: str) -> Iterator[Derivation]:
    for pattern, sign in ((_UNDER_A_TITLE, "[即于].{0,20}[加去]"), (_NAMED_AFTER, f"名.{{2,15}}{ENDING}")):
        for match in pattern.finditer(text) if re.search(sign, text) else ():
            name = match.groupdict().get("name", "")
            added, removed = _changes(text, *match.span("changes"))
            if (added or removed) and (not name or is_formula_name(name)):
                yield Derivation(*match.span(), match["base"] or "", name, added, removed)


def _changes(text: str, start: int, end: int) -> tuple[list[Item], frozenset[str]]:
    added: list[Item] = []
    removed: set[str] = set()
    for step in _STEP.finditer(text, start, end):
        items = [item for item in one_list(text, *step.span(2)).items if item.herb]
        items = items if items and items[0].start == step.start(2) else []
        if "加" in step[1] or step[1] == "倍":
            added += items
        elif step[1] != "减" or not any(item.dose for item in items):
            removed |= {item.herb for item in items}
        # What follows a condition (腹满者去枣) is for the patient at hand, and no part of the formula.
        if re.search("[者如若]|余[依如]", text[step.start(2) : step.end() + 2]):
            break
    return added, frozenset(removed)
