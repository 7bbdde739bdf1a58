"""What follows a list of drugs: how it is cooked and taken, and the drugs that only this names."""

import re

from ...lexicon.drugs import read_drugs
from ...regex import regex
from ...text import Span
from ...text.doses import doses
from ...text.formula_names import ENDING
from .lists import DrugList
from .model import Ingredient
from .stretch import Stretch
from .tokens import DIRECTIONS

DIRECTIONS_NEXT = regex(rf"[\s,。.、;]*((?:\([^()\n]*\)[\s。]*)?(?:{DIRECTIONS}))")
_ON_NEXT_LINE = regex(rf"\n(?:{DIRECTIONS}|[^\n]{{0,24}}(?:[煎煮]|[为作][丸末]|糊丸|[温顿调]服))")
_REST_OF_SENTENCE = regex(r"[,。. ]*([^,。. \n][^。\n]*。?)")
# Some transcriptions run the next formula's title on to the end of the line.
_NEXT_TITLE = regex(rf"(?<=。)\(《?\w{{1,6}}》?\)\w{{2,12}}{ENDING}")
# Then come the taking of it, and what is added for one symptom or another (恶风加附子).
_COOKING_ENDS = regex(r"(?<!每)服|[送调]下|(?<=\W)[若如]|一[方法]|本云|(?:(?<=\W)[^\W煎煮研末匀捣滓渣]{1,6},?|者,?)加")
_MOST_SENTENCES = 3
# What drugs are boiled or swallowed in, and the usual garnish, unless the formula is named after it.
_VEHICLES = {
    "黄酒": "酒",
    "米醋": "酒",
    "蜂蜜": "蜜",
    "大枣": "枣",
    "生姜": "姜",
    "食盐": "盐",
    "甘澜水": "水",
    "浆水": "水",
}


def directions_span(stretch: Stretch, listed: DrugList) -> Span:
    start, end = _span(stretch, listed)
    title = _NEXT_TITLE.search(stretch.text, start, end)
    return start, title.start() if title else end


def _span(stretch: Stretch, listed: DrugList) -> Span:
    text, line_end = stretch.text, stretch.line_end(listed.end)
    if listed.counted:
        return listed.count_at, stretch.line_end(listed.count_at)
    if directions := DIRECTIONS_NEXT.match(text, listed.end):
        return directions.start(1), stretch.line_end(directions.end())
    if rest := _REST_OF_SENTENCE.match(text, listed.end):
        return rest.span(1)
    return (
        (line_end + 1, stretch.line_end(line_end + 1)) if _ON_NEXT_LINE.match(text, line_end) else (line_end, line_end)
    )


def added_in_cooking(directions: str, name: str, listed: frozenset[str]) -> list[Ingredient]:
    """The measured drugs that go into the pot without being in the list: 内胶饴一升."""
    cooking = "。".join(re.sub(r"\([^()]*\)", "", directions).split("。")[:_MOST_SENTENCES])
    cooking = cooking[: end.start()] if (end := _COOKING_ENDS.search(cooking)) else cooking
    found = {}
    for dose in doses(cooking):
        before = re.split(r"\W", cooking[: dose.start].removesuffix("肥者").removesuffix("者"))[-1][-5:]
        for drug in read_drugs(before)[-1:] if before and before[-1] not in "水取服至减" else ():
            is_medicine = _VEHICLES[drug.herb] in name if drug.herb in _VEHICLES else drug.end - drug.start > 1
            is_medicine |= drug.herb == "蜂蜜" and before[: drug.start].endswith("加")
            if drug.herb and is_medicine and not any(drug.herb in herb or herb in drug.herb for herb in listed):
                found[drug.herb] = Ingredient(drug.herb, before[drug.start :], dose.text, in_directions=True)
    return list(found.values())
