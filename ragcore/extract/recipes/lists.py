"""Finding the lists of drugs in folded text."""

import re
from collections.abc import Iterable
from itertools import zip_longest

from msgspec import Struct, field
from msgspec.structs import replace

from ...lexicon.drugs import Drug, usual_name, vocabulary
from ...regex import regex
from .tokens import dose_in, tokens
from .words import drugs_if_any, drugs_of

# A list may open in the middle of a phrase, after one of these: 方用人参三钱.
_OPENER = regex(".*(?:[用以取宜方]|[汤丸散丹膏])(?=..)")
_LINE_BREAK = regex(r"(?<=\w)。\n(?=\w)")
_VARIANT = regex(r"[《“]|一[方本云作法]|[赵医熊汪成][本统校]|^味?[辛甘苦酸咸]|^作")
_LONGEST_PREPARATION, _LONGEST_ASIDE = 10, 30


class Item(Struct):
    start: int
    end: int
    # Empty if the lexicon does not know it.
    herb: str
    dose: str = ""
    preparation: list[str] = field(default_factory=list)
    # Where its dose and brackets end.
    stop: int = 0
    # Its place in a list shows it to be a drug, though it is unknown.
    is_placed: bool = False

    @property
    def is_measured(self) -> bool:
        """Whether it has a dose of its own, or is said to be prepared as drugs are."""
        prepared = any(words.startswith(vocabulary().preparation) for words in self.preparation)
        return self.is_placed or prepared or (bool(self.dose) and self.stop > self.end)


class DrugList(Struct):
    items: list[Item] = field(default_factory=list)
    cut: bool = False
    in_brackets: bool = False
    # The N of the 右N味 that follows it, and where that stands.
    counted: int = 0
    count_at: int = 0

    @property
    def start(self) -> int:
        return self.items[0].start

    @property
    def end(self) -> int:
        return self.items[-1].stop

    def give_dose(self, dose: str, shared: bool) -> None:
        """To the last drug; 各三两 and 等分 also to those before it that have none."""
        for item in reversed(self.items if shared or dose.startswith("等") else self.items[-1:]):
            if item.dose and item is not self.items[-1]:
                break
            item.dose = item.dose or dose

    def trim(self, counted: int = 0) -> None:
        """Drops the words at either end that nothing shows to be drugs, unless the book's count needs them."""
        while len(self.items) > counted and not (
            self.items[-1].herb or self.items[-1].dose or self.items[-1].is_placed
        ):
            self.items.pop()
        while len(self.items) > counted and not (self.items[0].herb or self.items[0].is_measured):
            self.items.pop(0)
        for item in [item for item in self.items if not item.herb and item.stop == item.end] if counted else ():
            if len(self.items) > counted:
                self.items.remove(item)

    def add(self, drugs: Iterable[Drug], at: int, text: str) -> None:
        for drug in drugs:
            item = Item(at + drug.start, at + drug.end, drug.herb, stop=at + drug.end)
            if self.items and (herb := _parted_name(self.items[-1], item, text)):
                item.start, item.herb = self.items.pop().start, herb
            self.items.append(item)


def _parted_name(first: Item, second: Item, text: str) -> str | None:
    """The drug whose name a stray mark or the end of a line has parted: 桑根、白皮."""
    is_parted = first.stop == first.end < second.start and (not second.herb or "\n" in text[first.end : second.start])
    word = text[first.start : first.end] + text[second.start : second.end] if is_parted else ""
    is_name = word in vocabulary().names or word[1:] in vocabulary().names or word.endswith(("白皮", "根皮"))
    return usual_name(word) if is_name else None


def drug_lists(text: str, start: int, end: int) -> list[DrugList]:
    """Every run of drugs in one line, however short. Whether it is a recipe is decided from its surroundings."""
    found, current = [], DrugList()
    for token in tokens(text, start, end):
        kind = token.lastgroup
        if kind == "gap":
            goes_on = "。" not in token[0] or not current.items or bool(current.items[-1].dose)
        else:
            goes_on = _take(current, token)
        if not goes_on:
            if current.items:
                found.append(current)
                current = DrugList()
            if kind == "word" and (opener := _OPENER.match(token[0])):
                drugs = drugs_of(token[0][opener.end() :])
                current.add(drugs if drugs and drugs[0].herb else (), token.start() + opener.end(), text)
            elif kind == "aside" and len(token[0]) > _LONGEST_ASIDE:
                found += (
                    replace(own, in_brackets=True) for own in drug_lists(text, token.start() + 1, token.end() - 1)
                )
    return [listed for listed in (*found, current) if listed.items]


def one_list(text: str, start: int, end: int) -> DrugList:
    """All the drugs in a span that is known to hold one list, whatever else stands between them."""
    # One transcription ends each line with a full stop, even in the middle of a word.
    breaks = {at for mark in _LINE_BREAK.finditer(text, start, end) for at in range(*mark.span())}
    offsets = [at for at in range(start, end) if at not in breaks]
    joined = "".join(text[at] for at in offsets)
    listed, pieces = DrugList(), list(tokens(joined, 0, len(joined)))
    for token, following in zip_longest(pieces, pieces[1:]):
        if token.lastgroup == "word":
            is_measured = following is not None and following.lastgroup in ("dose", "aside", "cut")
            listed.add(drugs_if_any(token[0], is_measured), token.start(), joined)
        elif token.lastgroup != "gap":
            _take(listed, token)
    for item in listed.items:
        item.start, item.end, item.stop = offsets[item.start], offsets[item.end - 1] + 1, offsets[item.stop - 1] + 1
    return listed


def _take(listed: DrugList, token: re.Match[str]) -> bool:
    """Adds the token to the list, if it belongs there."""
    kind, words = token.lastgroup, token[0]
    if kind == "word" and (drugs := drugs_of(words)):
        listed.add(drugs, token.start(), token.string)
        return True
    if not listed.items:
        return False
    last = listed.items[-1]
    if kind == "word" and len(words) <= _LONGEST_PREPARATION and words.startswith(vocabulary().preparation):
        last.preparation.append(words)
    elif kind == "dose" and (dose := dose_in(words)):
        listed.give_dose(dose["dose"], bool(dose["shared"]))
    elif kind in ("aside", "cut") and (last.herb or last.dose or len(words) <= _LONGEST_ASIDE):
        _take_aside(listed, words[1:].rstrip(")〕"))
        listed.cut |= kind == "cut"
    else:
        return False
    last.stop = token.end()
    return True


def _take_aside(listed: DrugList, aside: str) -> None:
    if dose := dose_in(aside):
        listed.give_dose(dose["dose"], bool(dose["shared"]))
        aside = f"{aside[: dose.start()]},{aside[dose.end() :]}"
    for phrase in re.split("[,。;. ]+", aside):
        if _VARIANT.search(phrase):
            break
        if phrase := phrase.strip("、"):
            listed.items[-1].preparation.append(phrase)
