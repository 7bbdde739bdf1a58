"""Plain text."""

from ...regex import regex
from ..model import Document
from . import jicheng, kanripo, tagged
from .aligned import with_tables_as_lines
from .blocks import MARGINS, Block, Omitted
from .margins import PAGE_BREAK, margin_lines
from .outline import build
from .wrapping import PUNCTUATION, lines_of, unwrap, wrap_width

_BLANK_LINE = regex(r"\n[^\S\n]*\n")


def parse(text: str) -> Document:
    for dialect in (tagged, jicheng, kanripo):
        if dialect.recognises(text):
            document: Document = dialect.parse(text)
            return document
    lines = [line for page in with_tables_as_lines(text).split(PAGE_BREAK) for line in (PAGE_BREAK, *lines_of(page))][
        1:
    ]
    margins = margin_lines(lines)
    omitted = Omitted({MARGINS: sum(lines[index] != PAGE_BREAK for index in margins)})
    lines = [line for index, line in enumerate(lines) if index not in margins]
    return build(map(Block, _paragraphs(lines, "" if margins else text)), omitted=omitted)


def _paragraphs(lines: list[str], text: str) -> list[str]:
    """`text` is given where its blank lines may part paragraphs, and not pages."""
    if not (width := wrap_width(lines)):
        return lines
    # Punctuation tells a paragraph's end better than blank lines, which may be stray or follow every line.
    groups = _BLANK_LINE.split(text)
    if not text or PUNCTUATION.search(text) or len(groups) > len(lines) * 0.8:
        return unwrap(lines, width)
    return [paragraph for group in groups for paragraph in unwrap(lines_of(group), width)]
