"""Gate 2, relevance: passages that do not bear on the question never reach the answer."""

from collections.abc import Sequence

from ...question.intent import Intent, Kind
from ...search.rank import Hit
from .exam import bearing_on_options

# In log odds: the least that the best passage must score, and how far below it another may be.
LEAST_SCORE, _RANGE = -3.0, 6.0
# From this score a passage counts even if it never names the subject, as one that goes on from the last may not.
_SURE = 3.0


def relevant(intent: Intent, hits: Sequence[Hit]) -> list[Hit]:
    if intent.options:
        return bearing_on_options(intent, hits)
    if intent.kind in (Kind.CLAUSE, Kind.CHAPTER):
        return [hit for hit in hits if hit.named]
    allowed = [hit for hit in hits if _may_bear_on(intent, hit)]
    least = max(LEAST_SCORE, max((hit.score for hit in allowed), default=0) - _RANGE)
    return [hit for hit in allowed if hit.score >= least or hit.named or _names_the_subject(intent, hit)]


def _names_the_subject(intent: Intent, hit: Hit) -> bool:
    # The scorer learned on the classics, and may think little of a line from someone's own notes.
    return bool(intent.topics and intent.topics[0].said and hit.feature("term")) or has_the_saying(intent, hit)


def has_the_saying(intent: Intent, hit: Hit) -> bool:
    return any(topic.kind == "saying" and topic.terms[0] in hit.passage.key for topic in intent.topics[:1])


def _may_bear_on(intent: Intent, hit: Hit) -> bool:
    passage = hit.passage
    if (intent.books and passage.book not in intent.books) or (passage.front_matter and "目录" in passage.heading):
        return False
    # Something named outright must be there: a passage that is merely like it is about something else.
    if intent.topics and (intent.topics[0].is_remedy or intent.topics[0].kind == "saying") and hit.score < _SURE:
        return hit.named or hit.feature("terms in passage") + hit.feature("heading") + hit.feature("entry") > 0
    return hit.named or hit.feature("terms in passage") + hit.feature("heading") + hit.feature("words in passage") > 0
