"""A question on a common idea, pattern or sign, such as 肾虚, 经络 or tooth marks on the tongue."""

from msgspec import Struct

from ..lexicon.everyday import has_any, wording
from ..lexicon.matcher import Terms
from ..lexicon.notions import Notion, notions_in
from ..text import fold, key
from .intent import Kind, Topic

_LONGEST, _MOST_NOTIONS = 32, 3
# How many characters may be left of a question, without the notions and the words that only ask.
_LEFT_OF_A_BARE_ONE, _MOST_LEFT = 1, 4
_OF_A_NOTION = (Kind.GENERAL, Kind.MEANING, Kind.CAUSE, Kind.COMPARISON, Kind.TREATMENT, Kind.CASE)


class AskedNotions(Struct, frozen=True):
    notions: tuple[Notion, ...]
    # Whether it asks only what they are or how they show, so that the notes are the whole answer.
    is_bare: bool


def read_notions(question: str, kind: Kind, topics: list[Topic]) -> AskedNotions | None:
    text = fold(question)
    if len(text) > _LONGEST or any(topic.kind in ("formula", "herb") for topic in topics):
        return None
    found, rest = notions_in(text)
    if not 0 < len(found) <= _MOST_NOTIONS or has_any(wording()["notions"]["of_study"], text):
        return None
    left = len(key(rest)) - _covered("asking", rest)
    if left <= _LEFT_OF_A_BARE_ONE and not _covered("caring", rest):
        return AskedNotions(tuple(found), is_bare=True)
    is_near = kind in _OF_A_NOTION and left - _covered("caring", rest) <= _MOST_LEFT
    return AskedNotions(tuple(found), is_bare=False) if is_near else None


def _covered(group: str, text: str) -> int:
    words = Terms(dict.fromkeys(fold(wording()["notions"][group]).split()))
    return sum(term.end - term.start for term in words.find(text))
