"""What a text sets off as quoted: quotation marks and Markdown blocks."""

import re
from collections import Counter
from collections.abc import Iterator

from ..regex import regex
from ..text import Span, printable

_OPENER_OF = {"”": "“", "」": "「", "』": "『", "’": "‘", "〞": "〝", '"': '"', "＂": "＂"}
_MARK = regex(r'[“”「」『』‘’〝〞"＂]|\n[ \t\r]*(?=\n)')
# Curly marks typed the wrong way round, or twice the same: ”…“, “…“, ”…”. The last stands before a pause.
_MISTYPED = regex(r"[“”]([^“”\n]{2,300})[“”](?=[，。；、）,.;)（(\[\s]|$)")
_BEFORE_OPENING = "：:曰云说言谓载称出为道》\n"
# A note's mark in any of its shapes: [1], [^注], 〔1-3〕, ①, ¹, <sup>1</sup>, ^1^, (1).
NOTE_MARK = regex(
    r"<sup>[^<\n]{0,20}</sup>|\^\[?\d{1,3}\]?\^|\[\^[^\]\n]{1,20}\]|[①-⒛㉑-㉟❶-❿]|[⁰¹²³⁴-⁹]{1,3}"
    r"|[\[［〔【(（]注?\s?[\d０-９]{1,3}(?:[-–~,，、]\s?[\d０-９]{1,3}){0,9}[\]］〕】)）]|[\[〔]注?[一二三四五六七八九十]{1,3}[\]〕]"
)
_MARKUP = regex(r"\*+|__+|`|==|</?(?:b|i|u|em|strong|mark|span|br)\b[^<>\n]{0,80}>|(?<=\n)[ \t]*+>[> \t]*")
_BLOCK_LINE = regex(r"^[ \t]*+>[> \t]*+(.*)", re.MULTILINE)
_SOURCE_LINE = regex(r"[*_]*(?:[—―─]|--|【?(?:出处|出處|来源|來源))")
_ENDS_IN_SOURCE = regex(r"》[^，。《]{0,12}[)）*_。\s]*$")


def marked(text: str) -> list[Span]:
    """The outermost pairs of quotation marks, the marks included. A mark without a partner is passed over."""
    pairs: list[Span] = []
    unclosed: list[int] = []
    counts: Counter[str] = Counter()
    text = _turned_right(text)
    for match in _MARK.finditer(text):
        mark, opener = match[0], _OPENER_OF.get(match[0], "")
        if mark[0] == "\n":
            # A straight mark does not say whether it opens or closes, so a stray one must not outlive its paragraph.
            while unclosed and text[unclosed[-1]] in _OPENER_OF:
                counts[text[unclosed.pop()]] -= 1
        elif counts[opener]:
            while text[start := unclosed.pop()] != opener:
                counts[text[start]] -= 1
            counts[opener] -= 1
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, match.end()))
        elif opener in ("", mark):
            unclosed.append(match.start())
            counts[mark] += 1
    return pairs


def _turned_right(text: str) -> str:
    marks, position = list(text), 0
    while found := _MISTYPED.search(text, position):
        start, end = found.span()
        is_right = text[start] + text[end - 1] == "“”"
        if not is_right and (start == 0 or text[start - 1] in _BEFORE_OPENING):
            marks[start], marks[end - 1], is_right = "“", "”", True
        position = end if is_right else start + 1
    return "".join(marks)


def quoted_words(text: str) -> str:
    """Without Markdown, HTML or the marks of notes."""
    return printable(_MARKUP.sub("", NOTE_MARK.sub("", text))).strip()


def blocks(text: str) -> Iterator[Span]:
    """Each paragraph of `>` lines. One that ends in a source, or is followed by a line for it, ends there."""
    start = end = -1
    for line in _BLOCK_LINE.finditer(text):
        words = line[1].strip()
        is_source = _SOURCE_LINE.match(words)
        if start >= 0 and (not words or is_source or line.start() > end + 1):
            yield start, end
            start = -1
        if words and not is_source:
            start, end = line.start(1) if start < 0 else start, line.end()
            if _ENDS_IN_SOURCE.search(words[-40:]):
                yield start, end
                start = -1
    if start >= 0:
        yield start, end
