"""Which runs of drugs in a stretch of text are recipes."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from ...lexicon.drugs import vocabulary
from ...regex import regex
from ...text import Span, to_int
from ...text.doses import DOSE_SIGN, dose_pattern
from ...text.formula_names import ENDING
from .directions import DIRECTIONS_NEXT
from .lists import DrugList, drug_lists, one_list
from .stretch import Stretch
from .tokens import COUNT, DIRECTIONS, NUMBER

# A line with no dose is a list only if its words are set apart.
_SPACED = regex(r"^[^,。]{1,30} [^,。]*$| \w{1,6}[ (].* |、.{1,6}、.{1,6}、[^,]*$|\)[ 、]")
_ONLY_DIRECTIONS = regex(rf"(?:{DIRECTIONS})(?!.*(?:[又一]方|一法|[汤丸散丹膏][ :(]|。[上右].{{1,3}}味))")
_REMARK_ENDS, _INDEX_REMARKS = regex(r"[服酒饮末敷涂洗]之?。\)"), 3
_ADDED = regex(r"(?:[加去入减纳内合同佐]|[加易换][入用以]?|[加去减]\w{0,3}[,、:])$")
_LABEL = regex(r"(?:【?(?:组成|处方|方药|药物|药用|用药)】?:?)? *")
# What never stands inside one list: directions, or the title of another formula.
_BETWEEN_LISTS = regex(r"方[。,:\n]|主之|[上右].{1,3}味|[服傅涂]之?[,。]")
_MOST_PIECES, _MOST_COMMENTS, _WIDEST_GAP, _WIDEST_RUBBLE, _USUAL_ITEM = 12, 3, 40, 12, 14
_LONGEST_LIST = 600
# What is put into the pot with the drugs, and named at the head of the directions.
_SEASONING = {"生姜", "大枣", "葱白", "灯心草"}


def recipe_lists(stretch: Stretch) -> list[DrugList]:
    lists = _runs(stretch)
    for count in COUNT.finditer(stretch.text):
        _fit_to_count(stretch, lists, count)
    for listed in lists:
        _place_ends(stretch, listed)
        listed.trim(listed.counted)
        # 右三味，等分 and 上件各五斤 give the dose of every drug.
        if listed.items and (shared := _shared_dose().match(stretch.text, listed.count_at or listed.end)):
            listed.give_dose(shared[1] or shared[2], shared=True)
    return [listed for listed in lists if listed.items and (listed.counted or _is_recipe(stretch, listed))]


def _place_ends(stretch: Stretch, listed: DrugList) -> None:
    """An unknown word is a drug if it follows 组成： or ends a line of drugs."""
    text = stretch.text
    for item in listed.items[:1] + listed.items[-1:] * (len(listed.items) > 3):
        word = text[item.start : item.end]
        ends_line = item.start > listed.start and text[item.start - 1] == " " and item.end == stretch.line_end(item.end)
        is_placed = ends_line or text.endswith("组成:", 0, item.start)
        item.is_placed = is_placed and len(word) > 1 and not re.search(f"{ENDING}$|[服下煎]", word)


@cache
def _shared_dose() -> re.Pattern[str]:
    return re.compile(rf"[\s,。、]*[上右]件?药?(?:{NUMBER}味)?[,。]?(?:各?(等分)|各({dose_pattern()}))")


def _runs(stretch: Stretch) -> list[DrugList]:
    """The runs of drugs, with one that fills several lines joined up."""
    text, found = stretch.text, list[DrugList]()
    for line in re.finditer("[^\n]+", text):
        if span := _worth_reading(text, *line.span()):
            for listed in drug_lists(text, *span):
                between = text[found[-1].end : listed.start] if found else ""
                is_torn = len(between) < _WIDEST_RUBBLE and between.count(")") > between.count("(")
                is_torn &= bool(found) and not found[-1].in_brackets
                if is_torn or ("\n" in between and _goes_on(found[-1], between, listed)):
                    found[-1].items += listed.items
                    found[-1].cut |= listed.cut or is_torn
                else:
                    found.append(listed)
    return found


def _worth_reading(text: str, start: int, end: int) -> Span | None:
    """The sentences of a line that may hold a recipe. Most lines have none, and this is what keeps ingest quick."""
    if _ONLY_DIRECTIONS.match(text, start, end):
        return None
    if _SPACED.search(text[start:end]) or COUNT.search(text, start, end + len("\n以上二十一味")):
        return start, end
    signs = [sign.span() for sign in DOSE_SIGN.finditer(text, start, end)]
    if not signs or "(" in text[start:end]:
        return (start, end) if signs else None
    return max(start, text.rfind("。", start, signs[0][0]) + 1), text.find("。", signs[-1][1], end) + 1 or end


def _goes_on(first: DrugList, between: str, second: DrugList) -> bool:
    """Whether the list on the next line is the rest of this one. A line that lost its end leaves rubble between."""
    if re.fullmatch(r"(?s)\n按.{0,500}\n", between) and not _BETWEEN_LISTS.search(between):
        return all(item.dose for item in (*first.items, *second.items))
    rubble = between.strip("\n 。、,")
    is_next = len(rubble) <= _WIDEST_RUBBLE if first.cut else rubble in ("", "以上", "已上")
    if not is_next or first.in_brackets or {item.herb for item in second.items} <= _SEASONING:
        return False
    is_more = sum(bool(item.herb) for item in second.items) > 1 or bool(second.items[0].dose)
    return is_more and all(item.herb or item.dose for item in (first.items[-1], second.items[0]))


def _fit_to_count(stretch: Stretch, lists: list[DrugList], count: re.Match[str]) -> None:
    """右N味 says how far back its list reaches, across the breaks and remarks that a transcription has put in it."""
    wanted, readings = to_int(count[1]), []
    for reading in _readings(stretch, lists, count.start(), wanted):
        readings.append(reading)
        if len(reading.items) == wanted:
            break
    if readings:
        best = min(readings, key=lambda reading: abs(len(reading.items) - wanted))
        if stretch.line_start(count.start()) < count.start() and not any(item.herb for item in best.items):
            # In the middle of prose, 上三味 refers back to drugs that were only mentioned.
            return
        best.counted, best.count_at = wanted, count.start()
        lists[_before(lists, best.start) : _before(lists, count.start())] = [best]


def _readings(stretch: Stretch, lists: list[DrugList], end: int, wanted: int) -> Iterator[DrugList]:
    """The lists that may end here, the plainest first."""
    text = stretch.text
    for _ in range(_MOST_COMMENTS + 1):
        last = _before(lists, end) - 1
        if last < 0 or lists[last].counted or lists[last].end > end:
            return
        if _may_join(text, lists[last].end, end):
            lists[last].trim(wanted)
            yield lists[last]
            for start in _starts(stretch, lists[max(last - _MOST_PIECES, 0) : last + 1]):
                reading = one_list(text, start, end)
                reading.trim(wanted)
                yield from [reading] * bool(reading.items)
                if len(reading.items) > wanted:
                    break
        # A commentator may put paragraphs of his own between the drugs and 上N味.
        comment = stretch.line_start(end - 1)
        if text[end - 1] != "\n" or not comment or not _is_prose(text[comment:end]):
            return
        end = comment


def _starts(stretch: Stretch, pieces: list[DrugList]) -> Iterator[int]:
    """Where a list that ends with the last of these pieces may begin, the nearest first."""
    text, start = stretch.text, pieces[-1].end
    floor = max([0, start - _LONGEST_LIST, *(piece.count_at + 1 for piece in pieces if piece.counted)])
    lines = {line.end(): line.end() for line in re.compile("\n|方[,:]|^").finditer(text, floor, start)}
    ends = lines | {piece.start: piece.end for piece in pieces if piece.start >= floor}
    for earlier in sorted(ends, reverse=True):
        if not _may_join(text, min(ends[earlier], start), start):
            return
        yield (start := earlier)


def _before(lists: list[DrugList], offset: int) -> int:
    """How many of the lists begin before the offset."""
    return bisect_left(lists, offset, key=lambda listed: listed.start)


def _is_prose(line: str) -> bool:
    return len(DOSE_SIGN.findall(line)) < 2 and bool(re.search("[之者也以]", line)) and not _BETWEEN_LISTS.search(line)


def _may_join(text: str, start: int, end: int) -> bool:
    """Whether little but drugs stands between the two."""
    if _BETWEEN_LISTS.search(text, start, end) or end - start > _LONGEST_LIST:
        return False
    return (
        end - start - sum(name.end - name.start for name in vocabulary().matcher.find(text[start:end])) <= _WIDEST_GAP
    )


def opens_line(stretch: Stretch, listed: DrugList) -> bool:
    return bool(_LABEL.fullmatch(stretch.text, stretch.line_start(listed.start), listed.start))


def _is_recipe(stretch: Stretch, listed: DrugList) -> bool:
    text, items = stretch.text, listed.items
    known, dosed = sum(bool(item.herb) for item in items), sum(bool(item.dose) for item in items)
    if 2 * known < len(items) or _ADDED.search(text, max(listed.start - 5, 0), listed.start):
        return False
    # An index of drugs, each with a remark in brackets, and a verse are not recipes.
    if 2 * dosed < len(items) < (listed.end - listed.start) / _USUAL_ITEM:
        return False
    if 2 * dosed < len(items) and len(_REMARK_ENDS.findall(stretch.passage_text(listed.start))) >= _INDEX_REMARKS:
        return False
    if text.startswith("【方歌】", stretch.line_start(listed.start)):
        return False
    if opens_line(stretch, listed) and not text[listed.end : stretch.line_end(listed.end)].strip("。. "):
        return dosed > 0 or known > 1
    if DIRECTIONS_NEXT.match(text, listed.end) and (dosed or known > 2 or opens_line(stretch, listed)):
        return True
    is_titled = known == len(items) == 2 and re.search(f"{ENDING} $", text[max(listed.start - 3, 0) : listed.start])
    is_spaced = (known > 2 or bool(is_titled)) and text.count(" ", listed.start, listed.end) >= len(items) - 2
    return is_spaced or 2 * dosed >= len(items) or (dosed > 0 and known > 3)
