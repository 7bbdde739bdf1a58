"""Whether the evidence is enough for the kind of question, and what to search for if it is not."""

from collections.abc import Sequence

from ..question.intent import Intent, Kind
from ..search.gaps import ALL_BOOKS, Gap
from ..search.rank import Hit
from ..store import Snapshot


def find_gaps(intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> list[Gap]:
    """`hits` are those that bear on the question."""
    gaps = []
    for index, topic in enumerate(intent.topics):
        own = [hit for hit in hits if hit.fits[index]]
        name = topic.said or topic.name
        if intent.kind == Kind.COMPARISON and not own:
            gaps.append(Gap(name, name))
        elif index > 0:
            continue
        elif topic.kind == "saying" and intent.books and not own:
            gaps.append(Gap("这句话的出处", f"“{name}”", ALL_BOOKS))
        elif topic.kind == "complaint" and (
            len(own) < 3 or (not intent.books and len({h.passage.book for h in own}) < 3)
        ):
            gaps.append(Gap(f"更多论及{name}的段落", " ".join(topic.terms[1:] or topic.terms)))
    if not hits and not gaps and intent.phrases:
        gaps.append(Gap("切题的段落", max(intent.phrases, key=len)))
    return gaps
