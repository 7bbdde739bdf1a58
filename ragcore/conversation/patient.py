"""What was told of a person, and holds in later turns: pregnancy, age, a standing disease or drug, a red flag."""

import re

from msgspec import Struct, field

from ..question.intent import OF_THE_ILL, Intent, Kind
from ..regex import regex
from ..safety.asker import is_study
from ..safety.situations import situation
from ..safety.triage import triage
from ..text import NUMERAL, simplify
from .words import people

_AGES = {"newborn": "新生儿", "infant": "婴幼儿", "child": "儿童", "elderly": "老人"}
_STATES = {"pregnant": "孕妇", "conceiving": "正在备孕", "nursing": "哺乳期", "postpartum": "产后"}
# These are carried in the asker's own word.
_STANDING = (
    "hypertension",
    "heart",
    "kidney",
    "liver",
    "diabetes",
    "cancer",
    "epilepsy",
    "asthma",
    "thyroid",
    "g6pd",
    "bleeder",
    "treatment",
)
_AGE = regex(rf"(?:{NUMERAL}|两|半)多?周?岁")
_IS_SO = regex("怀孕[了\\d一二两三四五六七八九]|怀[了着上]|[正还]在")
_NOT_PREGNANT = regex("(?:没有?|未|不是)(?:怀孕|怀上|孕妇)|已经生[了完]")
_MYSELF_ALONE = regex("我自己|我本人|(?<![给帮诉问])我(?:也|呢|最近|能|可以)")
# What someone may act on. The rest is about the texts.
_OF_USE = (
    *OF_THE_ILL,
    Kind.INDICATION,
    Kind.DIRECTIONS,
    Kind.CAUTION,
    Kind.TOGETHER,
    Kind.LOCATION,
    Kind.COMPOSITION,
    Kind.MODIFICATION,
)
_SELF, _STRANGER = "self", "stranger"


class Person(Struct):
    # Words for what holds of them, by its group in situations.toml.
    facts: dict[str, str] = field(default_factory=dict)
    # The question that raised an alarm.
    alarm: str = ""
    # One that only might have told of a danger. It holds until the talk begins anew.
    doubt: str = ""


class Patients(Struct):
    everyone: dict[str, Person] = field(default_factory=dict)
    current: str = _SELF

    @property
    def person(self) -> Person:
        return self.everyone.setdefault(self.current, Person())

    def hear(self, message: str, question: str, intent: Intent) -> None:
        """`question` is the message in full, and `intent` its reading."""
        text, said = simplify(message), situation(message)
        danger = triage(question)
        is_of_someone = "own" in said or "patient" in said or _AGE.search(text) or _IS_SO.search(text)
        if intent.options or not (is_of_someone or danger or (intent.kind in OF_THE_ILL and not intent.books)):
            return
        self._turn_to(text)
        facts = self.person.facts
        if _AGE.search(text):
            for group in _AGES:
                facts.pop(group, None)
        if _NOT_PREGNANT.search(text):
            facts.pop("pregnant", None)
        # In 不是5岁，是15岁 only the end holds.
        said = situation(re.sub("不是[^，,是]*", "", text))
        groups = [group for group in _AGES if group in said][:1] + [group for group in _STATES if group in said]
        facts |= {group: (_AGES | _STATES)[group] for group in groups}
        facts |= {group: "在用" * (group == "treatment") + said[group] for group in _STANDING if group in said}
        if danger and danger.books != "answer":
            self.person.alarm = self.person.alarm or question
        elif danger and not is_study(intent):
            self.person.doubt = question

    def _turn_to(self, text: str) -> None:
        named = [term.meaning for term in people().find(text)]
        # The child that a mother carries or feeds is not the patient.
        is_a_mother = not _STATES.keys().isdisjoint([*self.person.facts, *situation(text)])
        if is_a_mother and not _AGE.search(text):
            named = [who for who in named if who != "child"]
        if named:
            self.current = named[0]
            if self.current == _STRANGER:
                self.everyone.pop(_STRANGER, None)
        elif _MYSELF_ALONE.search(text) or re.match("我(?:正?在?备孕|怀|[今刚有在]|\\d)", text):
            self.current = _SELF

    def with_what_holds(self, question: str, intent: Intent, *, follows: bool) -> str:
        """The question, and in brackets what it does not itself say of the person."""
        said = situation(question)
        facts = [words for group, words in self.person.facts.items() if group not in said]
        return f"{question}（{'，'.join(facts)}）" if facts and _may_be_acted_on(intent, follows) else question

    def alarm(self, intent: Intent, *, follows: bool) -> str:
        """The earlier question whose warning is to stand above this one's answer."""
        if not follows:
            self.person.doubt = ""
        return (self.person.alarm or self.person.doubt) if _may_be_acted_on(intent, follows) else ""


def _may_be_acted_on(intent: Intent, follows: bool) -> bool:
    said = situation(intent.question)
    if intent.options or intent.clauses:
        return False
    is_open = intent.kind == Kind.GENERAL and (follows or any(topic.kind != "doctrine" for topic in intent.topics))
    return intent.kind in _OF_USE or is_open or "own" in said or "may_i" in said
