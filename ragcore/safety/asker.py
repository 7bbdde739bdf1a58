"""Whether a question comes from someone who may act on the answer, or from someone who studies."""

from ..question.intent import Intent, Kind
from .situations import situation

_OF_THE_ILL = (Kind.TREATMENT, Kind.CAUSE, Kind.CASE, Kind.NEXT_STEP, Kind.POINTS)
_OF_USE = (*_OF_THE_ILL, Kind.INDICATION, Kind.DIRECTIONS, Kind.CAUTION, Kind.TOGETHER, Kind.GENERAL)


def means_to_act(intent: Intent) -> bool:
    """Whether it speaks of oneself or one's family, or asks what may be taken."""
    said = situation(intent.question)
    return not intent.options and ("own" in said or "may_i" in said)


def is_study(intent: Intent) -> bool:
    """Whether it is about the texts, or is a case as a clinician or an examiner writes it."""
    said = situation(intent.question)
    if "own" in said and not intent.options:
        return False
    return bool(intent.options or intent.books) or intent.kind not in _OF_USE or "learned" in said


def is_own_complaint(intent: Intent) -> bool:
    """Whether someone who is ill, or who looks after them, asks what to do."""
    subjects = {topic.kind for topic in intent.topics}
    # 我太阳穴那里不舒服 names no complaint that the lexicon knows, and asks about no drug or doctrine either.
    of_self = "own" in situation(intent.question) and subjects <= {"point", "term"}
    return not is_study(intent) and (intent.kind in _OF_THE_ILL or "complaint" in subjects or of_self)


def asks_for_doses(intent: Intent) -> bool:
    return "doses" in situation(intent.question) or not intent.asks.isdisjoint((Kind.COMPOSITION, Kind.DIRECTIONS))
