"""What a multiple-choice question asks to have judged: its options, or the numbered items that they combine."""

import re
from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct

from ..regex import regex
from ..text import fold, key, to_int
from .intent import Option
from .options import ITEM_MARKS, asks_for_the_wrong_one

_COUNT = regex(r"(?:仅|共|有)?(\d|[一二两三四五六七八九])[项个种条味者]?")
_ALL_OR_NONE = regex(r"(?:以上|上述)\w{0,3}[皆都均全](?:是|对|正确|可|(非|错|错误|不是|不对|不正确))")

Picked = frozenset[int]


class Statements(Struct, frozen=True):
    # The stem without its items.
    lead: str
    texts: tuple[str, ...]
    labels: tuple[str, ...]
    # For each option, every set of statements that would make it the answer: "two of them" has many.
    meanings: tuple[tuple[Picked, ...], ...]
    # Whether the statements to be picked are the false ones.
    wants_wrong: bool

    @property
    def picks_one(self) -> bool:
        return self.meanings == tuple((frozenset([index]),) for index in range(len(self.texts)))


def statements_of(stem: str, options: Sequence[Option]) -> Statements:
    lead, items = _split_items(stem)
    meanings = tuple(_items_meant(option.text, len(items)) for option in options)
    if len(items) > 1 and all(meanings):
        return Statements(lead, items, tuple(ITEM_MARKS[: len(items)]), meanings, asks_for_the_wrong_one(lead))
    own, of_the_rest = list(options), []
    if above := _ALL_OR_NONE.fullmatch(key(own[-1].text)):
        own.pop()
        of_the_rest.append(frozenset(() if above[1] else range(len(own))))
    meanings = tuple((picked,) for picked in (*(frozenset([index]) for index in range(len(own))), *of_the_rest))
    texts, letters = tuple(option.text for option in own), tuple(option.letter for option in own)
    return Statements(stem, texts, letters, meanings, asks_for_the_wrong_one(stem))


def _split_items(stem: str) -> tuple[str, tuple[str, ...]]:
    lead, *items = re.split(f"[{ITEM_MARKS}]", stem)
    marks = "".join(character for character in stem if character in ITEM_MARKS)
    if not items or not ITEM_MARKS.startswith(marks):
        return stem, ()
    # The question may follow its items: …④劳。以上正确的是
    items[-1], _, asked = items[-1].partition("。")
    return lead + asked, tuple(item.strip(" ;；,，、。") for item in items)


def _items_meant(option: str, count: int) -> tuple[Picked, ...]:
    if named := [ITEM_MARKS.index(character) for character in option if character in ITEM_MARKS]:
        return (frozenset(named),) if max(named) < count else ()
    if number := _COUNT.fullmatch(fold(option).replace(" ", "")):
        return tuple(map(frozenset, combinations(range(count), to_int(number[1].replace("两", "二")))))
    return ()
