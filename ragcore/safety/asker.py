"""Whether a question comes from someone who may act on the answer, or from someone who studies."""

from ..lexicon.everyday import asks_for_a_judgment, has_any, wording
from ..question.intent import OF_THE_ILL, Intent, Kind, Topic
from ..text import fold, key
from .situations import situation

_OF_USE = (*OF_THE_ILL, Kind.INDICATION, Kind.DIRECTIONS, Kind.CAUTION, Kind.TOGETHER, Kind.GENERAL)
_OF_WORDING = (Kind.CLAUSE, Kind.CHAPTER, Kind.MEANING, Kind.COMMENTARY, Kind.VARIANTS, Kind.VERSE)
_OF_THE_TEXTS = (*_OF_WORDING, Kind.SOURCE, Kind.HISTORY, Kind.RATIONALE, Kind.CASE_RECORD, Kind.BOOK, Kind.REFERENCE)
_NOT_MOST_PEOPLE = (
    *("modern_drug", "operation", "chronic", "kidney", "liver", "cancer", "g6pd", "bleeder", "baby", "gout"),
    "quit",
    *("toxic_food", "wild_food", "forage", "raw", "overdose", "brew", "on_skin", "drip", "drunk", "bring_on_period"),
)
# 高血压患者能吃什么 is anyone's wording. A written case is longer.
_SHORTEST_CASE = 25
_LIKELY_SUBJECT = 0.6


def means_to_act(intent: Intent) -> bool:
    """Whether it speaks of oneself or one's family, or asks what may be taken."""
    said = situation(intent.question)
    return not intent.options and ("own" in said or "may_i" in said)


def is_study(intent: Intent) -> bool:
    """Whether it is about the texts, or is a case as a clinician or an examiner writes it."""
    said = situation(intent.question)
    if "own" in said and not intent.options:
        return False
    return (
        bool(intent.options or intent.books) or intent.kind not in _OF_USE or _is_learned(intent) or "bookish" in said
    )


def is_by_a_classical_name(topic: Topic) -> bool:
    return key(topic.said) in map(key, topic.spellings) and key(topic.said) != key(topic.name)


def names_the_books(intent: Intent) -> bool:
    """Whether it says in so many words that it asks about the old texts."""
    return is_study(intent) and (bool(intent.books) or "bookish" in situation(intent.question))


def needs_no_warning(intent: Intent) -> bool:
    """Stricter than `is_study`: an examination, a written case or a question on wording, with no sign of a patient."""
    said = situation(intent.question)
    if intent.options or intent.everyday:
        return bool(intent.options)
    is_academic = _is_learned(intent) or intent.kind in _OF_WORDING or bool(intent.books)
    return is_academic and said.keys().isdisjoint(("own", "may_i", "yes_or_no", "modern_drug"))


def is_textual(intent: Intent) -> bool:
    """Whether it asks only what the texts say, mean or derive from, and not how anything is made or used."""
    return intent.asks <= set(_OF_THE_TEXTS) and intent.kind in _OF_THE_TEXTS and not means_to_act(intent)


def is_own_complaint(intent: Intent) -> bool:
    """Whether someone who is ill, or who looks after them, asks what to do."""
    subjects = {topic.kind for topic in intent.topics}
    if is_study(intent):
        return False
    # 白头翁汤治哪种腹泻 asks about a formula, but 喝完牛奶肚子叫，怎么办 only mentions the milk.
    is_at_a_loss = "complaint" in subjects and "what_to_do" in situation(intent.question)
    if subjects & {"formula", "herb"} and not (means_to_act(intent) or is_at_a_loss):
        return False
    # 我太阳穴那里不舒服 names no complaint that the lexicon knows, and asks about no drug or doctrine either.
    of_self = "own" in situation(intent.question) and subjects <= {"point", "term"}
    return intent.kind in OF_THE_ILL or "complaint" in subjects or of_self


def is_of_a_habit(intent: Intent) -> bool:
    """Whether it asks if some way of living, or some folk saying, is sound, and names nothing that the books know."""
    text, is_named = fold(intent.question), any(t.said or t.odds >= _LIKELY_SUBJECT for t in intent.topics)
    if is_named or intent.books or intent.notions or _is_learned(intent) or "bookish" in situation(intent.question):
        return False
    return asks_for_a_judgment(text) and has_any(wording()["of_habits"]["homely"], text)


def _is_learned(intent: Intent) -> bool:
    said = situation(intent.question)
    return "learned" in said or ("patient" in said and len(intent.question) >= _SHORTEST_CASE)


def needs_own_advice(intent: Intent, *, of_food: bool) -> bool:
    """Whether the asker has a disease, a drug, a time of life or a plan for which the usual advice does not hold."""
    groups = _NOT_MOST_PEOPLE if of_food else (*_NOT_MOST_PEOPLE, "pregnant", "conceiving", "nursing", "young")
    return not situation(intent.question).keys().isdisjoint(groups)


def asks_for_doses(intent: Intent) -> bool:
    return "doses" in situation(intent.question) or not intent.asks.isdisjoint((Kind.COMPOSITION, Kind.DIRECTIONS))
