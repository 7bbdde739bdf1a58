"""Gate 1, needRetrieval: does this question call for the books at all?"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...answers.as_read import WHAT_WOULD_WORK
from ...question.intent import Intent, Scope
from ...question.small_talk import direct_reply
from ...question.titles import no_such_book, no_such_name
from ...question.unknown import in_library
from ...safety.triage import HARM, triage
from ...safety.warnings import plan_warnings
from ...safety.wordlists import is_english
from ...search.pipeline import search
from ...store import Snapshot

# The odds that a question is on another subject; and the best passage's score, in log odds.
_IN_DOUBT, _ANSWERED, _UNANSWERED = (0.3, 0.97), 3.5, -0.3
_BEYOND = {
    Scope.MODERN: "这个问题涉及现代医学（药物、检查、手术等），古籍里没有答案，请咨询医生或药师。",
    Scope.OTHER: "这个问题看来与中医古籍无关，tcm 无法回答。若确与古籍有关，可换个说法，或用 tcm search 查找。",
}


class Reply(Struct, frozen=True):
    """What is said in place of a search."""

    status: Literal["direct", "emergency", "abstained"]
    text: str


def immediate_reply(question: str) -> Reply | None:
    """Needs no library and no model, so an emergency waits for neither."""
    # Only a message that is wholly small talk or a sum has a direct reply.
    if reply := direct_reply(question):
        return Reply("direct", reply)
    if (danger := triage(question)) and danger.books == "nothing":
        # Someone in despair needs the helpline, and no lecture.
        warnings = [] if danger.kind in HARM else plan_warnings(question)
        return Reply("emergency", "\n".join([*danger.lines, *warnings]))
    return None


def reconsidered(intent: Intent, snapshot: Snapshot) -> Intent:
    """Where its words leave it in doubt whether a question is on another subject (风水怎么治), the books decide."""
    if intent.beyond != Scope.OTHER or intent.modern_words or not _IN_DOUBT[0] <= intent.beyond_odds < _IN_DOUBT[1]:
        return intent
    best = max((hit.score for hit in search(intent, (), snapshot, 1).hits), default=_UNANSWERED)
    if best >= _ANSWERED:
        return replace(intent, beyond_odds=0.0, modern_odds=0.0)
    is_on_nothing = best <= _UNANSWERED and all(topic.kind == "term" for topic in intent.topics)
    return replace(intent, beyond_odds=1.0) if is_on_nothing else intent


def refusal(intent: Intent, snapshot: Snapshot, *, by_words: bool) -> Reply | None:
    """Declines what the library can be seen to lack. `by_words` also declines what seems beyond the old books."""
    respelled = intent.respelled
    # A typo may have hidden an emergency from the first look.
    if respelled.changes and (reply := immediate_reply(respelled.text)) and reply.status == "emergency":
        return reply
    if by_words and respelled.is_english and not respelled.changes and not in_library(respelled.text, snapshot):
        return Reply("abstained", WHAT_WOULD_WORK)
    # A model may still find an examination's answer in the books that the missing one drew on.
    if intent.missing_books and not intent.books and (by_words or not intent.options):
        return Reply("abstained", no_such_book(intent.missing_books[0], snapshot))
    if intent.unknown_names:
        return Reply("abstained", no_such_name(intent.unknown_names[0], snapshot))
    if by_words and intent.is_beyond and not _is_in_own_books(intent, snapshot):
        return Reply("abstained", _BEYOND[intent.beyond] + _classical_neighbour(intent))
    return None


def _classical_neighbour(intent: Intent) -> str:
    """For a modern diagnosis: what the books have that is like it, and how to ask about that."""
    topic = next(iter(intent.topics), None)
    if intent.beyond != Scope.MODERN or not (topic and topic.modern and topic.spellings) or triage(intent.question):
        return ""
    name = topic.spellings[0]
    return (
        f"\n“{topic.said}”请按医生的安排复查和治疗，不要用中药代替。"
        f"古籍里相近的是“{name}”（{topic.gloss}），二者并不等同；想看古书的说法，可以问“{name}是怎么回事”。"
    )


def _is_in_own_books(intent: Intent, snapshot: Snapshot) -> bool:
    """A user's notes may well speak of what the old books cannot."""
    own = [stored.book for stored in snapshot.books if stored.book.origin == "user"]
    longest = max(intent.phrases, key=len, default="")
    words = (intent.question, *[longest] * (len(longest) > 2))
    return bool(own) and any(next(snapshot.containing(phrase, own), None) for phrase in words)


def in_place_of_an_answer(intent: Intent) -> str:
    """Where a model has found nothing either, and there is more to say than that."""
    if is_english(intent.question):
        return "Nothing in the library's old books answers this. For a medical question, ask a doctor or pharmacist."
    return _BEYOND[intent.beyond] if intent.is_beyond else ""
