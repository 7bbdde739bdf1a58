"""Fitting the layout's own lines to an answer that a model wrote."""

import re
from functools import cache

from msgspec.structs import replace

from ...answers.answer import Answer, Block
from ...answers.draft import Draft
from ...answers.present import present
from ...lexicon import read_table
from ...notes import Note
from ...question.intent import Intent, Respelled
from ...safety.wordlists import is_english
from ...store import Snapshot
from .composing import BACKGROUND, BACKGROUND_IN_ENGLISH, finished

_CORRECTION = "今按："


def presented(draft: Draft, intent: Intent, snapshot: Snapshot) -> Answer:
    """Without renderings or glosses: they are blind to their context, and the model has neither seen nor needs them."""
    if intent.respelled.is_english:
        # The model has read the question itself, so no word of it went unread.
        intent = replace(intent, respelled=Respelled())
    answer = present(finished(draft, intent), intent, snapshot)
    blocks = tuple(block for block in answer.blocks if block.kind != "remark" or block.text.startswith(_CORRECTION))
    background = tuple(block.text for block in _background(blocks)[1:])
    is_unsourced = not (draft.quotes or draft.table or draft.is_final) and all(c.is_background for c in draft.claims)
    status = "abstained" if is_unsourced else answer.status
    return replace(answer, status=status, blocks=blocks, glosses=(), background=background)


def with_background_of(source: Answer, answer: Answer) -> Answer:
    return replace(answer, blocks=(*answer.blocks, *_background(source.blocks)), background=source.background)


def _background(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """Its heading and its points, which end an answer."""
    labels = (Block("heading", BACKGROUND), Block("heading", BACKGROUND_IN_ENGLISH))
    return next((blocks[place:] for place in reversed(range(len(blocks))) if blocks[place] in labels), ())


def in_english(note: Note) -> Note:
    """What a note of its kind says. Where its own words name drugs or places, they follow."""
    if is_english(note.text) or not (text := _notes().get(note.kind)):
        return note
    return replace(note, text=text.format(note.text, numbers="".join(re.findall(r"\[\d+\]", note.text)) or "a source"))


@cache
def _notes() -> dict[str, str]:
    return read_table("english_notes.toml")
