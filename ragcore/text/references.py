"""The one grammar of places in a book: clause, chapter and volume numbers, and chapter names."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from ..regex import regex
from .numerals import NUMERAL, to_int
from .script import fold, key
from .sentences import Span

# What stands between a book and its chapter, or between two headings.
DIVIDER = regex(r"[·.．‧・•∙/ ]+")

_MOST_IN_A_RANGE = 500
_LEAST_LIKENESS = 66

# The patterns read folded text. They are compiled when first used, since most questions name no place.
_TO = "[-~–—至到]"
_RANGE = rf"({NUMERAL})(?:条?难?{_TO}第?({NUMERAL}))?"
# 条 also counts long things (第一条腿), and 难 also begins words (第一难受).
_CLAUSE_WORD = "(?:条(?![腿胳臂筋路鱼蛇狗裤命]|手臂|血管|经[络脉]|建议|消息|规定|法规|辨)|难(?![经受过忍看]))"
_CLAUSES = rf"第? ?({NUMERAL}(?:(?:[条难]?{_TO}|[、,和])第?{NUMERAL}){{0,20}}) ?{_CLAUSE_WORD}"
_BARE_CLAUSES = rf"[ 的,]*第?(\d{{1,4}}(?:(?:{_TO}|[、, ])\d{{1,4}}){{0,20}})(?!\w)"
_CHAPTER = rf"第? ?({NUMERAL}) ?[篇章]|第({NUMERAL})(?=[上中下]?(?:[》〉)·]|$))"
# 卷中 is a volume, but the 中 of 卷三中 means "in".
_VOLUME = rf"卷[之第]? ?({NUMERAL}|[上中下首末])|第? ?({NUMERAL}|[上中下]) ?卷"
_NUMBERING = rf"{_VOLUME}|{_CHAPTER}|第{NUMERAL}"
# 辨太阳病脉证并治上 and 太阳病上篇 are both 太阳上.
_COMMON_WORDS = r"^辨|病?脉?[证症]并?治(?:法(?=[上中下]?$))?|病?脉[证症]|(?:大?论)?篇|大?论$|病(?=[上中下]?篇?$)"
_VOLUME_WORDS = {"上": -1, "中": -2, "下": -3, "首": -4, "末": -5}


class Place(Struct, frozen=True):
    """A numbered place that a text names: 第12条, 七十七难, 第五篇, 卷三."""

    kind: Literal["clause", "chapter", "volume"]
    span: Span
    # Several for 第12至15条. Volumes that are called 上, 中 and 下 have numbers below zero.
    numbers: tuple[int, ...]


def clause_numbers(text: str) -> list[Place]:
    """第12条, 96条, 第12、13条, 七十七难; but not 两条, which counts things."""
    folded = fold(text)
    if "条" not in folded and "难" not in folded:
        return []
    return [
        Place("clause", _trimmed(match), _numbers(match[1]))
        for match in re.finditer(_CLAUSES, folded)
        if match[0].startswith("第") or match[0].endswith("难") or match[1][0].isdigit() or len(match[1]) > 1
    ]


def bare_clause_numbers(text: str, start: int) -> Place | None:
    """Figures with no 条, which are clause numbers only straight after a title: 伤寒论 12-15."""
    match = re.compile(_BARE_CLAUSES).match(fold(text), start)
    return Place("clause", match.span(), _numbers(match[1])) if match else None


def chapter_numbers(text: str) -> list[Place]:
    """第五篇, and the 第五 that ends a chapter's title; but not 八十一篇, which counts them."""
    folded = fold(text)
    found = re.finditer(_CHAPTER, folded) if "第" in folded else ()
    return [Place("chapter", match.span(), (to_int(match[1] or match[2]),)) for match in found if match[0][0] == "第"]


def volume_numbers(text: str) -> list[Place]:
    """卷三, 卷之三, 第3卷, 卷上, 上卷; but not 三十卷, which counts them."""
    folded = fold(text)
    found = []
    for match in re.finditer(_VOLUME, folded) if "卷" in folded else ():
        number = match[1] or match[2]
        if number in _VOLUME_WORDS or match[0][0] in "卷第":
            found.append(Place("volume", _trimmed(match), (_VOLUME_WORDS.get(number) or to_int(number),)))
    return found


def places(text: str) -> list[Place]:
    """Every numbered place, in order."""
    return sorted([*clause_numbers(text), *chapter_numbers(text), *volume_numbers(text)], key=lambda place: place.span)


@lru_cache(maxsize=20_000)
def chapter_core(title: str) -> str:
    """What tells a chapter's name from others, however fully it is written. Empty for a mere number."""
    words = re.sub(_NUMBERING, "", key(title))
    return re.sub(_COMMON_WORDS, "", words) or words


def cores_meant(core: str, known: Collection[str], *, loosely: bool = False) -> set[str]:
    """Which of a book's cores this one may mean: itself, else those it shortens, else (loosely) the most alike."""
    if core in known:
        return {core}
    if longer := {other for other in known if other.startswith(core)} or {other for other in known if core in other}:
        return longer
    if not loosely:
        return set()
    from rapidfuzz import fuzz, process

    alike = process.extract(core, list(known), scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=None)
    return {other for other, score, _ in alike if score == alike[0][1]}


def _numbers(words: str) -> tuple[int, ...]:
    return tuple(sorted({number for numbers in _ranges(words) for number in numbers}))


def _ranges(words: str) -> Iterator[range]:
    for first, last in re.findall(_RANGE, words):
        start = to_int(first)
        yield range(start, min(max(start, to_int(last or "0")), start + _MOST_IN_A_RANGE) + 1)


def _trimmed(match: re.Match[str]) -> Span:
    return match.start() + match[0].startswith(" "), match.end()
