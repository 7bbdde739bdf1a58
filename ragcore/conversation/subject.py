"""What a turn was about."""

import re

from msgspec import Struct

from ..answers.answer import Answer
from ..lexicon.channels import point_names
from ..question.intent import OF_THE_ILL, Intent, Kind
from ..question.wording import is_asking
from ..regex import regex
from ..safety.triage import triage
from ..text import fold
from .message import SORTS, SOURCES, Message, Sort

_LONGEST_NAME = 10
_OF_A_TEXT = (Kind.CLAUSE, Kind.CHAPTER, Kind.SOURCE, Kind.COMMENTARY, Kind.VARIANTS, Kind.MEANING)
_REQUEST = regex(
    r"[，,。\s]*(?:请问|那)?(?:应该|可以|[该能要宜])?"
    r"(?:(?:怎么|如何|咋)(?:治疗|调理|处理|辨证|[治办调])|[用吃喝开选]点?(?:什么|啥|哪个|何)(?:方子|方剂|中药|[方药])?)"
    r"(?:比较)?好?[呢啊呀]?\W*$"
)


class Subject(Struct, frozen=True):
    sort: Sort
    # As a question would name it. Of a case, all that was told.
    words: str
    # Of a comparison.
    sides: tuple[str, ...] = ()


def subject_of(message: Message, intent: Intent, answer: Answer) -> Subject:
    topics, told = intent.topics, without_its_request(message.text)
    # After an emergency, a red flag or a case, 那怎么办 is about all that was told.
    if triage(message.text) or intent.kind == Kind.CASE or answer.matches:
        return Subject(Sort.CASE, told)
    if intent.clauses:
        return Subject(Sort.TEXT, _with_its_part(intent))
    if quoted := message.named(Sort.TEXT):
        return Subject(Sort.TEXT, quoted[0].said)
    if intent.kind == Kind.COMPARISON and topics:
        sides = tuple(topic.said or topic.name for topic in topics)
        return Subject(SORTS.get(topics[0].kind, Sort.IDEA), "和".join(sides), sides)
    if topics and topics[0].kind == "saying":
        return Subject(Sort.TEXT, f"“{topics[0].said}”")
    if len(points := [name.said for name in message.named(Sort.POINT)]) > 1:
        return Subject(Sort.POINT, "配".join(points), tuple(points))
    # After 脾经的井穴, 在哪 is asked of 隐白.
    if intent.kind == Kind.CHANNEL_POINTS and len(points := points_told(answer)) == 1:
        return Subject(Sort.POINT, points[0])
    if topics and topics[0].is_remedy:
        return Subject(SORTS[topics[0].kind], topics[0].said or topics[0].name)
    if topics and topics[0].kind == "complaint" and (topics[0].said or intent.kind in OF_THE_ILL):
        if not is_asking(told) and not message.named(*SOURCES):
            return Subject(Sort.COMPLAINT, told)
        return Subject(Sort.COMPLAINT, _with_its_qualifier(topics[0].said, message) or topics[0].name)
    # 心下痞按之濡 is someone's complaint, though the lexicon has no name for it.
    if intent.kind == Kind.TREATMENT and not is_asking(told) and not message.named(*SOURCES):
        return Subject(Sort.COMPLAINT, told)
    if intent.kind in (Kind.BOOK, Kind.REFERENCE, Kind.CHAPTER) and message.named(Sort.SOURCE):
        sections = [f"《{section.book.title}·{section.path[-1]}》" for section in intent.sections]
        return Subject(Sort.SOURCE, (sections or [message.named(Sort.SOURCE)[0].said])[0])
    stretches = message.sentence.stretches
    words = message.text[stretches[0].start : stretches[-1].end].removeprefix("论") if stretches else ""
    is_a_saying = intent.kind in _OF_A_TEXT and len(words) > _LONGEST_NAME // 2
    return Subject(Sort.TEXT, f"“{words}”") if is_a_saying else Subject(Sort.IDEA, _head(words, message))


def points_told(answer: Answer) -> list[str]:
    return list(dict.fromkeys(point.name for _, _, point in point_names().find(fold(answer.summary))))


def _head(words: str, message: Message) -> str:
    """Without what was asked of it: 弦脉 of 弦脉的体状诗, but all of 肺经的五输穴."""
    ends = [words.index(name.said) + len(name.said) for name in message.subjects if name.said in words]
    if not ends:
        first = message.first_words.removeprefix("论")
        # The verb of 肾主什么 and 痉病分几种 is no part of the name.
        if re.search(f"{re.escape(first)}(?<=[主分])(?:什么|哪|几|为)", message.text) and len(first) > 1:
            return first[:-1]
        return first if len(first) > 1 else words
    # 百合病 is no herb.
    head = words[: ends[-1]]
    return head + "病" * (f"{head}病" in message.text and bool(message.named(Sort.HERB)))


def _with_its_qualifier(said: str, message: Message) -> str:
    """阴虚失眠 is more than 失眠."""
    stretches = (message.sentence.said(stretch).removeprefix("论") for stretch in message.sentence.stretches)
    return next((words for words in stretches if said and words.endswith(said) and len(words) <= _LONGEST_NAME), said)


def _with_its_part(intent: Intent) -> str:
    """温病条辨 numbers each of its parts from one."""
    clause, parts = intent.clauses[0], [part for part in ("上焦", "中焦", "下焦") if part in intent.question]
    return f"《{clause.book.title}》{parts[0]}篇第{clause.number}条" if parts else str(clause)


def without_its_request(question: str) -> str:
    return _REQUEST.sub("", question).rstrip("。？?")
