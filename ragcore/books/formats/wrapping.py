"""Joining lines that were broken to fit a width, and no others."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...regex import regex
from ...text import squeeze
from ...text.doses import DOSE_SIGN
from ...text.formula_names import formula_name
from ...text.sentences import ends_sentence
from ..formulas import is_directions, is_ingredients
from .blocks import LINKED_MARK
from .captions import clause_number, credits, heading_depth

WIDE = "\u2014\u2018-\u201d\u2026\u2e80-\u9fff\ue000-\ufaff\ufe10-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
PUNCTUATION = regex(r"[，。；！？]|[,;] ?[\u3400-\u9fff]")

_WIDE = regex(f"[{WIDE}]")
_LINKED_MARK = regex(LINKED_MARK)
_NOTE = regex(rf"{LINKED_MARK}:|[①-⑳]|[\[〔［]\w{{1,4}}[\]〕］]")
_NEVER_FIRST = "，。、；：！？）》”’」』〕】"
_OPENERS = "【○●◎■□◆•"
# In columns, of which a Han character fills two.
_NARROWEST, _WIDEST = 28, 260


def columns(line: str) -> int:
    line = _unmarked(line)
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _unmarked(line: str) -> str:
    """A link to a note takes next to no room on the page."""
    return _LINKED_MARK.sub("*", line) if "[^" in line else line


def wrap_width(lines: Sequence[str]) -> int | None:
    """The width that the lines were broken at; None if each is a paragraph."""
    widths = sorted(map(columns, lines))
    width = widths[len(widths) * 19 // 20] if widths else 0
    if not _NARROWEST <= width <= _WIDEST:
        return None
    full = [line for line in lines if abs(columns(line) - width) <= (12 if line.isascii() else 4)]
    broken = sum(line[-1].isalnum() for line in full)
    if broken < max(2, len(full) / 3, len(lines) / 6):
        return None
    # Commas and never a full stop: these are notes of much the same length.
    notes = any("，" in line for line in full) and not any("。" in line for line in lines)
    return None if notes else width


def runs_on(line: str, following: str, width: int | None) -> bool:
    """Whether `following` goes on with the sentence in `line`, in a text where lines may be broken."""
    if following[0] in _NEVER_FIRST:
        return True
    if ends_sentence(_unmarked(line).rstrip('*)"')) or following[0] in _OPENERS or clause_number(following):
        return False
    if _NOTE.match(following) and not (width and columns(line) >= width - 6):
        return False
    if heading_depth(line) or heading_depth(following) or credits(line):
        return False
    line, following = line[-_WIDEST:], following[:_WIDEST]
    listed = is_ingredients(line)
    if listed and is_directions(following):
        return False
    if width and columns(line) >= width - (16 if line.isascii() else 6):
        return True
    if listed or is_ingredients(following) or line[-1] in "：:" or formula_name(line):
        return False
    if PUNCTUATION.search(line):
        return True
    return not width and (line.isascii() or (len(line) > 6 and bool(PUNCTUATION.search(following))))


def join(lines: Sequence[str]) -> str:
    """One line, with a space only where the script or a list of drugs has one."""
    return "".join([*lines[:1], *(_gap(line, following) + following for line, following in pairwise(lines))])


def _gap(line: str, following: str) -> str:
    if not (_WIDE.match(line[-1]) or _WIDE.match(following) or line[-1] in "]\ufffc"):
        return "" if line[-1] == "-" else " "
    dosed = line[-1] == "）" or any(dose.end() == len(line[-8:]) for dose in DOSE_SIGN.finditer(line[-8:]))
    return " " if dosed and following[0].isalpha() and following[0] != "半" and is_ingredients(line[-_WIDEST:]) else ""


def lines_of(text: str) -> list[str]:
    return [line for line in map(squeeze, text.splitlines()) if line]


def unwrap(lines: Iterable[str], width: int | None) -> list[str]:
    paragraphs: list[list[str]] = []
    for line in lines:
        last = paragraphs[-1][-1] if paragraphs else ""
        # Well short of the width, a line ends its paragraph even without a full stop.
        short = width and columns(last) < width / 2 and last[-1:].isalnum()
        if last and not short and runs_on(last, line, width):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [join(paragraph) for paragraph in paragraphs]
