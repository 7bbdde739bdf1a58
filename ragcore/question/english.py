"""The names in Latin letters: English, pinyin, and the codes of points (ST36)."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..lexicon import lexicon
from ..lexicon.sounds import by_pinyin, data_lines, names
from ..regex import regex

_WORD = regex(r"[a-zà-öø-ǜ]+(?:['’][a-z]+)?|\d{1,4}")
_LONGEST_NAME = 12
# The fourteen channels' codes and how many points each has, in the order of points.txt.
_CHANNELS = {
    "lu": 11, "li": 20, "st": 45, "sp": 21, "ht he": 9, "si": 19, "bl ub": 67, "ki kd kid": 27, "pc": 9,
    "te sj tb tw": 23, "gb": 44, "lr lv liv": 14, "gv du": 28, "cv rn ren": 24,
}  # fmt: skip
_DENIALS = ("no", "not", "without")
_NAMES = ("remedy", "complaint", "term")
# What is asked of a name when the question does not say.
_USUAL_ASK = {"remedy": "有什么功效", "complaint": "怎么治", "term": "是什么意思", "book": "是一部什么书"}


class Latin(NamedTuple):
    start: int
    end: int
    # A heading of english.txt, or number, denial or unknown.
    kind: str
    chinese: str


def read_latin(folded: str) -> Iterator[Latin]:
    """Every Latin word and number of a text, with the longest name at each place."""
    words, at = list(_WORD.finditer(folded)), 0
    while at < len(words):
        run = _run(folded, words[at : at + _LONGEST_NAME])
        phrases = ((count, _meaning([word[0] for word in run[:count]])) for count in range(len(run), 0, -1))
        count, (kind, chinese) = next(((n, found) for n, found in phrases if found), (1, ("unknown", "")))
        yield Latin(words[at].start(), words[at + count - 1].end(), kind, chinese)
        at += count


def in_chinese(found: list[Latin]) -> str:
    """A Chinese question made of an English one's names and what it asks of them. Empty if it names nothing."""

    def of_kind(*kinds: str) -> list[str]:
        return list(dict.fromkeys(word.chinese for word in found if word.kind in kinds))

    denied = [word.chinese for before, word in pairwise(found) if before.kind == "denial"]
    named = [name for name in of_kind(*_NAMES) if name not in denied]
    books = "".join(f"《{title}》" for title in of_kind("book"))
    asks = [ask for ask in _table()[1] if ask in of_kind("ask")]
    if books and not named and (numbers := of_kind("number")):
        return f"{books}第{numbers[0]}条"
    if not named:
        return books and books + _USUAL_ASK["book"]
    kind = next(word.kind for word in found if word.chinese == named[0])
    absent = "".join(f"，没有{name}" for name in denied if name in of_kind("complaint"))
    subject = ("，" if kind == "complaint" else "和").join(named) + absent
    who = "".join(f"{person}，" for person in of_kind("who")[:1])
    return f"{who}{books}{subject}{asks[0] if asks else _USUAL_ASK[kind]}"


def _run(text: str, words: list[re.Match[str]]) -> list[re.Match[str]]:
    """As many of the words as have only spaces or hyphens between them."""
    gaps = (text[one.end() : other.start()] for one, other in pairwise(words))
    return words[: 1 + next((n for n, gap in enumerate(gaps) if gap.strip(" -")), len(words))]


def _meaning(words: list[str]) -> tuple[str, str] | None:
    phrase, english = " ".join(words).replace("’", "'"), _table()[0]
    if found := english.get(phrase) or english.get(phrase.removesuffix("s")):
        return found
    # Tone marks, and the apostrophe of xi'an.
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", "".join(words)))).replace("lv", "lu")
    if point := _point_codes().get("".join(words).replace("0", "", len(words) == 2 and words[1][0] == "0")):
        return "remedy", point + "穴"
    is_english = all(english.get(word, ("",))[0] == "filler" for word in words)
    if not is_english and (name := by_pinyin().get(letters)):
        return names()[name], name
    if len(words) == 1 and (phrase.isdecimal() or phrase in _DENIALS):
        return ("number" if phrase.isdecimal() else "denial"), phrase
    return None


@cache
def _table() -> tuple[dict[str, tuple[str, str]], list[str]]:
    """Each English phrase's kind and Chinese, and what may be asked, the most particular first."""
    english, asks, kind = dict[str, tuple[str, str]](), list[str](), ""
    for line in data_lines("english.txt"):
        if line.startswith("["):
            kind = line.strip("[]")
            continue
        chinese, _, phrases = line.partition(": ")
        english |= dict.fromkeys(phrases.replace("-", " ").split(", "), (kind, chinese))
        asks += [chinese] * (kind == "ask")
    return english, asks


@cache
def _point_codes() -> dict[str, str]:
    points, codes = iter(lexicon().points), dict[str, str]()
    for prefixes, count in _CHANNELS.items():
        for number, point in zip(range(1, count + 1), points, strict=False):
            codes |= {f"{prefix}{number}": point.name for prefix in prefixes.split()}
    return codes
