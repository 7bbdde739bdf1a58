"""Gate 2, relevance: passages that do not bear on the question never reach the answer."""

from collections.abc import Sequence

from ...question.intent import Intent, Kind
from ...search.rank import Hit, closeness
from .exam import bearing_on_options

ON_TOPIC = 0.25
# With no topic to go by, a passage must share this much of the question's wording and meaning.
CLOSE = 0.46
# Less is needed when the question itself speaks of the old books.
CLOSE_IF_CLASSICAL = 0.36


def relevant(intent: Intent, hits: Sequence[Hit]) -> list[Hit]:
    if intent.options:
        return bearing_on_options(intent, hits)
    best = max(map(closeness, hits), default=0)
    # Once one passage shows that the books speak of this, others nearly as close may stand beside it.
    close = CLOSE_IF_CLASSICAL if intent.classical and not intent.topics else CLOSE
    enough = max(best * 0.8, close * 0.8) if best >= close else close
    return [hit for hit in hits if _bears_on(intent, hit, enough)]


def _bears_on(intent: Intent, hit: Hit, enough: float) -> bool:
    passage = hit.passage
    if intent.kind == Kind.CLAUSE:
        return hit.named
    if intent.books and passage.book not in intent.books:
        return False
    if intent.sections and any(passage.row in section.rows for section in intent.sections):
        return True
    if passage.front_matter and passage.section and "目录" in passage.heading:
        return False
    if max(hit.fits, default=0) >= ON_TOPIC or hit.named:
        return True
    # Something named outright must be there: a passage that is merely like it is about something else.
    named_outright = bool(intent.topics) and (intent.topics[0].is_remedy or intent.topics[0].kind == "saying")
    return not named_outright and closeness(hit) >= enough
