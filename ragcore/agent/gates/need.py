"""Gate 1, needRetrieval: does this question call for the books at all?"""

from dataclasses import dataclass
from typing import Literal

from ...lexicon import lexicon
from ...question.intent import Intent
from ...question.small_talk import direct_reply
from ...question.titles import nearest, no_such_book, no_such_name
from ...safety.emergency import emergency_advice
from ...store import Snapshot


@dataclass(frozen=True, slots=True)
class Reply:
    """What is said in place of a search."""

    status: Literal["direct", "emergency", "abstained"]
    text: str


def immediate_reply(question: str) -> Reply | None:
    """Needs no library and no model, so an emergency waits for neither."""
    if advice := emergency_advice(question):
        return Reply("emergency", advice)
    if reply := direct_reply(question):
        return Reply("direct", reply)
    return None


def refusal(intent: Intent, snapshot: Snapshot, *, by_words: bool) -> Reply | None:
    """Declines what the library can be seen to lack. `by_words` also declines for words that no book knows."""
    if intent.missing_books and not intent.books:
        return Reply("abstained", no_such_book(intent.missing_books[0], snapshot))
    if intent.unknown_names:
        return Reply("abstained", no_such_name(intent.unknown_names[0], snapshot))
    if by_words and intent.foreign_words:
        words = "".join(f"“{word}”" for word in intent.foreign_words[:3])
        similar = nearest(intent.foreign_words[0], (herb.name for herb in lexicon().herbs))
        hint = (
            f"名称相近的有：{'、'.join(similar)}。"
            if similar
            else "现代医学的问题请咨询医生或药师。" * bool(intent.topics)
        )
        return Reply("abstained", f"书库中的古籍没有谈到{words}，无法据以回答。{hint}")
    return None
