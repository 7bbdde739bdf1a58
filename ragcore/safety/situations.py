"""Who the asker is, and what they have, take and mean to do: the groups of situations.toml in a text."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from ..lexicon.matcher import Terms
from ..text import NUMERAL, to_int
from .wordlists import safety_table, typed, whole_words, words

# Each group that a text touches, with the text's own first word for it.
Situation = dict[str, str]

# What can be denied: 没有高血压 is no disease, but 没停药 still speaks of a drug.
_STATES = ("who", "diseases")
_DENIALS = ("没", "没有", "无", "未", "否认", "不是", "排除", "not ", "no ")
_AGE = rf"({NUMERAL}|两|半) ?(岁|周岁|个多?月大?的?(?:宝|婴|孩|娃|小|男|女|儿)|[- ]?years?[- ]old|[- ]?months?[- ]old)"
_WEEKS_PREGNANT = rf"[孕怀]了?(?:{NUMERAL}|两)(?:周|个多?月|月)"
_OLDEST_INFANT, _OLDEST_CHILD, _YOUNGEST_ELDER = 3, 13, 70


@lru_cache(maxsize=64)
def situation(question: str) -> Situation:
    text = typed(question)
    found = dict.fromkeys(_by_number(text), "")
    # Two passes, so that the 能长期 that marks a question does not hide the 长期 that marks a hazard.
    for term in [*whole_words(_terms(of_asker=True), text), *whole_words(_terms(of_asker=False), text)]:
        for group in term.meaning:
            if not (group in _states() and text.endswith(_DENIALS, 0, term.start)):
                found.setdefault(group, text[term.start : term.end])
    if "pregnant" in found or ("abortion" in found and "unwanted" in found):
        # The baby that she speaks of is not yet born.
        found = {group: word for group, word in found.items() if group not in ("infant", "child", "newborn")}
    return with_unions(found)


def groups_of(drug: str) -> list[str]:
    """The groups that a drug belongs to, by its name."""
    return _terms(of_asker=False).meanings.get(drug, [])


def with_unions(found: Situation) -> Situation:
    found = dict(found)
    for union, members in _table()["unions"].items():
        if said := [found[member] for member in members.split() if member in found]:
            found[union] = said[0]
    return found


def _by_number(text: str) -> list[str]:
    groups = ["pregnant"] if ("孕" in text or "怀" in text) and re.search(_WEEKS_PREGNANT, text) else []
    if any(word in text for word in ("岁", "月", "old")) and (age := re.search(_AGE, text)):
        in_years = "岁" in age[2] or "year" in age[2]
        years = to_int(age[1].replace("两", "二")) if in_years and age[1] != "半" else 0
        if years <= _OLDEST_CHILD:
            groups.append("infant" if years <= _OLDEST_INFANT else "child")
        elif years >= _YOUNGEST_ELDER:
            groups.append("elderly")
    return groups


@cache
def _table() -> dict[str, dict[str, str]]:
    return safety_table("situations")


@cache
def _states() -> set[str]:
    return {group for part in _STATES for group in _table()[part]}


@cache
def _terms(*, of_asker: bool) -> Terms[list[str]]:
    parts = ("asker",) if of_asker else ("who", "diseases", "medicines", "herbs", "intentions", "injuries")
    groups = defaultdict[str, list[str]](list)
    for part in ("ignored", *parts):
        for group, listed in _table()[part].items():
            for word in words(listed):
                groups[word].append(group)
    return Terms(groups)
