"""What stands around a PDF's text: running heads, page numbers and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from . import apparatus
from .blocks import MARGINS, Block, Omitted, mark, note
from .captions import heading_depth
from .margins import could_be_head, is_page_number, without_digits
from .pdf_lines import Line, usual_size
from .wrapping import join


def without_margins(pages: list[list[Line]], omitted: Omitted) -> list[list[Line]]:
    """Drops page numbers, and lines at a page's top or foot that recur there on a page nearby."""
    lines = [line for page in pages for line in page]
    if not lines:
        return pages
    size, full = usual_size(lines), sorted(len(line.text) for line in lines)[len(lines) * 9 // 10]
    rows = [sorted({line.y for line in page}) for page in pages]
    pitch = min(median([b - a for ys in rows for a, b in pairwise(ys)] or [size]), 2 * size)
    dropped: set[Line] = set()
    outermost: list[Line] = []
    for page, ys in zip(pages, rows, strict=True):
        apart = {*_set_apart(ys, pitch), *_set_apart(ys[::-1], pitch)}
        for line in (line for line in page if line.y in apart or line.y in (ys[0], ys[-1])):
            # In running text, a Chinese numeral alone on a line is the end of a sentence.
            if is_page_number(line.text) and (line.y in apart or re.search("[0-9ivx]", line.text)):
                dropped.add(line)
            elif line.size < size or (
                could_be_head(line.text)
                and line.size <= size * 1.1
                and (line.y in apart or len(line.text) < 0.8 * full)
            ):
                outermost.append(line)
    dropped |= _heads(outermost, Counter(line.y for line in lines if line not in dropped))
    omitted[MARGINS] += len(dropped)
    return [[line for line in page if line not in dropped] for page in pages]


def _heads(outermost: list[Line], lines_at: Counter[int]) -> set[Line]:
    alike: defaultdict[tuple[int, str], list[Line]] = defaultdict(list)
    for line in outermost:
        alike[line.y, line.text if heading_depth(line.text) else without_digits(line.text)].append(line)
    # Left-hand and right-hand pages often have different heads.
    pairs = (pair for group in alike.values() for pair in pairwise(group) if 0 < pair[1].page - pair[0].page <= 2)
    recurring = Counter(line.y for line in {line for pair in pairs for line in pair})
    # Where most lines at one height recur, it is the margin, and a chapter of one page has its head there too.
    margins = {y for y, count in recurring.items() if count > lines_at[y] / 2}
    return {line for line in outermost if line.y in margins and not _note_start(line.text, set())}


def _set_apart(ys: list[int], pitch: float) -> Iterator[int]:
    """The first one or two rows, if a gap wider than between lines of text follows them."""
    for count, (row, following) in enumerate(pairwise(ys[:3]), 1):
        if abs(following - row) > 1.25 * pitch:
            yield from ys[:count]
            return
    if len(ys) == 1:
        yield from ys


def without_footnotes(page: list[Line], body: float) -> tuple[list[Line], list[Block]]:
    """The page's text with its marks linked, and the notes from its foot."""
    rows = sorted(page, key=lambda line: -line.y)
    marked: set[str] = set()
    for index, line in enumerate(rows):
        start = _note_start(line.text, marked)
        is_small = all(below.size < 0.95 * body for below in rows[index:]) if start else False
        is_apart = index and rows[index - 1].y - line.y > 2.5 * body
        if start and index and (is_small or (is_apart and start[0] in marked)):
            break
        marked |= apparatus.mark_numbers(line.text)
    else:
        return page, []
    notes: list[tuple[str, list[str]]] = []
    for line in rows[index:]:
        start = _note_start(line.text, marked - {number for number, _ in notes})
        notes += [(start[0], [])] if start else []
        notes[-1][1].extend(filter(None, [start[1] if start else line.text]))
    labels, foot = {number: f"page{line.page}-{number}" for number, _ in notes}, set(rows[index:])
    links = {number: mark(label) for number, label in labels.items()}
    text = [replace(own, text=apparatus.linked(own.text, links)) for own in page if own not in foot]
    return text, [note(labels[number], join(parts), line.page) for number, parts in notes]


def _note_start(text: str, marked: set[str]) -> tuple[str, str] | None:
    """A note's number and its first words. A bare number counts only if the page has that mark."""
    bare = (number for number in sorted(marked, key=len, reverse=True) if text.startswith(number))
    return apparatus.opening_number(text) or next(((n, text[len(n) :].lstrip(" .．、")) for n in bare), None)
