"""HTML as a stream of tags: a tree would be cut short on old pages, which never close theirs."""

from collections.abc import Mapping
from urllib.parse import unquote

from msgspec import Struct

from ...errors import UnreadableError
from ...regex import regex
from ...text import key, squeeze
from . import tables
from .blocks import HIDDEN, LINKED_MARK, UNMARKED, Block, has_mark_shape, mark, note, pictured
from .html_inline import Shared, resolve, rewritten
from .styles import Role
from .wrapping import join, lines_of

__all__ = ["Reader", "Shared"]

# The parser searches all open tags at each stray closing one.
DEEPEST = 10_000

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "tr", "td", "th", "ul"),
}
# A note's own number, and its arrow back.
_NOTE_FRAME = regex(rf"^(?:{LINKED_MARK}|[\[〔（(]\w{{1,4}}[\]〕）)]|[①-⑳⁰¹²³⁴-⁹↑^]+|\d{{1,3}}[.．、 ](?!\d))+ ?|↩.?$")
_INLINE_PIECES = 40
# How far above its anchor a note's frame may stand.
_NOTE_DEPTH = 5


class _Element(Struct):
    tag: str
    role: Role
    attributes: Mapping[str, str]
    # How many lines, pieces of the current line, and blocks there were when it opened.
    line: int = 0
    piece: int = 0
    block: int = 0
    # The label of the note that it is, or is part of.
    note: str = ""


class Reader:
    """A target for lxml's parser, which calls `end` for every `start` whatever the page does."""

    def __init__(self, shared: Shared, name: str) -> None:
        self.blocks: list[tuple[list[str], int]] = []
        self.notes: list[Block] = []
        self.title, self.author, self.linked = "", "", 0
        self._shared, self._name = shared, name
        self._open = [_Element("", Role.TEXT, {})]
        self._pieces: list[str] = []
        self._lines: list[str] = []
        self._left_out: _Element | None = None
        self._line_count = self._links = self._preformatted = 0
        self._level = UNMARKED
        # The next number of each open list, or None for one with bullets.
        self._lists: list[int | None] = []
        self._number = ""
        self._tables: list[list[list[tables.Cell]]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > DEEPEST:
            raise UnreadableError(f"标签嵌套超过 {DEEPEST:,} 层；请另存为纯文本后再导入")
        element = _Element(tag, self._shared.styles.role(tag, attributes), attributes, note=self._open[-1].note)
        place = f"{self._name}#{attributes.get('id') or attributes.get('name')}"
        is_target = place in self._shared.targets and tag not in _HEADINGS and self._level == UNMARKED
        if not self._left_out and element.role in (Role.FURNITURE, Role.HIDDEN) and not is_target:
            self._left_out = element
        if not self._left_out and _is_block(element):
            self._end_block()
        self._open.append(element)
        self._links += element.role == Role.LINK
        if self._left_out:
            return
        element.line, element.piece, element.block = self._line_count, len(self._pieces), len(self.blocks)
        if is_target and tag not in _BLOCKS and element.role != Role.NOTE and not self._before(element):
            # An anchor at a paragraph's start makes the paragraph the note.
            next((outer for outer in reversed(self._open) if outer.tag in _BLOCKS), element).note = place
            for outer in self._open[-_NOTE_DEPTH:]:
                outer.note = outer.note and place
            element.note = place
        elif is_target and (tag in _BLOCKS or element.role == Role.NOTE):
            element.note = place
        elif element.role == Role.NOTE:
            element.note = element.note or f"{place}-{self._line_count}-{len(self._pieces)}"
        self._open_tag(tag, attributes)

    def end(self, tag: str) -> None:
        element = self._open[-1]
        self._links -= element.role == Role.LINK
        if not self._left_out:
            if element.role != Role.TEXT and not _is_block(element):
                self._end_inline(element)
            if _is_block(element):
                self._end_block()
            self._close_tag(element)
        elif self._left_out is element:
            self._left_out = None
        self._open.pop()

    def data(self, text: str) -> None:
        tag = self._open[-1].tag
        if tag == "style":
            self._shared.styles.add(text)
        elif tag == "title" and self._open[-2].tag == "head":
            self.title = squeeze(self.title + text)[:200]
        elif not self._left_out:
            self._pieces.append(text)
            self.linked += len(text.strip()) if self._links else 0
        elif self._left_out.role == Role.HIDDEN and tag != "script":
            self._shared.omitted[HIDDEN] += len(key(text))

    def close(self) -> None:
        self._end_block()

    def _open_tag(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "br":
            self._end_line()
        elif tag in ("img", "image"):
            description = attributes.get("zy-footnote") or attributes.get("alt", "")
            # Some readers' books keep a note in its icon's description.
            is_note = "note" in attributes.get("class", "") and len(description) > 2
            self._pieces.append(self._inline_note(description) if is_note else pictured(description))
        elif tag in _HEADINGS:
            self._level = _HEADINGS[tag]
        elif tag == "pre":
            self._preformatted += 1
        elif tag in ("ol", "ul"):
            self._lists.append(_integer(attributes.get("start"), 1) if tag == "ol" else None)
        elif tag == "li" and self._lists and (number := self._lists[-1]) is not None:
            number = _integer(attributes.get("value"), number)
            self._number, self._lists[-1] = f"{number}. ", number + 1
        elif tag == "table":
            self._tables.append([[]])
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif tag == "meta" and attributes.get("name", "").lower() == "author":
            self.author = attributes.get("content", "")

    def _close_tag(self, element: _Element) -> None:
        tag = element.tag
        if tag in _HEADINGS:
            self._level = UNMARKED
        elif tag == "pre":
            self._preformatted -= 1
        elif tag in ("ol", "ul"):
            self._lists.pop()
        elif tag == "li":
            self._number = ""
        elif tag in ("td", "th") and self._tables:
            blocks = [Block(line, level) for lines, level in self.blocks[element.block :] for line in lines]
            columns, rows = (_integer(element.attributes.get(name), 1) for name in ("colspan", "rowspan"))
            self._tables[-1][-1].append(tables.Cell(blocks, columns, rows, tag == "th"))
            del self.blocks[element.block :]
        elif tag == "table":
            self.blocks += (([block.text], block.level) for block in tables.as_blocks(self._tables.pop()))

    def _before(self, element: _Element) -> str:
        return "".join(self._pieces[max(element.piece - 5, 0) : element.piece]).strip()

    def _end_inline(self, element: _Element) -> None:
        if element.line != self._line_count or len(self._pieces) - element.piece > _INLINE_PIECES:
            return
        text, before = "".join(self._pieces[element.piece :]), self._before(element)
        href = element.attributes.get("href", "")
        is_inner = "#" in href and "://" not in href
        target = f"{resolve(self._name, href)}#{unquote(href.partition('#')[2])}" if is_inner else ""
        if element.note and not before and element.role != Role.NOTE and has_mark_shape(text):
            text = ""
        elif element.role != Role.NOTE:
            text = rewritten(element.role, text, before, target, self._shared)
        elif has_mark_shape(text):
            text = rewritten(Role.REFERENCE, text, before, target, self._shared)
        elif not self._open[-2].note:
            text = self._inline_note(text, element.note if element.note in self._shared.targets else "")
        self._pieces[element.piece :] = [text]

    def _inline_note(self, text: str, label: str = "") -> str:
        own = label or f"{self._name}#note-{len(self.notes)}"
        self.notes.append(note(own, squeeze(text)))
        return "" if label else mark(own)

    def _end_line(self) -> None:
        lines, self._pieces = lines_of("".join(self._pieces)), []
        self._line_count += 1
        if lines:
            lines[0], self._number = self._number + lines[0], ""
            self._lines += lines if self._preformatted else [join(lines)]

    def _end_block(self) -> None:
        self._end_line()
        if self._lines and (label := self._open[-1].note):
            self.notes += [] if self._level > UNMARKED else [note(label, _NOTE_FRAME.sub("", join(self._lines)))]
        elif self._lines:
            self.blocks.append((self._lines, self._level))
        if self._lines:
            # A heading that is never closed ends with its first block.
            self._lines, self._level = [], UNMARKED


def _is_block(element: _Element) -> bool:
    """A page's number may be a <div> in the middle of a sentence."""
    return element.tag in _BLOCKS and not (element.role == Role.PAGE and element.tag in ("div", "hr"))


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default
