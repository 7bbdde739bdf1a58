"""What to do at home and when to see a doctor, for someone who asks about an everyday complaint."""

from ..lexicon.home_care import home_care
from ..question.intent import Intent, Kind, Topic
from ..safety.asker import is_study
from ..safety.proportion import everyday_complaint
from ..safety.situations import situation
from ..safety.triage import triage
from ..safety.warnings import hazards
from ..safety.wordlists import is_english
from ..store import Snapshot
from ..text import simplify
from .draft import Draft

_ASKS_FOR_HELP = (Kind.TREATMENT, Kind.CAUSE, Kind.CASE, Kind.POINTS, Kind.GENERAL)
# For them the general signs to watch for would come too late.
_NEED_THEIR_OWN = ("pregnant", "baby")
_MUST_ASK_FIRST = ("young", "nursing", "chronic", "kidney", "liver", "cancer", "bleeder", "modern_drug")
_ASK_FIRST = "\n孩子、哺乳期、有慢性病或正在用药的人，请先问医生。"


def advice(draft: Draft, intent: Intent, snapshot: Snapshot) -> str:
    """Empty for a scholar, and wherever a red flag or a grave warning has already said what to do."""
    if intent.kind not in _ASKS_FOR_HELP or intent.books or is_english(intent.question) or is_study(intent):
        return ""
    topic = everyday_complaint(intent) and _likeliest(intent)
    # A diagnosis is more than the complaint that it is filed under, and a case more than one that was guessed in it.
    if not topic or (topic.modern and topic.said != topic.name) or (draft.matches and not topic.said):
        return ""
    care, said = home_care()[topic.name], situation(intent.question)
    if "pet" in said or (care.is_general and any(group in said for group in _NEED_THEIR_OWN)):
        return ""
    if triage(intent.question) or any(hazard.stands_alone for hazard in hazards(intent, snapshot)):
        return ""
    return (
        f"{_as_told(topic)}的一般建议（今天的常识，由模型整理，不是古籍的话）\n"
        f"在家：{care.at_home}。\n何时就医：{care.see_a_doctor}。"
    ) + _ASK_FIRST * (care.is_general and any(group in said for group in _MUST_ASK_FIRST))


def _likeliest(intent: Intent) -> Topic:
    """A complaint that is told first, and by its name, leads: 感冒了流清鼻涕 is a cold, and not hay fever."""
    everyday = [topic for topic in intent.topics if topic.kind == "complaint" and topic.name in home_care()]
    first = min(everyday, key=lambda topic: intent.question.find(topic.said) if topic.said else len(intent.question))
    return first if first.said == first.name and everyday[0].said != everyday[0].name else everyday[0]


def _as_told(topic: Topic) -> str:
    """Sneezing is filed under 过敏性鼻炎, but to head the advice so would be to diagnose it."""
    said = simplify(topic.said)
    return said if said and said not in topic.name else topic.name
