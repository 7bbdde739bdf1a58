"""What the evidence still lacks, and what to search for to get it."""

from collections.abc import Sequence

from ..question.intent import Intent, Kind
from ..search.gaps import ALL_BOOKS, Gap
from ..search.rank import Hit
from ..text import key

# With no passage that scores this, other words are worth a try.
CONVINCING = 1.5
# A side of a comparison counts as covered if one of the best few passages is about it.
_BEST_FEW = 2


def find_gaps(intent: Intent, hits: Sequence[Hit]) -> list[Gap]:
    """`hits` are ranked for the question. A gap with no query calls for a rewording."""
    if intent.kind == Kind.COMPARISON:
        told = "".join(key(hit.passage.text[slice(*hit.span)]) for hit in hits[:_BEST_FEW])
        lacking = (topic for topic in intent.topics if not any(term in told for term in topic.terms))
        return [Gap(topic.said or topic.name, topic.said or topic.name) for topic in lacking]
    for topic in intent.topics[:1]:
        if topic.kind == "saying" and intent.books and not any(topic.terms[0] in hit.passage.key for hit in hits):
            return [Gap("这句话的出处", intent.question, ALL_BOOKS)]
    return [] if hits and hits[0].score >= CONVINCING else [Gap("切题的段落", "")]
