"""A question on a common idea, pattern or sign, such as 肾虚, 经络 or tooth marks on the tongue."""

from msgspec import Struct

from ..lexicon.notions import Notion, notions_in
from ..text import fold
from .cards import wanted
from .intent import Topic
from .wording import Sentence

_LONGEST, _MOST_NOTIONS = 32, 3


class AskedNotions(Struct, frozen=True):
    notions: tuple[Notion, ...]
    # Whether it asks only what they are or how they show, so that the notes are the whole answer.
    is_bare: bool


def read_notions(sentence: Sentence, topics: list[Topic]) -> AskedNotions | None:
    if any(topic.kind in ("formula", "herb") for topic in topics):
        return None
    found, letters = notions_at_hand(sentence)
    want = found and wanted("notion", sentence, letters)
    return AskedNotions(tuple(found), is_bare=want == "bare") if want else None


def notions_at_hand(sentence: Sentence) -> tuple[list[Notion], dict[int, str]]:
    """Those that it names or describes, and the places of their words."""
    text = fold(sentence.question)
    found, rest = notions_in(text) if len(text) <= _LONGEST else ([], text)
    return found * (len(found) <= _MOST_NOTIONS), {at: "N" for at in range(len(text)) if text[at] != rest[at]}
