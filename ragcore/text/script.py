"""Traditional, simplified and variant characters, brought to one spelling for matching."""

import unicodedata
from functools import cache
from pathlib import Path

from opencc import OpenCC

from ..regex import regex

# OpenCC's simplifications that few fonts can draw.
_COMMON_FORMS = str.maketrans({"𫈟": "陈"})
_LAST_COMMON_CHARACTER = "\uffff"
LOST_CHARACTER = "□"
# What else stands where a character could not be typed, besides private-use codes.
_PLACEHOLDERS = "\ufffd〓"
# Raised and circled numbers mark notes and items. As digits, they would turn 附子¹9克 into 附子19克.
_MARKS = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹").union(
    *(map(chr, range(ord(first), ord(last) + 1)) for first, last in ("①⒛", "⓪⓿", "❶➓", "㈠㈩", "㉑㉟", "㊀㊉", "㊱㊿"))
)
# Unicode keeps two planes for Han characters, the newest of which Python does not know as letters.
_HAN_PLANES = range(0x20000, 0x40000)
_LOST = regex(f"[{LOST_CHARACTER}{_PLACEHOLDERS}\ue000-\uf8ff\U000f0000-\U000ffffd\U00100000-\U0010fffd]")
_DIGITS = regex("[0-9]+")


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


@cache
def _variants() -> dict[str, str]:
    lines = Path(__file__).with_name("variants.txt").read_text("utf-8").splitlines()
    items = [item for line in lines if not line.startswith("#") for item in line.split()]
    return {variant: item[0] for item in items for variant in item[1:]}


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cs", "Cc") or character in _MARKS:
        return character
    if category == "Co" or character in _PLACEHOLDERS:
        return LOST_CHARACTER
    narrow = unicodedata.normalize("NFKC", character).lower()
    if len(narrow) != 1:
        return character
    simple: str = _converter().convert(_variants().get(narrow, narrow))
    return _variants().get(simple, simple)


class _Folded(dict[int, str]):
    """A `str.translate` table that fills itself, one character at a time, so that context never matters."""

    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


class _Keyed(dict[int, str | None]):
    def __missing__(self, code: int) -> str | None:
        folded = _FOLDED[code]
        is_word = (folded.isalnum() and folded not in _MARKS) or folded == LOST_CHARACTER or code in _HAN_PLANES
        self[code] = folded if is_word else None
        return self[code]


_FOLDED, _KEYED = _Folded(), _Keyed()


def fold(text: str) -> str:
    """The text in one script, spelling, case and width. Its length and offsets are unchanged."""
    return text.translate(_FOLDED)


def key(text: str) -> str:
    """The folded text without punctuation or spaces: two wordings are the same when their keys are."""
    return text.translate(_KEYED)


def has_lost_character(text: str) -> bool:
    """Whether its key would hold LOST_CHARACTER."""
    return bool(_LOST.search(text))


def key_of_lines(text: str) -> str:
    """The key of each line, still on a line of its own."""
    return text.translate({code: _KEYED[code] for code in map(ord, set(text))} | {ord("\n"): "\n"})


def key_offsets(text: str) -> list[int]:
    """Where each character of `key(text)` stands in `text`."""
    return [index for index, character in enumerate(text) if _KEYED[ord(character)]]


def figures(text: str) -> list[str]:
    """The runs of digits, which a key joins up: 3~6克 and 36克 have one key, and other figures."""
    return _DIGITS.findall(fold(text))


def bigrams(text: str) -> list[str]:
    return [text[index : index + 2] for index in range(len(text) - 1)]


def simplify(text: str) -> str:
    """Simplified characters for display. Unlike `fold`, it keeps variants and reads context (乾坤)."""
    converted: str = _converter().convert(text)
    converted = converted.translate(_COMMON_FORMS)
    if len(converted) != len(text) or max(converted, default="") <= _LAST_COMMON_CHARACTER:
        return converted
    # Few fonts can draw the simplified forms of rare characters, such as that of 膹.
    return "".join(new if new <= _LAST_COMMON_CHARACTER else old for old, new in zip(text, converted, strict=True))


def is_traditional(text: str) -> bool:
    sample = text[:20_000]
    changed = sum(a != b for a, b in zip(sample, simplify(sample), strict=False))
    return changed > 0.03 * len(sample)
