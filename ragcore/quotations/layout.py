"""Sources that an essay gives by its layout: notes and reference lists, tables, labelled lines and headings."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from ..regex import regex
from ..text import NUMERAL, Span, fold, key, to_int
from .cues import any_cue, cue_words
from .marks import NOTE_MARK

_LISTED = regex(r"\s*(?:注\s?)?(\d{1,3})(?:[.、:)]|\s)")
_CELL = regex(r"[^|\t]+")
_RULE = regex(r"[-:|\s]+")
_MOST_IN_A_RANGE = 20
_MOST_COLUMNS = 20


class Layout:
    def __init__(self, text: str) -> None:
        self._text, self._folded = text, fold(text)
        lines = [field for line in self._folded.split("\n") for field in _fields(line)]
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        self.lines: list[Span] = [(start, start + len(line)) for start, line in zip(starts, lines, strict=False)]
        labels = any_cue("source labels", "text labels", "clause labels")
        self._label = re.compile(rf"[\W\d_]{{0,8}}?({labels})[*_ ]*[:】\]〕][:*_ ]*")
        self._notes: dict[str, list[Span]] = {}
        self._read_notes()
        self._headers = dict(self._table_rows())

    def line_of(self, position: int) -> int:
        return bisect_right(self.lines, position, key=lambda line: line[0]) - 1

    def notes_marked(self, start: int, end: int) -> Iterator[Span]:
        """The notes that the marks in this span point to. Where numbering starts afresh, the next of that number."""
        for mark in NOTE_MARK.finditer(self._text, start, end):
            for label in _labels(mark[0]):
                notes = self._notes.get(label, [])
                yield from notes[bisect_right(notes, (end, end)) :][:1]

    def stray_number(self, end: int) -> int | None:
        """The （12） that follows a quotation and has no note, as clauses of 伤寒论 are often numbered."""
        number = re.match(r"。?\((\d{1,3})\)", self._folded[end : end + 7])
        return int(number[1]) if number and not self._notes else None

    def labelled(self, line: int, kind: str) -> Span | None:
        """What follows a label of this kind, such as 【出处】 or **原文**：, at the start of the line."""
        label = self._label.match(self._folded, *self.lines[line])
        return (label.end(), self.lines[line][1]) if label and label[1] in cue_words(kind) else None

    def cells(self, line: int) -> list[tuple[Span, Span]]:
        """Each cell of a table's row, with the cell that heads its column. Empty outside a table."""
        if line not in self._headers:
            return []
        cells, headers = self._split(line), self._split(self._headers[line])
        return list(zip(cells, headers if line != self._headers[line] else [(0, 0)] * len(cells), strict=False))

    def heads(self, header: Span, kind: str) -> bool:
        return key(self._text[slice(*header)]) in cue_words(kind)

    def is_heading(self, line: int) -> bool:
        return self._folded.startswith("#", self.lines[line][0])

    def _read_notes(self) -> None:
        """A line is a note if it opens with a mark that the text has used, or is numbered under 参考文献."""
        used: set[str] = set()
        listing = False
        for start, end in self.lines:
            start = end - len(self._text[start:end].lstrip(" \t\u3000-"))
            heading = re.match(rf"[\W_]*{any_cue('reference headings')}(?!\w)[:】\]* ]*", self._folded[start:end])
            listing, start = listing or bool(heading), start + (heading.end() if heading else 0)
            marks = list(NOTE_MARK.finditer(self._text, start, end))
            may_list = listing or self._folded.startswith("注", start) or "《" in self._folded[start : start + 6]
            listed = _LISTED.match(self._folded, start, end) if may_list else None
            if marks and marks[0].start() == start and used.intersection(_labels(marks[0][0])):
                # Several notes may share a line.
                for mark, stop in zip(marks, [*(mark.start() for mark in marks[1:]), end], strict=True):
                    self._notes.setdefault(_labels(mark[0])[0], []).append((mark.end(), stop))
            elif listed and listed[1] in used:
                self._notes.setdefault(listed[1], []).append((listed.end(), end))
            else:
                # A mark that opens a line numbers a list, and points to nothing.
                used.update(label for mark in marks if mark.start() > start for label in _labels(mark[0]))

    def _table_rows(self) -> Iterator[tuple[int, int]]:
        """Each row's line, and that of its table's first row."""
        header = None
        for number, (start, end) in enumerate(self.lines):
            line = self._folded[start:end].strip()
            if not 0 < line.count("|") + line.count("\t") <= _MOST_COLUMNS:
                header = None
            elif not _RULE.fullmatch(line):
                header = number if header is None else header
                yield number, header

    def _split(self, line: int) -> list[Span]:
        start, end = self.lines[line]
        return [cell.span() for cell in _CELL.finditer(self._folded, start, end)]


def _fields(line: str) -> list[str]:
    """A table's row that was read from a file, 原文：…；出处：…, counts as a line for each cell."""
    if (listing := line.find("参考文献:")) > 0 and line[listing - 1] in "。 ":
        return [line[: listing - 1], line[listing:]]
    if ";" not in line or not re.search(rf"(?:^|;){any_cue('source labels', 'text labels')}:", line):
        return [line]
    return re.split(r";(?=\w{1,8}(?<![曰云说问]):)", line)


def _labels(mark: str) -> list[str]:
    """The same for ①, [1] and ¹. Several for [1-3]."""
    plain = re.sub("</?sup>|注", "", unicodedata.normalize("NFKC", mark))
    if len(mark) == 1:
        return [str(int(unicodedata.numeric(mark)))]
    numbers = [
        number
        for first, last in re.findall(rf"({NUMERAL})(?:[-–~]({NUMERAL}))?", plain)
        for number in range(to_int(first), max(to_int(first), to_int(last or "0")) + 1)[:_MOST_IN_A_RANGE]
    ]
    return list(map(str, numbers)) or [key(plain)]
