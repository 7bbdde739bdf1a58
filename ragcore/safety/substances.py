"""The drugs that can harm, and where a text names them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from functools import cache
from typing import Any

from msgspec import Struct

from ..lexicon.matcher import Terms
from ..text import fold
from .wordlists import safety_table, whole_words, words

# 附子（一枚，生用）, but not 附子（生姜汁炒）.
_USED_RAW = r"\s?(?:[^(),、。\s]{0,3})\([^()]*生(?![姜者附地]|\w*[炮制])"
_ASIDE, _ANOTHER_REMEDY, _KEEPS_APART = r"\([^()]*\)", "[。;或若]", "反(?!胃)|畏(?![寒风冷])|不可同|相恶"
_PREPARATION_CHARS = 20
_MOST_NAMED = 5


class Grade(IntEnum):
    """How poisonous. substances.toml says what follows from each."""

    NONE = 0
    SLIGHT = 1
    GUARDED = 2
    TOXIC = 3
    DEADLY = 4


class Substance(Struct, frozen=True):
    name: str
    grade: Grade = Grade.NONE
    # What it does, as the rest of a sentence that begins with its name.
    harm: str = ""
    harm_in_english: str = ""
    # Forbidden, cautioned, points, or empty.
    in_pregnancy: str = ""
    # Banned, protected, or empty.
    as_animal: str = ""


class Mention(Struct, frozen=True):
    substance: Substance
    # The text's own word for it, folded.
    word: str
    # The formula that holds it, where the text names only that.
    formula: str = ""


def substances_in(text: str) -> list[Mention]:
    """In the order of the text. Punctuation counts, because it parts two drugs: 木香、附子 holds no 香附子."""
    folded = fold(text)
    found = []
    for start, end, named in whole_words(_terms(), folded):
        if named:
            is_raw = named.name in _table()["raw"] and re.match(_USED_RAW, folded[end : end + _PREPARATION_CHARS])
            raw = substance(_table()["raw"][named.name]) if is_raw else None
            found.append(Mention(raw or named, folded[start:end]))
    return list(dict.fromkeys(found))


def listed(found: Iterable[Mention]) -> str:
    """Each substance once, and each formula once: 朱砂、十枣汤中的芫花、甘遂."""
    first = {mention.substance.name: mention for mention in reversed(list(found))}
    by_formula = defaultdict[str, list[str]](list, {"": []})
    for mention in list(reversed(first.values()))[:_MOST_NAMED]:
        by_formula[mention.formula].append(_as_called(mention))
    parts = (f"{formula}中的" * bool(formula) + "、".join(names) for formula, names in by_formula.items() if names)
    return "、".join(parts) + "等" * (len(first) > _MOST_NAMED)


def _as_called(mention: Mention) -> str:
    """With the text's own word where that is another, so that the reader can find what is warned of."""
    name, word = mention.substance.name, mention.word
    return name if mention.formula or word.isascii() or word in name or name in word else f"{name}（{word}）"


def caution(mention: Mention) -> str:
    """What to tell someone who is offered this drug for their own complaint. For most it is empty."""
    tables = [_table()["cautions"], *[_table()["cautions_when_named"]] * (not mention.formula)]
    name = mention.substance.name
    return next((text for table in tables for drugs, text in table.items() if name in drugs.split()), "")


def substance(name: str) -> Substance | None:
    return _terms().meanings.get(fold(name))


def opposed_pairs(names: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Each pair of these substances that tradition keeps apart, after the name of its verse (十八反 or 十九畏)."""
    for verse, opposites in _table()["incompatible"].items():
        for ones, others in opposites.items():
            one, other = ([name for name in side.split() if name in names] for side in (ones, others))
            if one and other:
                yield verse, "、".join(one), "、".join(other)


def opposed_in(text: str) -> Iterator[tuple[str, str, str]]:
    """The pairs that a text puts together. Alternatives are no pair, nor are drugs that it says to keep apart."""
    for part in re.split(_ANOTHER_REMEDY, re.sub(_ASIDE, " ", fold(text))):
        if not re.search(_KEEPS_APART, part):
            yield from opposed_pairs({mention.substance.name for mention in substances_in(part)})


def pairs_of_verse(verse: str) -> list[tuple[str, str]]:
    """What 十八反 or 十九畏 keeps apart."""
    opposites = _table()["incompatible"].get(verse, {})
    return [("、".join(ones.split()), "、".join(others.split())) for ones, others in opposites.items()]


@cache
def _table() -> dict[str, Any]:
    return safety_table("substances")


@cache
def _terms() -> Terms[Substance | None]:
    table = _table()
    poisons = {name: poison for poison in table["poisons"] for name in poison["drugs"].split()}
    pregnancy = {name: "forbidden" for name, poison in poisons.items() if poison["grade"] == "deadly"}
    pregnancy |= {name: level for level, names in table["pregnancy"].items() for name in names.split()}
    animals = {name: level for level, names in table["animals"].items() for name in names.split()}
    opposed = " ".join(f"{one} {other}" for verse in table["incompatible"].values() for one, other in verse.items())
    cautioned = " ".join([*table["cautions"], *table["cautions_when_named"]])
    meanings: dict[str, Substance | None] = dict.fromkeys(words(table["harmless"]))
    for name in dict.fromkeys([*poisons, *pregnancy, *animals, *opposed.split(), *cautioned.split(), *table["names"]]):
        poison = poisons.get(name, {"grade": "none", "zh": "", "en": ""})
        grade = Grade[poison["grade"].upper()]
        known = Substance(name, grade, poison["zh"], poison["en"], pregnancy.get(name, ""), animals.get(name, ""))
        meanings |= dict.fromkeys(words(f"{name} {table['names'].get(name, '')}"), known)
    return Terms(meanings)
