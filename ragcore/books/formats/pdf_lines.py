"""A PDF page's characters as lines, across the page or down it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from ...regex import regex
from ...text import squeeze
from ..formulas import is_ingredients
from .blocks import MARGINS, Omitted, raised
from .pdf_glyphs import Glyph
from .wrapping import PUNCTUATION, WIDE

_LETTER_SPACED = regex(rf"(?<![{WIDE}])[{WIDE}](?: [{WIDE}](?![{WIDE}]))++")
_SPACE = regex(rf"(?<=[{WIDE}]) (?=[{WIDE}\d⁰¹²³⁴-⁹])|(?<=\D\d) (?=[{WIDE}])|(?<=\D\d\d) (?=[{WIDE}])")
_BEFORE_UNIT = regex(r"(?<=\d) (?=[克两钱枚片分斤升毫])")
# In ems. Type this much smaller than its line's is a mark or a gloss.
_SMALL = 0.87
# In ems, from the start of one character to the start of the next, beyond its own width.
_WORD_GAP, _CELL_GAP = 0.4, 1.5


class Line(Struct, frozen=True):
    text: str
    page: int
    # In points: the height of its baseline on the page, and of its type. For vertical type, how far right it stands.
    y: int
    size: float
    # Where wide gaps divide it: each part, and the points between which it stands.
    cells: tuple[tuple[str, float, float], ...] = ()


def page_lines(glyphs: list[Glyph], page: int, omitted: Omitted) -> list[Line]:
    pairs = list(pairwise(glyph for glyph in glyphs if not glyph.text.isspace()))
    is_vertical = sum(_is_below(*pair) for pair in pairs) > len(pairs) / 2
    lines = _columns(glyphs, page, omitted) if is_vertical else (_line(row, page) for row in _rows(glyphs))
    return [line for line in lines if line.text]


def usual_size(items: Iterable[Line] | Iterable[Glyph]) -> float:
    sizes: Counter[float] = Counter()
    for item in items:
        sizes[item.size] += len(item.text)
    return sizes.most_common(1)[0][0]


def _rows(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """A line goes on while its characters keep to one baseline, or nearly, and move to the right."""
    row: list[Glyph] = []
    for glyph in glyphs:
        if row and (
            abs(glyph.y - row[-1].y) > 0.65 * max(glyph.size, row[-1].size) or glyph.x < row[-1].x - glyph.size
        ):
            yield row
            row = []
        row.append(glyph)
    yield from [row] if row else []


def _line(row: list[Glyph], page: int) -> Line:
    size = max(glyph.size for glyph in row[1:] or row)
    baseline = min(glyph.y for glyph in row if glyph.size >= _SMALL * size)
    cuts = [index for index, pair in enumerate(pairwise(row), 1) if _gap(*pair) > _CELL_GAP]
    parts = [row[start:end] for start, end in pairwise([0, *cuts, len(row)])]
    cells = tuple((_text(part, baseline, size), part[0].x, part[-1].x + size) for part in parts)
    text = _tidy(" ".join(text for text, _, _ in cells))
    return Line(text, page, round(baseline), usual_size(row), tuple((_tidy(t), a, b) for t, a, b in cells if t.strip()))


def _gap(glyph: Glyph, following: Glyph) -> float:
    # The widest that a Latin letter may be, since the file's own spaces part words.
    width = 0.6 if glyph.text.isascii() and not glyph.text.isalpha() else 1
    return (following.x - glyph.x) / (glyph.size or 1) - width


def _text(glyphs: list[Glyph], baseline: float, size: float) -> str:
    gaps = [False, *(_gap(*pair) > _WORD_GAP for pair in pairwise(glyphs))]
    spaced = [
        (" " * gap + glyph.text, glyph.y - baseline > 0.18 * size) for glyph, gap in zip(glyphs, gaps, strict=True)
    ]
    pieces = [""]
    for is_raised, run in groupby(spaced, lambda item: item[1]):
        text = "".join(text for text, _ in run)
        pieces.append(raised(text, pieces[-1].rstrip()) if is_raised else text)
    return "".join(pieces)


def _tidy(text: str) -> str:
    """Spaces between Han characters go, except in a heading or a list of drugs."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _BEFORE_UNIT.sub("", _LETTER_SPACED.sub(lambda run: run[0].replace(" ", ""), squeeze(text)))
    return _SPACE.sub("", text) if " " in text and PUNCTUATION.search(text) and not is_ingredients(text) else text


def _is_below(glyph: Glyph, following: Glyph) -> bool:
    return abs(following.x - glyph.x) < 0.7 * glyph.size and 0.3 < (glyph.y - following.y) / (glyph.size or 1) < 2.2


def _columns(glyphs: list[Glyph], page: int, omitted: Omitted) -> Iterator[Line]:
    """Vertical type, from the right, and the upper half first where the page has two."""
    glyphs = [glyph for glyph in glyphs if not glyph.text.isspace()]
    size = usual_size(glyphs)
    heights = sorted(glyph.y for pair in pairwise(glyphs) if _is_below(*pair) for glyph in pair)
    # A head or number that runs across the page stands above or below the columns.
    body = [glyph for glyph in glyphs if heights[0] - size <= glyph.y <= heights[-1] + size]
    omitted[MARGINS] += len(body) < len(glyphs)
    middle = heights[len(heights) // 5 : len(heights) * 4 // 5 + 1]
    gap, divide = max(((above - below, below + size) for below, above in pairwise(middle)), default=(0, 0))
    halves = [[g for g in body if g.y > divide], [g for g in body if g.y <= divide]] if gap > 2.5 * size else [body]
    for half in halves:
        column: list[Glyph] = []
        for glyph in sorted(half, key=lambda glyph: -_centre(glyph)):
            if column and _centre(column[0]) - _centre(glyph) > 0.9 * size:
                yield _column(column, page, size)
                column = []
            column.append(glyph)
        yield from [_column(column, page, size)] if column else []


def _centre(glyph: Glyph) -> float:
    return glyph.x + glyph.size / 2


def _column(glyphs: list[Glyph], page: int, body: float) -> Line:
    size = max(glyph.size for glyph in glyphs)
    pieces, last = [""], None
    for is_small, members in groupby(sorted(glyphs, key=lambda g: -g.y), lambda g: g.size < _SMALL * min(size, body)):
        run = list(members)
        if is_small:
            # A gloss in two columns is read down the right one first.
            right = max(glyph.x for glyph in run)
            text = "".join(glyph.text for glyph in sorted(run, key=lambda g: right - g.x > g.size / 2))
            pieces.append(raised(text, pieces[-1]))
        for glyph in [] if is_small else run:
            pieces.append(" " * bool(last and last.y - glyph.y > 1.8 * size) + glyph.text)
            last = glyph
        last = None if is_small else last
    return Line(_tidy("".join(pieces)), page, round(_centre(glyphs[0])), max(usual_size(glyphs), min(size, body)))
