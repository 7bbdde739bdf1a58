"""The plain note on a common idea, pattern or sign, at the head of an answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..books import Book
from ..knowledge.explain import Source, source_of, uses_of
from ..lexicon.notions import Notion
from ..question.intent import Intent
from ..store import Snapshot
from ..text import key
from .draft import Claim, Draft
from .everyday import BY_MODEL, NOT_IN_THE_BOOKS
from .excerpts import excerpt

_ROOM, _LONGEST_NAME = 50, 4


def notes_draft(notions: Sequence[Notion], snapshot: Snapshot, books: Sequence[Book]) -> Draft:
    """The notes, and for each a sentence of the books that names it."""
    claims: dict[int, Claim] = {}
    for notion in notions:
        if use := _clearest_use(notion, snapshot, books):
            claims.setdefault(use.passage.row, Claim((excerpt(use.passage, use.span, _ROOM),), heading="古书原文"))
    label = BY_MODEL if claims else NOT_IN_THE_BOOKS
    return Draft(tuple(claims.values()), f"{_notes(notions)}\n{label}", is_final=True)


def led_by_notes(draft: Draft, intent: Intent, snapshot: Snapshot, *, of_facts: bool) -> Draft:
    """Of ranked passages, only those stay that name the notion or the question's subject."""
    if not intent.notions or not draft or _notes(intent.notions.notions) in draft.summary:
        return draft
    notions = intent.notions.notions
    if not of_facts:
        words = [key(word) for notion in notions for word in (*notion.names, *notion.in_books)]
        words += [term for topic in intent.topics if topic.said for term in topic.terms]
        naming = [c for c in draft.claims if any(word in key(quote.text) for quote in c.quotes for word in words)]
        if not naming:
            return replace(notes_draft(notions, snapshot, intent.books), fit="partial")
        draft = replace(draft, claims=tuple(naming))
    return replace(draft, summary=f"{_notes(notions)}\n{BY_MODEL}{draft.summary}")


def _clearest_use(notion: Notion, snapshot: Snapshot, books: Sequence[Book]) -> Source | None:
    """The saying that defines it, or else the sentence with its name that has most of the note's own words."""
    plain = set(key(notion.means + notion.signs).replace("疼", "痛"))
    for words in notion.in_books:
        if len(words) > _LONGEST_NAME:
            if (source := source_of(words, snapshot, books)) and source.exact:
                return source
        elif uses := uses_of(words, snapshot, books):
            return max(uses, key=lambda use: len(plain & set(key(use.text))) / max(len(use.text), _ROOM))
    return None


def _notes(notions: Sequence[Notion]) -> str:
    return "\n".join(map(_note, notions))


def _note(notion: Notion) -> str:
    signs = notion.signs if notion.signs.startswith(("常伴", "多")) else f"常见表现是{notion.signs}"
    return "。".join(filter(None, (f"{notion.names[0]}：{notion.means}", notion.signs and signs, notion.is_not))) + "。"
