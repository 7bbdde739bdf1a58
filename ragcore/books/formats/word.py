"""Word (.docx). Its XML is walked directly, since libraries skip tracked insertions, notes and text boxes."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from msgspec.structs import replace

from ...errors import UnreadableError
from ...text import LOST_CHARACTER, key
from ..model import Document
from . import tables, word_styles
from .archive import open_archive, parse_xml
from .blocks import COMMENTS, HIDDEN, PICTURE, UNMARKED, Block, Omitted, mark, note, pictured, raised
from .captions import stated
from .html_inline import resolve
from .outline import build
from .word_styles import Lineage, Styles, W, find, value
from .wrapping import lines_of, unwrap, wrap_width

_OLE = b"\xd0\xcf\x11\xe0"
_PARTS = ("styles", "numbering", "footnotes", "endnotes", "comments")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font's signs for doses. Its letters are Greek, and other such fonts are pictures.
_SYMBOLS = {"F0B4": "×", "F07E": "~", "F0B1": "±", "F0B0": "°", "F06D": "μ", "F0A3": "≤", "F0B3": "≥", "F02D": "-"}
# A picture no taller than a large character, in the units of a drawing.
_CHARACTER_HEIGHT = 30 * 12_700


def read(path: Path) -> Document:
    _refuse_other_formats(path)
    with open_archive(path) as archive:
        main = next(name for kind, name in _related(archive, "") if kind == "officeDocument")
        related, members = _related(archive, main), set(archive.namelist())
        names = {part: f"word/{part}.xml" for part in _PARTS} | dict(related) | {"core": "docProps/core.xml"}
        parts = {part: parse_xml(archive.read(names[part])) for part in (*_PARTS, "core") if names[part] in members}
        body = parse_xml(archive.read(main))
    reader = _Reader(Styles(parts.get("styles"), parts.get("numbering")))
    reader.omitted[COMMENTS] = len(parts.get("comments", ()))
    blocks = _unwrapped(list(reader.blocks(body)))
    for kind in ("footnote", "endnote"):
        for element in parts.get(f"{kind}s", ()):
            blocks += (note(f"{kind}{element.get(f'{W}id')}", block.text) for block in reader.blocks(element))
    missing = sum(name not in members for _, name in related)
    doubts = [f"文档引用的 {missing} 个图片或附件已不在文件里，文字照常导入"] if missing else []
    document = build(blocks, reader.title, omitted=reader.omitted, doubts=doubts)
    title, author = (parts["core"].findtext(name) if "core" in parts else "" for name in ("{*}title", "{*}creator"))
    return replace(document, title=document.title or stated(title), author=document.author or stated(author))


def _related(archive: ZipFile, part: str) -> list[tuple[str, str]]:
    """The kind and name of each member that a part refers to."""
    folder, slash, name = part.rpartition("/")
    listing = f"{folder}{slash}_rels/{name}.rels"
    return [
        (item.get("Type", "").rpartition("/")[2], resolve(part, item.get("Target", "")).lstrip("/"))
        for item in (parse_xml(archive.read(listing)) if not part or listing in archive.namelist() else ())
        if item.get("TargetMode") != "External"
    ]


def _refuse_other_formats(path: Path) -> None:
    with path.open("rb") as file:
        start = file.read(4)
        if start == _OLE and "EncryptedPackage".encode("utf-16-le") in file.read():
            raise UnreadableError("Word 文件已加密；请去掉密码后再导入")
    if start == _OLE or (path.suffix.lower() == ".doc" and not start.startswith(b"PK")):
        raise UnreadableError("不支持旧版 Word（.doc）格式；请用 Word 或 WPS 另存为 .docx")


def _unwrapped(blocks: list[Block]) -> list[Block]:
    """Text pasted from a hard-wrapped file has a paragraph a line."""
    width = wrap_width([block.text for block in blocks if block.level == UNMARKED])
    if not width:
        return blocks
    joined: list[Block] = []
    for level, run in groupby(blocks, lambda block: block.level):
        members = list(run)
        joined += map(Block, unwrap((block.text for block in members), width)) if level == UNMARKED else members
    return joined


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


class _Reader:
    def __init__(self, styles: Styles) -> None:
        self.title, self.omitted = "", Omitted()
        self._styles = styles

    def blocks(self, parent: etree._Element) -> Iterator[Block]:
        for element in parent:
            if element.tag == f"{W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{W}tbl":
                yield from tables.as_blocks(self._rows(element))
            elif _name(element) != "Fallback":
                yield from self.blocks(element)

    def _rows(self, table: etree._Element) -> list[list[tables.Cell]]:
        rows: list[list[tables.Cell]] = []
        # In each column, the row and place of the last cell, which the next may be merged into.
        above: dict[int, tuple[int, int]] = {}
        for row in _children(table, "tr"):
            column = _integer(value(row, "trPr/gridBefore"), 0)
            rows.append([tables.Cell([], column)] if column else [])
            for cell in _children(row, "tc"):
                blocks, columns = list(self.blocks(cell)), _integer(value(cell, "tcPr/gridSpan"), 1)
                is_merged = find(cell, "tcPr/vMerge") is not None and value(cell, "tcPr/vMerge") != "restart"
                if is_merged and column in above and not blocks:
                    top, place = above[column]
                    rows[top][place] = replace(rows[top][place], rows=len(rows) - top)
                else:
                    above[column] = len(rows) - 1, len(rows[-1])
                    rows[-1].append(tables.Cell(blocks, columns, 1, find(row, "trPr/tblHeader") is not None))
                column += columns
        return rows

    def _paragraph(self, paragraph: etree._Element) -> Iterator[Block]:
        boxes: list[etree._Element] = []
        lineage = self._styles.lineage(paragraph, "pPr/pStyle")
        pieces = [""]
        for is_raised, runs in groupby(self._runs(paragraph, lineage[1:], boxes), lambda run: run[1]):
            text = "".join(text for text, _ in runs)
            pieces.append(raised(text, pieces[-1]) if is_raised else text)
        lines = lines_of("".join(pieces))
        style = value(lineage[1], "name").lower() if len(lineage) > 1 else ""
        if lines and style == "title" and not self.title and len(lines[0]) <= 60:
            self.title = lines[0].partition("[^")[0]
        if lines and (level := word_styles.level(lineage)):
            yield Block(" ".join(lines), level)
        elif lines and not style.startswith("toc "):
            lines[0] = self._styles.number(lineage) + lines[0]
            yield from map(Block, lines)
        for box in boxes:
            yield from self.blocks(box)

    def _runs(self, parent: etree._Element, styles: Lineage, boxes: list[etree._Element]) -> Iterator[tuple[str, bool]]:
        """Each piece of text that is seen, and whether it is raised."""
        for element in parent:
            name = _name(element)
            if name == "r":
                font = word_styles.font_of([*self._styles.lineage(element, "rPr/rStyle"), *styles])
                text = "".join(_text(element, boxes))
                if word_styles.is_unseen(font):
                    self.omitted[HIDDEN] += len(key(text))
                elif text:
                    yield text, word_styles.is_raised(font) and "[^" not in text
            elif name in ("del", "moveFrom"):
                self.omitted[HIDDEN] += len(key("".join(element.itertext())))
            elif name not in ("pPr", "Fallback"):
                # An equation's fraction and superscript keep their parts apart.
                yield from [({"den": "/", "sup": "^"}[name], False)] if name in ("den", "sup") else []
                yield from self._runs(element, styles, boxes)


def _children(parent: etree._Element, name: str) -> Iterator[etree._Element]:
    """A row or a cell may be wrapped in a content control."""
    for element in parent:
        yield from [element] if element.tag == W + name else _children(element, name)


def _text(parent: etree._Element, boxes: list[etree._Element]) -> Iterator[str]:
    for element in parent:
        name = _name(element)
        if name == "t":
            yield element.text or ""
        elif name in _CHARACTERS:
            # A page break may fall inside a sentence.
            yield "" if element.get(f"{W}type") in ("page", "column") else _CHARACTERS[name]
        elif name in ("footnoteReference", "endnoteReference"):
            yield mark(f"{name.removesuffix('Reference')}{element.get(f'{W}id')}")
        elif name in ("sym", "symEx"):
            code = next((code for attribute, code in element.items() if attribute.endswith("}char")), "")
            yield _SYMBOLS.get(code.upper()) or (chr(int(code, 16)) if code else LOST_CHARACTER)
        elif name == "txbxContent":
            boxes.append(element)
        elif name in ("drawing", "pict", "object"):
            yield _picture(element, boxes)
        elif name not in ("rPr", "rt", "Fallback"):
            yield from _text(element, boxes)


def _picture(picture: etree._Element, boxes: list[etree._Element]) -> str:
    """Only a small one that stands in the line can be a character."""
    found = [box for box in picture.iter(f"{W}txbxContent") if next(box.iterancestors(f"{W}txbxContent"), None) is None]
    boxes += found
    if found or next(picture.iter("{*}blip", "{*}imagedata"), None) is None:
        return ""
    extent, described = picture.find("{*}inline/{*}extent"), picture.find(".//{*}docPr")
    if _name(picture) == "drawing" and (extent is None or _integer(extent.get("cy", ""), 0) > _CHARACTER_HEIGHT):
        return f" {PICTURE} "
    return pictured("" if described is None else described.get("descr", ""))


def _integer(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 12 else default
