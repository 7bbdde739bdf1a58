"""The characters that a reader sees on a PDF page, each with its place."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_double, c_uint
from math import hypot

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec import Struct

from ...text import LOST_CHARACTER, fold
from .blocks import HIDDEN, PICTURE, Omitted

# Left, bottom, right, top, in points.
Box = tuple[float, float, float, float]

# Many fonts give 人 and 黄 the codes of the radicals that look the same. PDFium marks a line-end hyphen with \x02.
_LOOKALIKES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_LOOKALIKES |= {code: fold(chr(code)) for code in range(0x2E80, 0x2EF4)} | {0: LOST_CHARACTER, 2: "-"}
_LOOKALIKES |= dict(
    zip(map(ord, "︐︑︒︓︔︕︖︵︶︹︺︻︼︽︾﹁﹂﹃﹄"), "，、。：；！？（）〔〕【】《》「」『』", strict=True)
)
_THICKEST_RULE = 3
_LARGEST_CHARACTER = 30


class Glyph(Struct):
    text: str
    # Where its baseline starts, and the size of its type.
    x: float
    y: float
    size: float


def page_glyphs(page: pdfium.PdfPage, omitted: Omitted) -> tuple[list[Glyph], bool]:
    """In the file's order, without what is struck out or white on white; and whether the page holds anything else."""
    shapes = [
        (item.type, item.get_bounds()) for item in page.get_objects(max_depth=1) if item.type != raw.FPDF_PAGEOBJ_TEXT
    ]
    rules: defaultdict[int, list[Box]] = defaultdict(list)
    for kind, box in shapes:
        if kind == raw.FPDF_PAGEOBJ_PATH and box[3] - box[1] < _THICKEST_RULE:
            rules[round((box[1] + box[3]) / 2)].append(box)
    has_ground = any(min(box[2] - box[0], box[3] - box[1]) >= _THICKEST_RULE for _, box in shapes)
    characters = list(_characters(page))
    glyphs, struck = [], _struck([glyph for glyph, _ in characters], rules)
    for index, (glyph, is_white) in enumerate(characters):
        if (is_white and not has_ground) or index in struck:
            omitted[HIDDEN] += glyph.text.isalnum()
        else:
            glyphs.append(glyph)
    for kind, box in shapes:
        if kind == raw.FPDF_PAGEOBJ_IMAGE and max(box[2] - box[0], box[3] - box[1]) < _LARGEST_CHARACTER:
            _insert_picture(glyphs, box)
    return glyphs, has_ground


def _characters(page: pdfium.PdfPage) -> Iterator[tuple[Glyph, bool]]:
    layer = page.get_textpage()
    handle, matrix, x, y = layer.raw, raw.FS_MATRIX(), c_double(), c_double()
    text_object, size, is_white = b"", 0.0, False
    # Where the page is turned, so is all its text.
    raw.FPDFText_GetMatrix(handle, layer.count_chars() // 2, matrix)
    turn = (1 if matrix.b > 0 else -1) if abs(matrix.b) > abs(matrix.a) and page.get_rotation() else 0
    for index in range(layer.count_chars()):
        text = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if text in "\r\n" or (text == " " and raw.FPDFText_IsGenerated(handle, index)):
            continue
        # The characters of one text object have one size and one colour.
        if (own := bytes(raw.FPDFText_GetTextObject(handle, index))) != text_object:
            text_object = own
            size, is_white = _style(handle, index)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        across, up = (turn * y.value, -turn * x.value) if turn else (x.value, y.value)
        yield Glyph(_LOOKALIKES.get(ord(text), text), across, up, size), is_white
    layer.close()


def _style(handle: object, index: int) -> tuple[float, bool]:
    """A character's size, and whether it is white."""
    matrix, red, green, blue, alpha = raw.FS_MATRIX(), c_uint(), c_uint(), c_uint(), c_uint()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    has_colour = raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    size = raw.FPDFText_GetFontSize(handle, index) * hypot(matrix.c, matrix.d)
    return round(size, 1), bool(has_colour) and red.value == green.value == blue.value == 255


def _struck(glyphs: list[Glyph], rules: dict[int, list[Box]]) -> set[int]:
    """Which have a rule through their middle. A frame that happens to cross a line is longer than what it crosses."""
    crossed: defaultdict[Box, list[int]] = defaultdict(list)
    for index, glyph in enumerate(glyphs if rules else ()):
        for height in range(round(glyph.y + 0.18 * glyph.size), round(glyph.y + 0.5 * min(glyph.size, 100)) + 1):
            for rule in rules.get(height, ()):
                if rule[0] <= glyph.x + _width(glyph) / 2 <= rule[2]:
                    crossed[rule].append(index)
    return {
        index
        for (left, _, right, _), indexes in crossed.items()
        if 0.7 < sum(_width(glyphs[index]) for index in indexes) / max(right - left, 1) < 1.6
        for index in indexes
    }


def _width(glyph: Glyph) -> float:
    return glyph.size * (0.55 if glyph.text.isascii() else 1)


def _insert_picture(glyphs: list[Glyph], box: Box) -> None:
    """A small picture just after a character in its line is a character too."""
    left, bottom, _, top = box
    before = [
        index
        for index, glyph in enumerate(glyphs)
        if bottom - glyph.size / 2 < glyph.y < (bottom + top) / 2 and 0 < left - glyph.x < 2 * glyph.size
    ]
    if before:
        last = glyphs[before[-1]]
        glyphs.insert(before[-1] + 1, Glyph(PICTURE, left, last.y, last.size))
