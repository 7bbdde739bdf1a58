"""Saying so where a question names, without 《》, a book that the library lacks."""

from msgspec.structs import replace

from ..lexicon.known_works import known_works
from ..question.intent import Intent
from ..question.titles import books_named
from ..store import Snapshot
from ..text import key
from .draft import Draft

# A shorter title may be an ordinary word.
_SHORTEST_TITLE = 4


def with_absent_book(draft: Draft, intent: Intent, snapshot: Snapshot) -> Draft:
    if not draft.quotes or intent.books or intent.missing_books or intent.options:
        return draft
    question = key(intent.question)
    named = (t for _, titles in known_works() for t in titles if len(t) >= _SHORTEST_TITLE and t in question)
    title = max(named, key=len, default="")
    # A short work may stand whole in another book, as a chapter.
    is_a_chapter = any(title in key("".join(quote.passage.section)) for quote in draft.quotes)
    if not title or is_a_chapter or books_named(title, snapshot):
        return draft
    return replace(draft, summary=f"书库里没有《{title}》，引文出自别的书。{draft.summary}")
