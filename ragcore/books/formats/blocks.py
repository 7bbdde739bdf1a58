"""What every format's reader hands over: blocks of text, with the apparatus in one spelling.

A reader writes a note's mark as `[^label]`, the note as a block that opens with `[^label]: `, and a picture as
`PICTURE`. What it leaves out, it counts. `apparatus` does the rest, in the same way for all of them.
"""

import re
from collections import Counter
from urllib.parse import quote

from msgspec import Struct

from ...regex import regex
from ...text import key

# Levels of a block that the file does not mark as a heading: one that may still read like one, and one that cannot be.
UNMARKED, BODY = 0, -1
PICTURE = "\ufffc"
HAN = "\u2e80-\u2fdf\u3400-\u9fff\ue000-\ufaff\U00020000-\U0003ffff□"
LINKED_MARK = r"\[\^(?P<linked>[^\[\]\s]{1,200})\]"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

# How much of each kind a reader left out, by the sentence that says so.
Omitted = Counter[str]
HIDDEN = "略去了隐藏或已删除的文字 {} 字"
MARGINS = "略去了书眉和页码 {} 处"
MARKS = "去掉了找不到注文的注码 {} 处"
PICTURES = "有 {} 张图片，其中的内容没有读"
COMMENTS = "有 {} 条批注，没有导入"

_NUMBER = r"(?:\d{1,3}(?: ?[,，、\-–] ?\d{1,3})*|[一二三四五六七八九十〇○]{1,4}|[a-zA-Z]|[①-⒛㉑-㉟㊱-㊿❶-➓㈠-㈩]+)"
_MARK_SHAPE = regex(rf"[\[〔［【（(]? ?(?:[注註校] ?{_NUMBER}?|{_NUMBER}|[*＊†‡※]+) ?[\]〕］】）)]?")
_RAISE = str.maketrans("0123456789+-", f"{RAISED_DIGITS}⁺⁻")
_FILE_NAME = regex(r".*\.\w{3,4}|(?:图片|图像|圖片|image|img|picture)? ?\d*", re.IGNORECASE)


class Block(Struct, frozen=True):
    """A paragraph, or a heading of level 1 and up."""

    text: str
    level: int = UNMARKED
    page: int | None = None
    # The notes that its marks pointed to, once they have been taken out of the text.
    notes: tuple[str, ...] = ()


def mark(label: str) -> str:
    return f"[^{quote(label, safe='/#')[-200:]}]"


def note(label: str, text: str, page: int | None = None) -> Block:
    return Block(f"{mark(label)}: {text}", BODY, page)


def has_mark_shape(text: str) -> bool:
    """Whether the text could be a note's mark, and nothing more: 1, [2], 注三, ①, *."""
    return bool(_MARK_SHAPE.fullmatch(text.strip()))


def raised(text: str, before: str) -> str:
    """What superscript becomes in plain text. It may be an exponent, a mark, or words set small."""
    text = text.strip()
    if not text or "[^" in text or text == PICTURE:
        return text
    if re.fullmatch(r"[-+0-9]+", text) and (text.isdigit() or before[-1:].isascii()):
        return text.translate(_RAISE)
    if re.fullmatch("[a-zA-Z]+", text) and before[-1:].isascii():
        return text
    if has_mark_shape(text):
        return mark(text.strip("[]〔〕［］【】（）() "))
    return f"（{text}）" if key(text) and text[0] not in "（(〔[【" else text


def pictured(description: str) -> str:
    """What a picture in a line becomes: the character that it is said to be, or a picture that may be one."""
    described = description.strip(" []〔〕（）()")
    if re.fullmatch(rf"[{HAN}]", described) and described not in "图圖注註":
        return described
    # One with a long description is an illustration, and the spaces keep it from passing for a character.
    return PICTURE if len(described) < 8 or _FILE_NAME.fullmatch(described) else f" {PICTURE} "


def told(omitted: Omitted) -> list[str]:
    return [sentence.format(f"{count:,}") for sentence, count in omitted.items() if count]
