"""What is out of proportion to an everyday complaint: the words and the drugs of a grave illness."""

from ..books import Book
from ..lexicon.home_care import home_care
from ..question.intent import Intent, Topic
from ..regex import regex
from ..store import Snapshot
from ..text import key
from .asker import is_own_complaint
from .hidden import mentions
from .substances import Grade

# Cholera, collapse, and a prognosis of death. 死血 and 死肌 are only old blood and numb flesh.
_GRAVE = regex("霍乱|回阳|亡阳|厥逆|暴脱|[肾心肝脾肺胃]绝|难[救治起]|不[救治]|不可[救治]|危[症证候笃]|死(?![血肌])")
# Its grade is lower because it is processed, but it is still the drug of rescue.
_ACONITE = "附子"


def everyday_complaint(intent: Intent) -> Topic | None:
    """The chief complaint of someone who asks for themselves, if it is one that people look after at home."""
    chief = next((topic for topic in intent.topics if topic.kind == "complaint"), None)
    return chief if chief and is_own_complaint(intent) and chief.name in home_care() else None


def is_too_grave(text: str, intent: Intent) -> bool:
    """A word that is one of the complaint's own names does not count: 霍乱 is also plain vomiting with diarrhoea."""
    if not (topic := everyday_complaint(intent)):
        return False
    told = "，".join((key(intent.question), *topic.terms))
    return any(word not in told for word in _GRAVE.findall(key(text)))


def is_too_harsh(text: str, intent: Intent, snapshot: Snapshot, book: Book) -> bool:
    """Whether it names a strongly toxic drug, or a formula that holds one."""
    if not everyday_complaint(intent):
        return False
    drugs = (mention.substance for mention in mentions(text, snapshot, book))
    return any(drug.grade >= Grade.TOXIC or drug.name == _ACONITE for drug in drugs)
