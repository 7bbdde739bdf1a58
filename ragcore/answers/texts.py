"""An answer that is the text itself: numbered clauses, or a chapter from its beginning."""

from collections.abc import Sequence

from ..books import Passage
from ..question.intent import Intent
from .draft import Draft
from .excerpts import Page, opening_of

_LEAST_ROOM, _LONGEST_PASSAGE = 60, 520


def named_text(intent: Intent, passages: Sequence[Passage], missing: str) -> Draft:
    """`missing` says which of the clauses asked for are not in the library."""
    page, first = Page(), passages[0]
    for passage in passages:
        if page.room >= _LEAST_ROOM:
            page.add("", opening_of(passage, _LONGEST_PASSAGE), always=True)
    if len(page.claims) < len(passages):
        numbers = "-".join(map(str, dict.fromkeys([first.clause, passages[-1].clause])))
        name = f"{first.book.title} {numbers}" if intent.clauses else f"{first.book.title}·{first.section[-1]}"
        summary = f"下面是{first.address}的开头，全文见 tcm show {name}。"
    else:
        summary = f"下面是{'、'.join(dict.fromkeys(passage.address for passage in passages))}的原文。"
    return Draft(tuple(page.claims), missing + summary, fit="partial" if missing else "direct")
