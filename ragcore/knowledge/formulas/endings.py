"""Where a book stops speaking of one formula. Few books mark it, and a passage may run on past it."""

import re
from collections.abc import Sequence

from ...books import Passage
from ...regex import regex
from ...text import fold
from ...text.formula_names import ENDING, formula_spans, is_formula_name, name_key

_LINE, _BRACKETS = regex("[^\n]+"), regex(r"\([^()]*\)")
# A name at the head of a line, or after a sentence if its source is given: 。(东垣)升阳除湿汤 治….
_TITLE = regex(
    rf"(?m)(?:^|(?<=。)(?= ?[(《]))(?!\w{{7}} \w{{7}}) ?(?:〔\w{{1,8}}〕|\(?《\w{{1,8}}》\)?|\(\w{{1,4}}\))? ?"
    rf"(\w{{2,14}}?{ENDING})方?(?:[ :(]|$)"
)
_OF_THIS_ONE = regex("[此本是][方汤]")
_LONGEST_CLAUSE = 150


def end_of_entry(passage: Passage, start: int, end: int, names: Sequence[str]) -> int:
    """Where another formula's title or clause begins, on a later line or in a later sentence; or else `end`."""
    if passage.book.genre == "verse":
        return end
    text, own = fold(passage.text), tuple(map(name_key, names))
    titles = (title for title in _TITLE.finditer(text, start, end) if is_formula_name(title[1]))
    end = next((title.start() for title in titles if not name_key(title[1]).endswith(own)), end)
    is_in_clauses = passage.book.is_canon or bool(passage.book.comments_on)
    lines = (line for line in _LINE.finditer(text, start, end) if text[line.start() - 1 : line.start()] in "\n")
    return next((line.start() for line in lines if _prescribes_another(line[0], own, is_in_clauses)), end)


def _prescribes_another(line: str, own: Sequence[str], is_in_clauses: bool) -> bool:
    line = _BRACKETS.sub("", line)
    if len(line) > _LONGEST_CLAUSE or line.startswith("【") or _OF_THIS_ONE.search(line):
        return False
    spans = formula_spans(line)
    if any(name_key(line[start:end]) in own for start, end in spans):
        return False
    if not is_in_clauses:
        return bool(spans and re.search("主之[。.]?$", line))
    return any(line.startswith("主之", end) or line[start - 1 : start] in ("宜", "与") for start, end in spans)
