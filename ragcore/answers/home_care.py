"""What to do at home and when to see a doctor, for someone who asks about a complaint."""

from ..lexicon.everyday import has_any
from ..lexicon.home_care import care_for, home_care
from ..question.intent import Intent, Kind, Topic
from ..regex import regex
from ..safety.asker import is_by_a_classical_name, is_own_complaint
from ..safety.situations import situation
from ..safety.triage import triage
from ..safety.warnings import hazards
from ..safety.wordlists import is_english
from ..store import Snapshot
from ..text import key, simplify
from .cautions import is_only_warned
from .draft import Draft

_ASKS_FOR_HELP = (Kind.TREATMENT, Kind.CAUSE, Kind.CASE, Kind.POINTS, Kind.NEXT_STEP, Kind.GENERAL)
# For them the general signs to watch for would come too late.
_NEED_THEIR_OWN = ("pregnant", "baby")
_MUST_ASK_FIRST = ("young", "nursing", "chronic", "kidney", "liver", "cancer", "bleeder", "modern_drug")
_OF_A_PATIENT = ("own", "may_i", "what_to_do", *_MUST_ASK_FIRST)
_OF_A_TEXTBOOK = "治疗 禁忌 证治 论治 原则 病因 分型 分类 特点 要点 鉴别 传变 证候 临床 哪些 如何 为何"
_ASK_FIRST = "\n孩子、哺乳期、有慢性病或正在用药的人，请先问医生。"
_SEE_THEIR_OWN = "何时就医：孕妇和婴幼儿不舒服，请尽早让产科或儿科医生看，不要自己用药；发烧、出血或精神差，当天就去。"
_SEE_ANYONE = "何时就医：没查过原因、几天不见好或反复出现，请看医生；突然加重，或有高烧、剧痛、出血、气急，马上就医。"
_KEEP_TO_THE_PLAN = "何时就医：已经查出的病，请按医生的安排治疗和复查，想用中药先告诉医生；症状加重就提前去看。"
_FOR_ADULTS = "喝酒 饮酒 烟酒 和酒 戒酒 限酒 戒烟 吸烟 咖啡 浓茶 开车 同房 壮阳 做家务"
_CLAUSE = regex("[^，；]+[，；]?")
_SURE = 0.9


def advice(draft: Draft, intent: Intent, snapshot: Snapshot) -> str:
    """Empty for a scholar, and wherever a red flag or a grave warning has already said what to do."""
    complaints = [topic for topic in intent.topics if topic.kind == "complaint"]
    if intent.kind not in _ASKS_FOR_HELP or is_english(intent.question) or not is_own_complaint(intent):
        return ""
    said = situation(intent.question)
    if intent.books or "pet" in said:
        return ""
    if intent.everyday and not any(topic.said or not intent.everyday.custom for topic in complaints):
        return ""
    if triage(intent.question) or any(hazard.stands_alone for hazard in hazards(intent, snapshot)):
        return ""
    if is_only_warned(intent, snapshot):
        return ""
    needs_their_own = any(group in said for group in _NEED_THEIR_OWN)
    topic = _likeliest(complaints, intent.question) if complaints else None
    # 湿温 is filed under a complaint of today, whose care is not its own. With no sign of a patient, a student asks.
    is_bookish = topic and is_by_a_classical_name(topic) and has_any(_OF_A_TEXTBOOK, key(intent.question))
    if is_bookish and not needs_their_own and said.keys().isdisjoint(_OF_A_PATIENT):
        return ""
    care = care_for(topic.name) if topic else None
    if needs_their_own and (not care or care.is_general):
        return _SEE_THEIR_OWN
    if not topic or not care:
        return _SEE_ANYONE * ("own" in said or "young" in said)
    # A diagnosis is more than the complaint that it is filed under, and a case more than one that was guessed in it.
    if topic.modern and topic.said != topic.name:
        return _KEEP_TO_THE_PLAN if topic.name in home_care() else f"何时就医：{care.see_a_doctor}。"
    if draft.matches and not topic.said and topic.odds < _SURE:
        return _SEE_ANYONE
    at_home = _for_a_child(care.at_home) if care.is_general and "young" in said else care.at_home
    return (
        f"{_as_told(topic)}的一般建议（今天的常识，由模型整理，不是古籍的话）\n"
        + f"{'在家' if topic.name in home_care() else '眼下'}：{at_home}。\n" * bool(at_home)
        + f"何时就医：{care.see_a_doctor}。"
        + _ASK_FIRST * (care.is_general and any(group in said for group in _MUST_ASK_FIRST))
    )


def _for_a_child(at_home: str) -> str:
    return "".join(clause for clause in _CLAUSE.findall(at_home) if not has_any(_FOR_ADULTS, clause)).rstrip("，；")


def _likeliest(complaints: list[Topic], question: str) -> Topic:
    """A complaint that is told first, and by its name, leads: 感冒了流清鼻涕 is a cold, and not hay fever."""
    chief = complaints[0]
    if chief.name not in home_care():
        return chief
    first = min(complaints, key=lambda topic: question.find(topic.said) if topic.said else len(question))
    return first if first.said == first.name and chief.said != chief.name else chief


def _as_told(topic: Topic) -> str:
    """Sneezing is filed under 过敏性鼻炎, but to head the advice so would be to diagnose it."""
    said = simplify(topic.said)
    return said if said and said not in topic.name else topic.name
