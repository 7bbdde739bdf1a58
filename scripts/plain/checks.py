"""What a rendering must keep of its source: the negations, the numbers and the names."""

import re
from collections.abc import Iterator
from functools import cache

from ragcore.lexicon import lexicon
from ragcore.lexicon.matcher import Terms
from ragcore.safety.practices import practices_in
from ragcore.safety.substances import Grade, substances_in
from ragcore.text import fold, key
from ragcore.text.formula_names import formula_spans, name_key, name_stem

_NEGATIONS = "不无非未勿毋莫弗"
_CHANNELS = ("太阳", "阳明", "少阳", "太阴", "少阴", "厥阴")
# These affirm, or are words that today's Chinese says without a negation.
_NO_NEGATION = re.compile("[莫无]不|未[有尝]不|不仁|不得已|不过|无论|须臾|[至从]未|未[上时]|丑未|非常|莫若|不更衣")
_TODAYS_NEGATIONS = f"{_NEGATIONS}没别禁忌否难"
_FORBIDS = re.compile("不可|不能[再用给服]|不要|不宜|禁|忌")
_COUNTED = re.compile("[一二三四五六七八九十百两]+(?=[日月岁年升合斗两钱分枚寸尺丈度行服壮痏刻剂])")
# Here 一 and 两 count nothing.
_NO_NUMBER = re.compile("百合|一分为|十分|两[寸尺]|四行|五行")
# These only seem to hold the drugs 人乳, 食茱萸 and 食盐.
_NO_NAME = re.compile("妇人乳|勿食|食盐即")


def faults(source: str, rendering: str) -> list[str]:
    """Empty for a sound rendering. It cannot tell whether a negation is attached to the right word."""
    source, rendering = fold(source), fold(rendering)
    found = [*_negations(source, rendering), *_numbers(source, rendering), *_names(source, rendering)]
    if any(mark in rendering for mark in '“”「」"'):
        found.append("有引号，会被当作引文")
    return list(dict.fromkeys(found))


def dangers(source: str) -> list[str]:
    """The poisons and harmful practices in it, whose rendering must not be left to read as advice."""
    poisons = (found.substance.name for found in substances_in(source) if found.substance.grade >= Grade.TOXIC)
    return list(dict.fromkeys([*poisons, *(practice.name for practice in practices_in(source))]))


def _negations(source: str, rendering: str) -> Iterator[str]:
    wanted = sum(map(_NO_NEGATION.sub("", source).count, _NEGATIONS))
    if (kept := sum(map(rendering.count, _TODAYS_NEGATIONS))) < wanted:
        yield f"原文有 {wanted} 处否定，译文只有 {kept} 处"
    if (added := _FORBIDS.search(rendering)) and not any(word in source for word in f"{_NEGATIONS}禁忌戒难"):
        yield f"原文没有否定，译文却说{added[0]}"


def _numbers(source: str, rendering: str) -> Iterator[str]:
    bare = key(rendering).replace("两", "二")
    for number in _COUNTED.findall(_NO_NUMBER.sub("，", source)):
        if number.replace("两", "二") not in bare and not (number == "一" and "每" in bare):
            yield f"缺少数目{number}"


def _names(source: str, rendering: str) -> Iterator[str]:
    # Plain phrases can have a name's shape (汗出而散), and a verb may stick to its front, so only its end counts.
    formulas = [source[start:end][-4:] for start, end in formula_spans(source) if source.startswith("主之", end)]
    for name in [*formulas, *(term.meaning for term in _remedies().find(_NO_NAME.sub("，", source)))]:
        if name_stem(name) not in name_key(rendering) and not _has_other_name(name, rendering):
            yield f"缺少名称{name}"
    yield from (f"缺少名称{name}" for name in _CHANNELS if name in source and name not in rendering)
    for start, end, name in _remedies().find(rendering):
        is_formula = lexicon().remedies_by_name[name][0].kind == "formula"
        if is_formula and name_key(name)[:2] not in name_key(source) and not _has_other_name(name, source):
            yield f"原文没有{rendering[start:end]}"


def _has_other_name(name: str, text: str) -> bool:
    concepts = lexicon().remedies_by_name.get(name, ())
    return any(len(other) > 1 and other in text for concept in concepts for other in concept.names)


@cache
def _remedies() -> Terms[str]:
    """Formulas and herbs. Points are left out: many are also everyday words (日月, 下关, 中极)."""
    known = (*lexicon().formulas, *lexicon().herbs)
    return Terms({name: name for concept in known for name in concept.names if len(name) > 1})
