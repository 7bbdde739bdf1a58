"""Questions that ask for a list of formulas."""

import re

from ..regex import regex
from ..text import key

_FORMULAS = "(?:经方|方剂|方子|方药|处方|方)"
_WHICH = "(?:哪些|哪几[个首张种]?|多少[个首张]|几[个首张种])"
_ILLNESS = r"(?P<illness>\w{1,8}?)"
_TREATS = "(?:用于|用来|可以|能)?(?:治疗|主治|治)"
_FOR_AN_ILLNESS = (
    regex(rf"{_TREATS}{_ILLNESS}的?{_FORMULAS}[都共]?有?(?:{_WHICH}|什么)$"),
    regex(rf"{_TREATS}{_ILLNESS}[都共]?[有用]了?{_WHICH}{_FORMULAS}$"),
    regex(rf"{_WHICH}{_FORMULAS}是?{_TREATS}{_ILLNESS}的?$"),
    regex(rf"(?:{_WHICH}|列出|列举).*?{_TREATS}{_ILLNESS}的{_FORMULAS}$"),
)


def illness_listed_for(question: str) -> str:
    """The 黄疸 of 治疗黄疸的经方有哪些."""
    bare = key(question)
    found = (pattern.search(bare) for pattern in _FOR_AN_ILLNESS) if "治" in bare and "方" in bare else ()
    return next((match["illness"] for match in found if match), "")


def asks_for_namesakes(question: str, name: str) -> bool:
    """有哪几个承气汤, 泻心汤有几种."""
    bare = key(question)
    before, found, after = bare.partition(key(name))
    is_counted = before.endswith(("些", "几", "个", "首", "张", "种")) and not after and re.search(f"{_WHICH}$", before)
    return bool(found and (is_counted or (after[:1] in "有共一都" and re.fullmatch(f"一?[共都]?有{_WHICH}", after))))
