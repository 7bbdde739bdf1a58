"""Other ways to put a question, for when its first reading found nothing convincing."""

from msgspec.structs import replace

from ..lexicon import lexicon, normalize
from .intent import OF_THE_ILL, Intent
from .resemblance import concept_likeness
from .subjects import Match

_MOST, _LEAST_LIKENESS = 1, 0.22


def rewordings(intent: Intent) -> list[Intent]:
    """The question with each of the subjects that it sounds most like, and that have not been searched for."""
    if any(topic.is_remedy or topic.kind == "saying" for topic in intent.topics[:1]):
        return []
    known, likeness = lexicon(), concept_likeness(normalize(intent.question))
    concepts = [*known.doctrines, *(known.complaints if intent.kind in OF_THE_ILL or not intent.topics else ())]
    tried = {topic.name for topic in intent.topics}
    nearest = sorted((concept for concept in concepts if concept.name not in tried), key=lambda c: -likeness[c])[:_MOST]
    topics = (Match(concept, {"likeness": likeness[concept]}).topic(intent.question) for concept in nearest)
    return [replace(intent, topics=(topic,)) for topic in topics if topic.likeness >= _LEAST_LIKENESS]
