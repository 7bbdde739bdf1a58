"""Where safety enters an answer: warnings above it, and notes below."""

from collections.abc import Iterator

from ..lexicon import lexicon
from ..notes import Note
from ..question.intent import Intent, Kind
from ..safety.emergency import caution
from ..safety.notes import safety_notes
from ..store import Snapshot
from ..text import fold
from .draft import Draft


def warnings(draft: Draft, intent: Intent, snapshot: Snapshot) -> Iterator[str]:
    """What must be read before the books' words, which may praise what is now known to harm."""
    if intent.kind not in (Kind.SOURCE, Kind.CLAUSE, Kind.CHAPTER):
        yield from filter(None, [caution(intent.question)])
    pregnant = "pregnant" in intent.who
    if Kind.CAUTION in intent.asks or pregnant:
        notes = safety_notes([" ".join(topic.name for topic in intent.topics if topic.is_remedy)], pregnant=pregnant)
        yield from (f"按今天的认识：{n.text}" for n in notes if n.kind in ("toxic_herb", "pregnancy", "incompatible"))
    if pregnant and intent.topics and intent.topics[0].kind == "complaint":
        yield "孕期不适请先看产科，不要自行用药。"
    if any(word in fold(intent.question) for word in lexicon().words["stopping"]):
        yield "不要自行停用或更换医生开的药；古籍回答不了这个问题，以下只是书中的记载。"


def safety_remarks(draft: Draft, intent: Intent, snapshot: Snapshot) -> list[Note]:
    asked = [topic.name for topic in intent.topics if topic.is_remedy]
    entries = sorted({quote.passage.entry for quote in draft.quotes})
    said = [*(quote.text for quote in draft.quotes), *(claim.statement for claim in draft.claims)]
    return safety_notes([*asked, *said, *entries], pregnant="pregnant" in intent.who)
