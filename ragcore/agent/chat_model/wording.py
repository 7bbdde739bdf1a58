"""Fitting the layout's own lines to an answer that a model wrote."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from msgspec.structs import replace

from ...answers.answer import Answer, Block, Citation
from ...answers.draft import Draft
from ...answers.present import present
from ...lexicon import read_table
from ...lexicon.physicians import physician
from ...notes import Note
from ...question.intent import Intent, Respelled
from ...safety.wordlists import is_english
from ...store import Snapshot
from ...text import key
from .composing import BACKGROUND, BACKGROUND_IN_ENGLISH, LEAD, LEAD_IN_ENGLISH, finished

_CORRECTION = "今按："
_AT_HOME = ("在家：", "眼下：")
_LEADS = (LEAD, LEAD_IN_ENGLISH)
_LABELS = (*_LEADS, BACKGROUND, BACKGROUND_IN_ENGLISH)
# How far before a quotation its speaker's name may begin: 程知曰：.
_NAMING_CHARS = 8


def presented(draft: Draft, intent: Intent, snapshot: Snapshot) -> Answer:
    """Without renderings or glosses: they are blind to their context, and the model has neither seen nor needs them."""
    if intent.respelled.is_english:
        # The model has read the question itself, so no word of it went unread.
        intent = replace(intent, respelled=Respelled())
    answer = _credited_to_books(present(finished(draft, intent), intent, snapshot))
    blocks = tuple(block for block in answer.blocks if block.kind != "remark" or block.text.startswith(_CORRECTION))
    sourced, general = _parted(blocks)
    if general:
        sourced = tuple(replace(b, text=without_home_advice(b.text)) if b.kind == "text" else b for b in sourced)
    background = tuple(block.text for block in general if block.kind != "heading")
    is_unsourced = not (draft.quotes or draft.table or draft.is_final) and all(c.is_background for c in draft.claims)
    status = "abstained" if is_unsourced else answer.status
    return replace(answer, status=status, blocks=_arranged(sourced, general), glosses=(), background=background)


def with_background_of(source: Answer, answer: Answer) -> Answer:
    return replace(answer, blocks=_arranged(answer.blocks, _parted(source.blocks)[1]), background=source.background)


def without_home_advice(care: str) -> str:
    """The stock advice knows only the complaint, and the model knows the asker. When to see a doctor stays."""
    return "\n".join(line for line in care.split("\n") if not line.startswith(_AT_HOME))


def _parted(blocks: Sequence[Block]) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
    """All the rest, and the model's general knowledge with its labels."""
    sourced, general, is_general = list[Block](), list[Block](), False
    for block in blocks:
        is_general = block.text in _LABELS if block.kind == "heading" else is_general and block.kind == "statement"
        (general if is_general else sourced).append(block)
    return tuple(sourced), tuple(general)


def _arranged(sourced: Sequence[Block], general: Sequence[Block]) -> tuple[Block, ...]:
    """General knowledge ends an answer. A lead follows the warnings, and a heading marks where it stops."""
    if not general or general[0].text not in _LEADS:
        return (*sourced, *general)
    label, lead, *others = general
    warnings = list(takewhile(lambda block: block.kind == "warning", sourced))
    books = Block("heading", "古籍" if label.text == LEAD else "In the books")
    return (*warnings, label, lead, books, *sourced[len(warnings) :], *others)


def _credited_to_books(answer: Answer) -> Answer:
    """A model cuts its quotations anywhere, so they may be the words of an editor, or of someone whom a book quotes."""
    citations = tuple(cited if _names_its_speaker(cited) else replace(cited, speaker="") for cited in answer.citations)
    titles = {cited.n: f" ——《{cited.passage.book.title}》" for cited in citations if not cited.speaker}
    blocks = tuple(replace(b, credit=titles.get(b.n or 0, b.credit)) if b.credit else b for b in answer.blocks)
    return replace(answer, citations=citations, blocks=blocks)


def _names_its_speaker(cited: Citation) -> bool:
    before, found, _ = cited.passage.key.partition(key(cited.quote))
    opening = (before[-_NAMING_CHARS:] if found else "") + key(cited.quote)[:_NAMING_CHARS]
    known = physician(cited.speaker)
    return any(key(name) in opening for name in (cited.speaker, *(known.names if known else ())))


def in_english(note: Note) -> Note:
    """What a note of its kind says. Where its own words name drugs or places, they follow."""
    if is_english(note.text) or not (text := _notes().get(note.kind)):
        return note
    return replace(note, text=text.format(note.text, numbers="".join(re.findall(r"\[\d+\]", note.text)) or "a source"))


@cache
def _notes() -> dict[str, str]:
    return read_table("english_notes.toml")
