"""Naming a citation, or the passage beside it, in a question."""

import re

from ..answers.answer import Citation
from ..books import Passage
from ..store import Snapshot
from ..text import key, sentences, simplify
from ..text.formula_names import formula_name

_QUOTED_CHARS, _SHORTEST_PASSAGE, _FARTHEST = 120, 8, 6


def name_of(citation: Citation) -> str:
    """By its clause, or by its words."""
    return _address(citation.passage) or _quoted(citation.quote)


def sentence_of(citation: Citation, index: int) -> str:
    """Empty if it has not so many."""
    return "".join(map(_quoted, list(sentences(citation.quote))[index:][:1]))


def beside(passage: Passage, step: int, snapshot: Snapshot) -> str:
    """The name of the next passage, or with a step of -1 of the one before. Empty at the end of a book."""
    if passage.clause:
        return _address(passage, step) if passage.clause + step else ""
    around = snapshot.around(passage, _FARTHEST, _FARTHEST)[::step]
    further = (other for other in around if (other.row - passage.row) * step > 0 and other.book == passage.book)
    return next((_quoted(other.text) for other in further if _is_a_clause(other)), "")


def _is_a_clause(passage: Passage) -> bool:
    """A recipe belongs to the clause before it."""
    return len(passage.key) >= _SHORTEST_PASSAGE and not formula_name(passage.entry)


def _address(passage: Passage, step: int = 0) -> str:
    # 温病条辨 numbers each of its parts from one.
    part = "".join(re.findall("[上中下]焦篇", passage.heading)[:1])
    return f"《{passage.book.title}》{part}第{passage.clause + step}条" if passage.clause else ""


def _quoted(text: str) -> str:
    """Whole sentences from its beginning, without the quotation marks that would end ours."""
    words = ""
    for sentence in sentences(text):
        if len(key(words)) >= _SHORTEST_PASSAGE and len(words + sentence) > _QUOTED_CHARS:
            break
        words += sentence
    return f"“{re.sub('[“”「」『』‘’]', '', simplify(' '.join(words.split())))[:_QUOTED_CHARS]}”"
