"""Telling a book's numbered clauses from lists and stray numbers."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..model import Paragraph
from .captions import clause_number

# An edition may lack a clause or two.
_STEPS = (1, 2, 3)


class _Number(Struct, frozen=True):
    index: int
    section: tuple[str, ...]
    value: int
    mark: str
    rest: str


def number_clauses(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Moves numbers that run in sequence from the text to `clause`, which lasts until the next number or heading."""
    numbers = {
        index: _Number(index, paragraph.section, *found)
        for index, paragraph in enumerate(paragraphs)
        if (found := clause_number(paragraph.text))
    }
    accepted = {number.index for run in _clause_runs(list(numbers.values())) for number in run}
    clause: _Number | None = None
    for index, paragraph in enumerate(paragraphs):
        number = numbers.get(index)
        if number and index in accepted:
            clause = number
            has_body = index + 1 < len(paragraphs) and index + 1 not in accepted
            if not number.rest and has_body and paragraphs[index + 1].section == number.section:
                continue
            paragraph = replace(paragraph, text=number.rest or paragraph.text)
        elif clause and (paragraph.section != clause.section or (number and number.value > clause.value)):
            clause = None
        yield replace(paragraph, clause=clause.value) if clause else paragraph


def _clause_runs(numbers: list[_Number]) -> Iterator[list[_Number]]:
    runs, doubtful = _runs(numbers)
    last: _Number | None = None
    for run in runs:
        # 1. and 2. are more often a list; 12. and 13. are not.
        if len(run) < 2 or (len(run) == 2 and run[0].value == 1 and run[0].mark != "条"):
            continue
        first = run[0]
        inside = last and (first.index < last.index or (first.section == last.section and first.value <= last.value))
        mostly_consecutive = run[-1].value - first.value < 1.5 * len(run) - 1
        if not inside and mostly_consecutive and len(run) > doubtful[first.section]:
            last = run[-1]
            yield run


def _runs(numbers: list[_Number]) -> tuple[list[list[_Number]], Counter[tuple[str, ...]]]:
    """Rising runs in order of their start, and how many numbers in each section could belong to either of two."""
    runs: list[list[_Number]] = []
    by_end: dict[tuple[str, int], list[_Number]] = {}
    doubtful: Counter[tuple[str, ...]] = Counter()
    section = None
    for number in numbers:
        ends = ((number.mark, number.value - step) for step in _STEPS)
        run = next((by_end.pop(end) for end in ends if end in by_end), [])
        if number.section != section and (not run or number.value == 1):
            by_end.clear()
        section = number.section
        if not run:
            runs.append(run)
        run.append(number)
        rival = by_end.pop((number.mark, number.value), None)
        if rival is None:
            by_end[number.mark, number.value] = run
        elif len(run) == 1 and len(rival) > 3:
            # A number printed twice.
            by_end[number.mark, number.value] = rival
        elif rival[-1].section != section or rival[0].index > run[0].index:
            by_end[number.mark, number.value] = run
        else:
            doubtful[section] += len(run) + len(rival)
            run.clear()
            rival.clear()
    return runs, doubtful
