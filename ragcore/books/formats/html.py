"""HTML."""

import re
from html import escape

from lxml import etree
from msgspec import Struct, field
from msgspec.structs import replace

from ...regex import regex
from ..model import Document
from .blocks import UNMARKED, Block
from .captions import stated
from .html_reader import Reader, Shared
from .outline import build
from .wrapping import unwrap, wrap_width

# Tags that take the rest of the page with them when they are never closed.
_GREEDY = "title textarea script style xmp plaintext iframe noscript noembed noframes template select button nav del s"
_CDATA = regex(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_SELF_CLOSED = regex(r"<(?!(?:br|hr|img|meta|link|col|input|wbr)\b)([A-Za-z][\w:]*+)([^<>]*)/>")


class Page(Struct):
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    title: str = ""
    author: str = ""
    # How many of its characters are in links.
    linked: int = 0


def parse(text: str) -> Document:
    shared = Shared()
    page = read_page(text, shared)
    # A site adds its own name to <title>, so a first line that is part of it is the better title.
    repeated = bool(page.blocks) and page.blocks[0].text in page.title
    title = "" if repeated and page.blocks[0].text != page.title else stated(page.title)
    document = build([*page.blocks, *page.notes], title, page.author, omitted=shared.omitted)
    return replace(document, title=document.title or stated(page.title))


def read_page(text: str, shared: Shared, name: str = "", soft_breaks: bool = False) -> Page:
    """With `soft_breaks`, a <br> may fall inside a sentence even where no common width shows it."""
    text = _SELF_CLOSED.sub(r"<\1\2></\1>", _CDATA.sub(lambda data: escape(data[1]), text))
    reader = Reader(shared, name)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    parser.feed(with_unclosed_as_text(text).encode("utf-8", "ignore") or b" ")
    parser.close()
    page = Page([], reader.notes, reader.title, reader.author, reader.linked)
    width = wrap_width([line for lines, _ in reader.blocks if len(lines) > 1 for line in lines])
    for lines, level in reader.blocks:
        if level > UNMARKED:
            lines = [" ".join(lines)]
        elif width or soft_breaks:
            lines = unwrap(lines, width)
        page.blocks += (Block(line, level) for line in lines)
    return page


def with_unclosed_as_text(text: str) -> str:
    """A tag or comment that is never closed was probably being talked about."""
    for opener, closer in [("!--", "-->"), *((rf"{tag}(?=[\s>])", f"</{tag}[\\s>]") for tag in _GREEDY.split())]:
        closed = max((match.end() for match in re.finditer(closer, text, re.IGNORECASE)), default=0)
        text = text[:closed] + re.sub(f"<(?={opener})", "&lt;", text[closed:], flags=re.IGNORECASE)
    return text
