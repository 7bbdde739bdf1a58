"""PDF with a text layer."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec.structs import replace

from ...errors import UnreadableError
from ...regex import regex
from ...text import ENDS, LOST_CHARACTER, fold
from ...text.sentences import open_negation
from ..model import Document
from . import captions
from .aligned import with_tables
from .blocks import BODY, UNMARKED, Block, Omitted
from .outline import build
from .pdf_glyphs import page_glyphs
from .pdf_lines import Line, page_lines, usual_size
from .pdf_margins import without_footnotes, without_margins
from .wrapping import PUNCTUATION, join, runs_on, wrap_width

_SENTENCE_END = regex(rf"[{ENDS}]+[”’」』）〕]*|\.(?= )")
_PAUSE = regex(r"[，；,;]")
# How far a sentence may run onto a page and still be cited by the page before.
_CARRIED_CHARS = 100
_HEADING_SIZES = 4


def read(path: Path) -> Document:
    pages: list[list[Line]] = []
    omitted, pictured = Omitted(), set[int]()
    with path.open("rb") as file, closing(_open(file)) as pdf:
        metadata = pdf.get_metadata_dict()
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                glyphs, has_pictures = page_glyphs(page, omitted)
            pages.append(page_lines(glyphs, index + 1, omitted))
            pictured |= {index + 1} if has_pictures else set()
    pages = without_margins(pages, omitted)
    lines = [line for page in pages for line in page]
    _require_text(lines, len(pages))
    body = usual_size(lines)
    parted = [without_footnotes(page, body) for page in pages]
    blocks = [*_blocks([line for page, _ in parted for line in page]), *(note for _, notes in parted for note in notes)]
    scanned = sorted(pictured - {line.page for line in lines})
    doubts = [f"第 {_ranges(scanned)} 页没有文字层，没有导入（共 {len(scanned)} 页）；请先做文字识别（OCR）"] * bool(
        scanned
    )
    document = build(blocks, omitted=omitted, doubts=doubts)
    return replace(
        document,
        title=document.title or captions.stated(metadata.get("Title")),
        author=document.author or captions.stated(metadata.get("Author")),
    )


def _open(file: BinaryIO) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("PDF 已加密；请去掉密码后再导入") from error
        raise UnreadableError("PDF 已损坏，或不是 PDF 文件") from error


def _require_text(lines: list[Line], pages: int) -> None:
    # A scan often has a typed cover or notice, which must not pass for the book.
    with_text = len({line.page for line in lines})
    if with_text * 5 < pages:
        raise UnreadableError(f"{pages} 页中有 {pages - with_text} 页没有文字层，像是扫描版 PDF；请先做文字识别（OCR）")
    text = "".join(line.text for line in lines)
    if fold(text).count(LOST_CHARACTER) * 3 > len(text):
        raise UnreadableError("PDF 的文字层是乱码（字体缺少编码表）；请先做文字识别（OCR）")


def _ranges(numbers: list[int]) -> str:
    """1、5-16"""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0])]
    return "、".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _blocks(lines: list[Line]) -> Iterator[Block]:
    levels = _heading_levels(lines)
    width = wrap_width([line.text for line in lines if line not in levels])
    paragraph: list[Line] = []
    for item in with_tables(lines, lambda line: line.cells, lambda line: line.page):
        line = item if isinstance(item, Line) and item not in levels else None
        # No sentence runs across a page that could not be read.
        follows = line and paragraph and line.page - paragraph[-1].page < 2
        if paragraph and not (line and follows and runs_on(paragraph[-1].text, line.text, width)):
            yield from _by_page(paragraph)
            paragraph = []
        if line:
            paragraph.append(line)
        else:
            yield item if isinstance(item, Block) else Block(item.text, levels[item], item.page)
    if paragraph:
        yield from _by_page(paragraph)


def _heading_levels(lines: list[Line]) -> dict[Line, int]:
    """Larger type stands higher. Within one size, a volume holds the other headings."""
    body = usual_size(lines)
    large = [line for line in lines if line.size > body * 1.12 and len(line.text) <= 40]
    depths = {line: captions.heading_depth(line.text) for line in large if not PUNCTUATION.search(line.text)}
    sizes = sorted({line.size for line in depths}, reverse=True)[:_HEADING_SIZES]
    volume_sizes = {line.size for line, depth in depths.items() if depth == captions.VOLUME}
    levels: dict[Line, int] = {}
    for line, depth in depths.items():
        inside_volume = line.size in volume_sizes and (depth is None or depth > captions.VOLUME)
        levels[line] = 1 + 2 * sum(size > line.size for size in sizes) + inside_volume
    return levels


def _by_page(lines: list[Line]) -> Iterator[Block]:
    """The paragraph, divided after each sentence that crosses to a new page, so that every piece cites its own."""
    carried, page, level = "", lines[0].page, UNMARKED
    for number, members in groupby(lines, lambda line: line.page):
        texts = [line.text for line in members]
        text = join(texts)
        if carried:
            head = text[:_CARRIED_CHARS]
            pause = _SENTENCE_END.search(head) or _PAUSE.search(head, 0, len(texts[0]))
            cut = pause.end() if pause else len(texts[0])
            if not pause and (negation := open_negation(text[:cut])):
                cut -= len(negation)
            yield Block(join([carried, text[:cut]]) if cut else carried, level, page)
            text, level = text[cut:].strip(), BODY
        carried, page = text, number
    if carried:
        yield Block(carried, level, page)
