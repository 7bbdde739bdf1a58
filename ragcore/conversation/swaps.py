"""Asking the last question again, with one thing in it changed."""

import re
from difflib import SequenceMatcher

from ..knowledge.formulas.lineages import standard_drugs
from ..question.intent import Kind
from ..question.wording import is_asking
from ..regex import regex
from ..text import key
from .members import channel_in_view
from .memory import Completed
from .message import OF_THE_ILL, REMEDIES, SOURCES, Message, Name, Sort
from .scene import FEW_WORDS, Scene
from .subject import Subject
from .symptoms import with_finding
from .words import families

# What stands round the new thing: 那换成…的呢, 说错了，我问的是….
_FRAME = regex(
    r"^(?:.*(?:我?[想要]?[问说指]的是|我是想?[说问]|我想问|应该是|错了|不对|抱歉)|那么?|换成|改成|要是|如果是?|还有|再看看?|旁边的|是|治(?=..)|[，,\s])+"
    r"|(?:的话|那[一]?[个条]|的|又?怎么样|又?如何|[呢吧啊呀]|\W)+$"
)
_INSTEAD = regex(
    r"不是[问说]?(.{1,12}?)[，,\s]*(?:而|我?[问说]的|应该|我)?是问?(.{1,20}?)\W*$"
    r"|是([^，,]{1,20}?)[，,\s]*而?不是(.{1,12}?)\W*$"
)
_ONLY_HOW = regex(r"(?:怎么|如何)(?:解释|理解|注解?)的?呢?\W*$")
_ASKS_ITS_OWN = regex("[治用方]|炮制|[煎服灸]|性味|归经|组成|剂量|禁忌|医案|脉象|症状|病因|预后")
_WHOSE = regex("妊娠|产后|小儿|妇人|经期")
_FORMS = ("汤", "丸", "散")
_LONGEST_PERSON = 3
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
    if not remedy and (talk.sort == Sort.CASE or _asks_for_a_change(scene)):
        return with_finding(scene)
    if remedy and remedy.usual in standard_drugs(talk.words) and not before.named(Sort.HERB):
        return Completed(f"{talk.words}为什么用{new}", talk)
    # After a channel, 原穴呢 asks for its own.
    if not remedy and new.endswith("穴") and (channel := channel_in_view(scene.memory)[0]):
        return Completed(of_one_family(scene) or f"{channel}的{new}")
    if not remedy and new.startswith(("只", "仅", "光")):
        return Completed(f"{before.text}，{new}", talk)
    if question := swapped(before, scene.message):
        return Completed(question)
    if remedy and talk.sort in OF_THE_ILL:
        return Completed(f"{talk.words}，可以用{new}吗", Subject(remedy.sort, new))
    if talk.sort in REMEDIES and not names and scene.message.sentence.who and len(new) <= _LONGEST_PERSON:
        return Completed(f"{talk.words}，{new}能用吗", talk)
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


def _asks_for_a_change(scene: Scene) -> bool:
    """After a formula, 小便利的呢 asks how to modify it. A bare 头痛呢 does so only after another such question."""
    if scene.talk.sort != Sort.FORMULA:
        return False
    message = scene.message
    if scene.memory.last.intent.kind == Kind.MODIFICATION:
        return any(message.findings) or not (message.subjects or message.sentence.who)
    return bool(re.search("病人|患者|素来|平素", scene.text))


def namesake(scene: Scene, words: str) -> str:
    """The name that these words make with the subject's: 小的 after 大承气汤, 根 after 麻黄."""
    part, talk = new_thing(words.removeprefix("的")), scene.talk
    if talk.sort not in REMEDIES or not 0 < len(part) <= FEW_WORDS:
        return ""
    # After 桂枝汤, 麻黄呢 asks about the herb; 生姜的那个呢 asks for a formula.
    if scene.message.named(*REMEDIES) and f"{part}的" not in words:
        return ""
    tried: tuple[str, ...] = (talk.words + part, part + talk.words, part + talk.words[len(part) :])
    if part in _FORMS:
        tried = (talk.words[:-1] + part,)
    known = (name for name in tried if any(found.said == name for found in scene.read(name).named(talk.sort)))
    return next((name for name in known if name != talk.words), "")


def of_one_family(scene: Scene) -> str | None:
    """胆呢, after a question about 心."""
    return _of_one_family(scene.before, new_thing(scene.text), is_a_name=bool(scene.message.named(*REMEDIES)))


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
    elif talk.sort in (Sort.IDEA, Sort.COMPLAINT) and _ONLY_HOW.search(scene.text) and not is_asking(before.text):
        # Of 痰饮的治疗原则, not of 痰饮.
        question = f"{source}怎么解释{without_sources(before)}"
    else:
        question = scene.about(talk).question
    return Completed(question, talk, years=next((name.usual for name in sources if name.sort == Sort.PERIOD), None))


def _only_asks_what_it_says(scene: Scene) -> bool:
    return scene.memory.last.intent.kind in _ASKED_OF_ANY_BOOK and not _ASKS_ITS_OWN.search(scene.text)


def new_thing(text: str) -> str:
    return _FRAME.sub("", text)


def swapped(last: Message, message: Message) -> str | None:
    """The last question with what the message names in place of its like. None if it has no like."""
    new = new_thing(message.text)
    whole = [name for name in message.subjects if name.said == new]
    for name in whole:
        if name.sort != Sort.IDEA and (old := _like(name, last)):
            # After 妊娠呕吐, 腹痛呢 is still of pregnancy.
            whose = "" if _WHOSE.match(name.said) or not (match := _WHOSE.match(old.said)) else match[0]
            return last.with_instead(old, whose + name.said)
    if question := _of_one_family(last, new, is_a_name=any(name.sort in REMEDIES for name in whole)):
        return question
    for name in message.subjects[:1]:
        if old := _like(name, last):
            # 用山药的呢 repeats the verb of 用石膏的医案.
            return last.with_instead(old, new.removeprefix(last.text[: old.start][-1:]) or new)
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
