"""A quotation in today's words: its renderings, or else what its facts say."""

from dataclasses import dataclass

from ..books import Passage
from ..extract.indications import Indication
from ..lexicon.findings import everyday_name
from ..lexicon.renderings import Rendering, renderings_in, without_asides
from ..store import Snapshot
from ..text import key, simplify

# A rendering of this share of a text passes for a rendering of all of it.
_NEARLY_ALL = 0.8
_NAMED_BY = 5
_SHORTEST_PART = 4
_VERDICTS = {"prescribed": "书中用", "forbidden": "书中说不可用"}
_MOST_INDICATIONS = 2


@dataclass(frozen=True, slots=True)
class Plain:
    text: str
    # Who wrote it, and of which words, if not of just those shown.
    label: str
    # Where the commentators disagree.
    dispute: str = ""
    # Whether it says all that the shown words do.
    is_complete: bool = True

    def __str__(self) -> str:
        return f"白话（{self.label}）：{self.text}" + (f"（另有一说：{self.dispute}）" if self.dispute else "")


def plain_of(text: str, passage: Passage | None = None) -> list[Plain]:
    """The renderings of the clauses in a text or, if it is only a part of one in `passage`, of that whole clause."""
    if found := renderings_in(text):
        rendered = sum(_length(text[rendering.start : rendering.end]) for rendering in found)
        if rendered >= _NEARLY_ALL * _length(text):
            return [_joined(found)]
        return [_joined([one], f"仅{_opening(text[one.start :])}…一句", is_complete=False) for one in found]
    parts = [key(without_asides(part)) for part in text.split("……")]
    for one in renderings_in(passage.text) if passage and len(parts[0]) >= _SHORTEST_PART else ():
        whole = key(without_asides(passage.text[one.start : one.end])) if passage else ""
        if all(part in whole for part in parts):
            return [_joined([one], "连同上下文")]
    return []


def gist_of(text: str, passage: Passage, snapshot: Snapshot) -> list[Plain]:
    """For words that have no rendering: the findings of the indications among them, by their everyday names."""
    if passage.book.genre == "herbal":
        # What an entry lists are the uses of its herb, whatever formula it names in passing.
        return []
    words = key(text)
    facts = (fact for fact in snapshot.facts_in(Indication, [passage.row]) if fact.role in _VERDICTS)
    quoted = [fact for fact in facts if len(fact.present) > 1 and key(passage.text[fact.start : fact.end]) in words]
    told = []
    for fact in quoted[:_MOST_INDICATIONS]:
        present = "、".join(dict.fromkeys(map(everyday_name, fact.present)))
        denied = "，没有" + "、".join(dict.fromkeys(map(everyday_name, fact.denied))) if fact.denied else ""
        told.append(f"{present}{denied}：{_VERDICTS[fact.role]}{'、'.join(fact.remedies)}。")
    return [Plain("".join(dict.fromkeys(told)), "程序摘出的要点，不是全文", is_complete=False)] if told else []


def _joined(renderings: list[Rendering], scope: str = "", is_complete: bool = True) -> Plain:
    edition = "" if all(rendering.exact for rendering in renderings) else "所据版本文字略异"
    return Plain(
        "".join(rendering.text for rendering in renderings),
        "，".join(filter(None, ["模型译", scope, edition])),
        "".join(rendering.dispute for rendering in renderings),
        is_complete,
    )


def _length(text: str) -> int:
    return len(key(without_asides(text)))


def _opening(text: str) -> str:
    return simplify("".join(character for character in text[: 2 * _NAMED_BY] if character.isalpha())[:_NAMED_BY])
