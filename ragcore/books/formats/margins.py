"""Page numbers and running heads in text that was taken from printed pages."""

import re
from collections import Counter
from collections.abc import Sequence

from ...regex import regex
from ..formulas import is_ingredients
from .wrapping import PUNCTUATION

PAGE_BREAK = "\f"
PAGE_NUMBER = regex(
    r"[-—–·•(\[ ]*(?:第|[Pp]age|[Pp]\.)? ?(?:\d{1,4}[ab]?|[ivx]{1,6}|[〇○一二三四五六七八九十百]{1,5}) ?[页頁]?"
    r"(?:[ ,，/]*(?:共|of|/) ?\d{1,4} ?[页頁]?)?[-—–·•)\] ]*"
)
HEAD_CHARS = 40

# A bare number on a line may be a clause's, or a dose.
_PLAINLY_A_PAGE = regex(r"[-—–·•].*[-—–·•]|.*[页頁].*|[Pp].*")
_LEAST_RECURRENCE = 3


def is_page_number(text: str) -> bool:
    return len(text) < 24 and bool(PAGE_NUMBER.fullmatch(text))


def could_be_head(text: str) -> bool:
    return len(text) <= HEAD_CHARS and not PUNCTUATION.search(text)


def without_digits(text: str) -> str:
    return re.sub(r"\d+", "", text).strip()


def margin_lines(lines: Sequence[str]) -> set[int]:
    """Which of the lines are page breaks, page numbers, or heads that recur beside those."""
    breaks = {index for index, line in enumerate(lines) if line == PAGE_BREAK}
    margins = breaks | {
        index
        for index, line in enumerate(lines)
        if is_page_number(line) and (_PLAINLY_A_PAGE.fullmatch(line) or (line.isascii() and _beside(index) & breaks))
    }
    beside = {
        index: without_digits(lines[index])
        for margin in margins
        for index in _beside(margin) - margins
        if 0 <= index < len(lines) and could_be_head(lines[index]) and not is_ingredients(lines[index])
    }
    # A line that is as often found inside a page (水煎服) only happens to stand at its edge.
    at_edges, in_all = Counter(beside.values()), Counter(map(without_digits, lines if beside else ()))
    heads = {text for text, count in at_edges.items() if count >= max(_LEAST_RECURRENCE, 0.7 * in_all[text])}
    return margins | {index for index, text in beside.items() if text in heads}


def _beside(index: int) -> set[int]:
    return {index - 1, index + 1}
