"""What is looked up before a model is first called, so that it can usually answer at once."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...question.intent import Intent, Kind
from ...question.understand import understand
from ..context import Context
from ..policy import CALLS_PER_STEP, Call
from ..registry import planned_calls


def opening_calls(context: Context) -> tuple[Call, ...]:
    """The fact tools that the policy with no model would call, and a search; for each part of a compound question."""
    intent = context.intent
    if intent.is_beyond or (intent.respelled.is_english and not intent.respelled.changes):
        # Only the model can tell what to search for, if anything.
        return ()
    if intent.respelled.is_english:
        intent = replace(intent, question=intent.respelled.text)
    parts = [understand(part, context.snapshot, context.books) for part in intent.parts] or [intent]
    facts = [call for part in parts for call in _fact_calls(part)]
    searches = [Call("searchClassicChunks", {"query": part.question}) for part in parts][: CALLS_PER_STEP // 2]
    return (*facts[: CALLS_PER_STEP - len(searches)], *searches)


def _fact_calls(intent: Intent) -> Iterator[Call]:
    yield from (Call(name, arguments) for name, arguments in planned_calls(intent))
    if intent.kind == Kind.MEANING and (intent.clauses or any(topic.kind == "saying" for topic in intent.topics)):
        yield Call("commentators", {"question": intent.question})
