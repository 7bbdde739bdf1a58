"""Asking the last question again, with one thing in it changed."""

import re
from difflib import SequenceMatcher

from ..knowledge.formulas.lineages import standard_drugs
from ..question.intent import Kind
from ..regex import regex
from ..text import key
from .memory import Completed
from .message import OF_THE_ILL, REMEDIES, SOURCES, Message, Name, Sort
from .scene import FEW_WORDS, Scene
from .subject import Subject
from .symptoms import with_finding
from .words import families

# What stands round the new thing: 那换成…的呢, 说错了，我问的是….
_FRAME = regex(
    r"^(?:.*(?:我?[想要]?[问说指]的是|我是[说问]|我想问|应该是|错了|不对|抱歉)|那么?|换成|改成|要是|如果是?|还有|再看看?|是|治(?=..)|[，,\s])+"
    r"|(?:的话|的|又?怎么样|又?如何|[呢吧啊呀]|\W)+$"
)
_INSTEAD = regex(
    r"不是[问说]?(.{1,12}?)[，,\s]*(?:而|我?[问说]的|应该|我)?是问?(.{1,20}?)\W*$"
    r"|是([^，,]{1,20}?)[，,\s]*而?不是(.{1,12}?)\W*$"
)
# What may follow a family's member: 少阳病, 酸味.
_ENDINGS = "病证症脏经味色邪的人"
# Another book is asked these in the same words. For the rest, what it says of the subject is wanted.
_ASKED_OF_ANY_BOOK = (
    *(Kind.COMPOSITION, Kind.DIRECTIONS, Kind.RATIONALE, Kind.MODIFICATION, Kind.CAUTION, Kind.INDICATION),
    *(Kind.CAUSE, Kind.COMMENTARY, Kind.LOCATION, Kind.FORMULA_LIST, Kind.COUNT, Kind.CASE_RECORD),
    Kind.TREATMENT,
)


def of_another_subject(scene: Scene) -> Completed | None:
    """那麻黄汤呢."""
    new, talk, before, names = new_thing(scene.text), scene.talk, scene.before, scene.message.subjects
    remedy = next((name for name in names if name.sort in REMEDIES), None)
    if scene.message.references.clauses:
        return Completed(before.text.replace(talk.words, new) if talk.sort == Sort.TEXT else new)
    is_a_change = talk.sort == Sort.FORMULA and scene.memory.last.intent.kind == Kind.MODIFICATION
    if not remedy and (talk.sort == Sort.CASE or (is_a_change and any(scene.message.findings))):
        return with_finding(scene)
    if remedy and remedy.usual in standard_drugs(talk.words) and not before.named(Sort.HERB):
        return Completed(f"{talk.words}为什么用{new}", talk)
    if question := swapped(before, scene.message):
        return Completed(question)
    if remedy and talk.sort in OF_THE_ILL:
        return Completed(f"{talk.words}，可以用{new}吗", Subject(remedy.sort, new))
    if talk.sort in REMEDIES and not remedy:
        is_a_complaint = bool(names) and names[0].sort == Sort.COMPLAINT
        return Completed(f"{talk.words}，能治{new}吗", talk) if is_a_complaint else scene.about(talk)
    if talk.sort == Sort.COMPLAINT and not names and scene.message.sentence.who:
        return Completed(new + before.text)
    # What the lexicon lacks is likelier a drug than a complaint: 大黄能吃吗, then 番泻叶呢.
    if not names and before.named(Sort.HERB):
        return Completed(before.with_instead(before.named(Sort.HERB)[-1], new))
    words = talk.words.strip("“”")
    return Completed(before.text.replace(words, new)) if words in before.text else None


def of_another_source(scene: Scene) -> Completed:
    """金匮里呢, 柯琴怎么说, 清代呢."""
    talk, before, sources = scene.talk, scene.before, scene.message.named(*SOURCES)
    if not sources:
        return scene.about(talk)
    source = scene.text[sources[0].start : sources[-1].end]
    if "汤头" in source and talk.sort == Sort.FORMULA:
        return Completed(f"{talk.words}的方歌", talk)
    says_little = len(key(scene.text)) - len(key(source)) <= FEW_WORDS
    old = before.named(*SOURCES)
    if talk.sort == Sort.SOURCE and says_little and old:
        return Completed(before.with_instead(old[0], source))
    if talk.sort == Sort.TEXT and says_little:
        question = f"{talk.words}，{source}怎么解释"
    elif talk.sort != Sort.TEXT and (says_little or _only_asks_what_it_says(scene)):
        question = before.with_instead(old[0], source) if len(old) == 1 else f"{source}，{without_sources(before)}"
    else:
        question = scene.about(talk).question
    return Completed(question, talk, years=next((name.usual for name in sources if name.sort == Sort.PERIOD), None))


def _only_asks_what_it_says(scene: Scene) -> bool:
    return scene.memory.last.intent.kind in _ASKED_OF_ANY_BOOK and not re.search("[治用方]", scene.text)


def new_thing(text: str) -> str:
    return _FRAME.sub("", text)


def swapped(last: Message, message: Message) -> str | None:
    """The last question with what the message names in place of its like. None if it has no like."""
    new = new_thing(message.text)
    whole = [name for name in message.subjects if name.said == new]
    for name in whole:
        if name.sort != Sort.IDEA and (old := _like(name, last)):
            return last.with_instead(old, name.said)
    if question := _of_one_family(last, new, is_a_name=any(name.sort in REMEDIES for name in whole)):
        return question
    for name in message.subjects[:1]:
        if old := _like(name, last):
            return last.with_instead(old, new)
    return _sharing_an_end(last.text, new)


def instead(last: str, message: str) -> tuple[str | None, str]:
    """For 不是怕冷，是怕热: the last question put right, if it has the wrong words, and the right words."""
    if not (match := _INSTEAD.search(message)):
        return None, message
    wrong, right = (match[1], match[2]) if match[1] else (match[4], match[3])
    same = SequenceMatcher(None, last, wrong, autojunk=False).find_longest_match()
    is_there = same.size >= min(len(wrong), 2)
    # 不是小青龙，是大青龙汤 would leave two 汤.
    return last[: same.a] + right.removesuffix(last[same.a + same.size :][:1]) + last[
        same.a + same.size :
    ] if is_there else None, right


def without_sources(question: Message) -> str:
    text = question.text
    for name in reversed(question.named(*SOURCES)):
        text = text[: name.start] + re.sub("^(?:里面|[里中的·，,])+", "", text[name.end :])
    return text.strip("，,")


def _like(name: Name, last: Message) -> Name | None:
    same = last.named(name.sort)
    # Of two that were set side by side, it is the second that gives way.
    if len(same) > 1 and re.search("[和与跟配]", last.text[same[0].end : same[1].start]):
        return same[1]
    remedies = last.named(*REMEDIES) if name.sort in REMEDIES else []
    return next(iter(same or remedies), None)


def _of_one_family(last: Message, new: str, *, is_a_name: bool) -> str | None:
    # The 黄 of 麻黄汤 is no colour.
    taken = {at for name in last.named(*REMEDIES, *SOURCES) for at in range(name.start, name.end)}
    for family in [] if is_a_name else families():
        members = [new[start:end] for start, end, _ in family.find(new) if not new[:start] + new[end:].strip(_ENDINGS)]
        old = [term for term in family.find(last.text) if term.start not in taken]
        if members and old:
            return last.text[: old[0].start] + members[0] + last.text[old[0].end :]
    return None


def _sharing_an_end(last: str, new: str) -> str | None:
    """沉脉 takes the place of 浮脉, and 阴黄 of 阳黄."""
    for shared in range(len(new) - 1, 0, -1):
        rest = len(new) - shared
        for pattern in (rf"\w{{{rest}}}{re.escape(new[rest:])}", rf"{re.escape(new[:shared])}\w{{{rest}}}"):
            if rest <= 2 and (match := re.search(pattern, last)) and match[0] != new:
                return last[: match.start()] + new + last[match.end() :]
    return None
