"""A quotation in today's words."""

import re

from msgspec import Struct

from ..books import Passage
from ..lexicon.glossary import senses_of
from ..lexicon.renderings import Rendering, renderings_in, without_asides
from ..regex import regex
from ..text import NUMERAL, key, simplify

# Renderings of this share of a text are shown as one.
_NEARLY_ALL = 0.8
# What needs no rendering: who speaks, and a clause's number.
_FRAME = regex(rf".{{0,4}}[曰云]|然|方?{NUMERAL}|\d*")
_NAMED_BY = 5
_SHORTEST_PART = 4


class Plain(Struct, frozen=True):
    text: str
    # Who wrote it, and of which words, if not of just those shown.
    label: str
    # A warning, another reading, or where the commentators disagree.
    note: str = ""
    # Whether it says all that the shown words do.
    is_complete: bool = True

    @property
    def with_note(self) -> str:
        return f"{self.text}（{self.note}）" if self.note else self.text

    def __str__(self) -> str:
        return f"白话（{self.label}）：{self.with_note}"


def plain_of(text: str, passage: Passage | None = None) -> list[Plain]:
    """The renderings of the clauses in a text or, if it is only a part of one in `passage`, of that whole clause."""
    if found := renderings_in(text):
        edges = [0, *(edge for one in found for edge in (one.start, one.end)), len(text)]
        rest = [key(without_asides(text[start:end])) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        if sum(map(len, rest)) <= (1 - _NEARLY_ALL) * _length(text):
            return [_joined(found, "" if all(map(_FRAME.fullmatch, rest)) else "有些字句未译")]
        opening = _opening(text[found[0].start :])
        scope = f"仅{opening}…一句" if len(found) == 1 else f"仅{opening}…等{len(found)}句"
        return [_joined(found, scope, is_complete=False)]
    parts = [key(without_asides(part)) for part in text.split("……")]
    for one in renderings_in(passage.text) if passage and len(parts[0]) >= _SHORTEST_PART else ():
        whole = key(without_asides(passage.text[one.start : one.end])) if passage else ""
        if all(part in whole for part in parts):
            return [_joined([one], "连同上下文")]
    return []


def saying_of(text: str) -> list[Plain]:
    """For a saying of several phrases, if the glossary has every one of them."""
    phrases = re.findall(r"\w+", text)
    senses = [senses_of(phrase) if len(phrase) >= _SHORTEST_PART else [] for phrase in phrases]
    if len(phrases) < 2 or not all(senses):
        return []
    return [Plain("；".join(sense[0].gloss for sense in senses) + "。", "模型释义")]


def _joined(renderings: list[Rendering], scope: str = "", is_complete: bool = True) -> Plain:
    edition = "" if all(rendering.exact for rendering in renderings) else "所据版本文字略异"
    return Plain(
        "".join(rendering.text for rendering in renderings),
        "，".join(filter(None, ["模型译", scope, edition])),
        "".join(dict.fromkeys(rendering.note for rendering in renderings)),
        is_complete,
    )


def _length(text: str) -> int:
    return len(key(without_asides(text)))


def _opening(text: str) -> str:
    return simplify("".join(character for character in text[: 2 * _NAMED_BY] if character.isalpha())[:_NAMED_BY])
