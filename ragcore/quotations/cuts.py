"""Cuts that keep every quoted character and still change the sense: through a negation, a number or a dose."""

import re

from ..regex import regex
from ..text import fold
from ..text.doses import doses

_NOT = "不无非未勿毋莫弗"
_NEGATION = rf"(?:[{_NOT}][可得能宜当应须必中欲]?[以与用复更]?|[禁忌])"
_WHOLE = regex(rf"[慎切必]?{_NEGATION}")
# 莫不 and 无不 affirm.
_TRAILING = regex(rf"(?<![{_NOT}]){_NEGATION}\Z")
_LONGEST = 4
_DIGITS = regex(r"[\d零〇一二三四五六七八九十百千万廿卅]{2}")
_LONGEST_DOSE = 10


def is_negation(words: str) -> bool:
    """Whether folded words are a negation and nothing else."""
    return bool(_WHOLE.fullmatch(words))


def negation_before(text: str, position: int) -> str:
    """The negation that ends at this position with no punctuation after it, or an empty string."""
    # A line break is no punctuation.
    before = text[max(position - 2 * _LONGEST, 0) : position].replace("\n", "")[-_LONGEST:]
    match = _TRAILING.search(fold(before))
    return before[match.start() :] if match else ""


def splits_number(text: str, position: int) -> bool:
    """Whether a cut here leaves part of a number or a dose: 二枚 of 十二枚, 一两 of 一两半."""
    if not 0 < position < len(text) or not text[position - 1 : position + 1].isalnum():
        return False
    start = max(position - _LONGEST_DOSE, 0)
    inside = (
        start + dose.start < position < start + dose.end for dose in doses(text[start : position + _LONGEST_DOSE])
    )
    return bool(_DIGITS.fullmatch(fold(text[position - 1 : position + 1]))) or any(inside)


def changes_sense(text: str, start: int, end: int) -> bool:
    """Whether eliding `text[start:end]` takes a word's negation away, or gives one drug the dose of another."""
    # 不可更行桂枝汤 as ……桂枝汤; but what follows 不恶寒而 is not negated.
    phrase = re.split(r"\W", fold(text[max(start, end - _LONGEST) : end]))[-1]
    negated = re.search(rf"(?<![{_NOT}])[{_NOT}](?![{_NOT}])[^而则者]*$", phrase) and fold(text[end]) not in "而则者"
    following = doses(text[end : end + _LONGEST_DOSE])[:1]
    return bool(negated) or (any(dose.start == 0 for dose in following) and bool(doses(text[start:end])))
