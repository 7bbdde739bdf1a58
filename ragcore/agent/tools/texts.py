"""The tools that quote a text whole: a case record, a closed set, a verse, or the definitions of terms."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ...answers.draft import Draft
from ...question.intent import Intent, Kind, Topic
from ...question.own_words import own_words
from ...regex import regex
from ...text import key
from ...text.formula_names import name_stem
from ..context import Context
from ..registry import tool
from .asked import intent_of, question_if
from .remedies import ways_with_one_herb

if TYPE_CHECKING:
    from ...knowledge.sets import ClosedSet

_NAMES_FOR_A_CASE = (
    "医案",
    "治验",
    "验案",
    "病案",
    "案例",
    "病例",
    "故事",
    "一位",
    "一个",
    "多岁",
    "患者",
    "病人",
    "兼",
)
# With fewer characters of its own than this, a question only names a complaint or a formula.
_A_STORY = 6
_NAMES_FOR_A_SET = ("条文", "全部", "所有", "完整", "全文", "内容", "列出", "分别", "依次")
_MAY_NAME_A_SET = (Kind.GENERAL, Kind.MEANING, Kind.VERSE, Kind.CHANNEL_POINTS, Kind.FORMULA_LIST, Kind.SOURCE)
_ASKS_FOR_ANY = regex("哪些|所有|全部")
_A_COUNTED_NAME = regex("[三四五六七八九十][一二三四五六七八九十]?[^\\W一二三四五六七八九十]")
_HAS = "(?:提到|提及|说到|讲到|写到|含有|包含|出现|带有)[了过]?"
_MENTIONING = regex(rf"{_HAS}(\w{{1,10}}?)(?:一词|[二两]?字)?的(?:条文|原文|句子)|哪[些几]条文?.?{_HAS}(\w{{1,10}})$")
_MAY_ASK_A_VERSE = (Kind.GENERAL, Kind.CLOSED_SET, Kind.CHANNEL_POINTS, Kind.POINTS, Kind.SOURCE, Kind.COMPARISON)
_ASKS_FOR_ALL = regex("哪[几三四五六七八九十]|各|分别|那一?段")
_A_VERSE = regex("歌|[首病状类]诗|[口脉]诀|[下上后]一句|后面几句")
_WHAT_A_PULSE_MEANS = regex(r"\w脉的?(?:脉象[和与及]?)?主病")
_NAMES_FOR_A_VERSE = regex("[方汤头]*歌[诀括]?|[口脉]诀|顺口溜|[下上后]?[一几两]句|那首|背|唱|开头|篇")
_MOSTLY, _MOST_TERMS = 0.6, 4


@tool("caseRecords", question_if(Kind.CASE_RECORD))
def case_records(context: Context, question: str) -> Draft:
    """找完整的医案（患者、见证、处方、结果）。question 里写医家、病症、方名或案情，如“叶天士 胃痛”。"""
    from ...answers.case_records import lay_out_cases
    from ...knowledge.case_records import as_the_books_say, by_story, find_cases
    from ...knowledge.stretches import Wanted
    from ...lexicon.physicians import physicians_in

    intent, snapshot = intent_of(question, context), context.snapshot
    doctors = physicians_in(question)
    topics = [topic for topic in intent.topics if topic.kind != "doctrine"][:2]
    names = [name for doctor in doctors for name in doctor.names]
    # 医案中肝风的案例 leaves 中肝风, but 中风 and 中暑 are illnesses.
    inside = {p: p[1:] for p in intent.phrases if len(p) > 2 and p[0] == "中" and intent.books and not topics}
    words = [inside.get(word, word) for word in own_words(intent, topics, [*names, *_NAMES_FOR_A_CASE])]
    patient = as_the_books_say(question)
    is_told = bool(patient) or len("".join(words)) >= (_A_STORY if topics else 2)
    story = [*intent.phrases, *patient] if is_told else [t.said.removeprefix("小儿") for t in topics if not t.is_remedy]
    story = [inside.get(phrase, phrase) for phrase in story]
    wanted = Wanted([*words, *(re.sub("|".join([*names, *_NAMES_FOR_A_CASE]), "", words) for words in story)], snapshot)
    # A physician's cases are also told in other men's books.
    books = context.books if doctors and "《" not in question else intent.books
    cases = find_cases(topics, wanted, snapshot, intent.books, doctors[0].name if doctors else "")
    if doctors and not any(case.on_topic for case in cases):
        cases = find_cases(topics, wanted, snapshot, books, doctors[0].name) or cases
    cases = by_story(cases, " ".join(wanted.words)) if is_told else cases
    subject = "、".join(topic.said or topic.name for topic in topics if cases and cases[0].on_topic)
    return lay_out_cases(cases, subject, is_told)


def _a_set(intent: Intent) -> dict[str, Any] | None:
    """A question of another kind is about a set too, if it asks for the members or says little but the set's name."""
    if not intent.options and _MENTIONING.search(key(intent.question)):
        return {"question": intent.question}
    if intent.kind in _MAY_NAME_A_SET:
        from ...lexicon.landmarks import sets_named

        size = max((size for _, size in sets_named(intent.question)), default=0)
        counts = intent.kind == Kind.CHANNEL_POINTS or bool(_ASKS_FOR_ALL.search(key(intent.question)))
        counts = counts or (intent.kind == Kind.VERSE and size > 2 and not any(t.is_remedy for t in intent.topics))
        # A name of two characters may be the end of another: 百合病 is no 合病.
        if not size or not (counts or size >= (_MOSTLY if size > 2 else 1) * len("".join(intent.phrases))):
            return None
    return {"question": intent.question} if intent.kind in (Kind.CLOSED_SET, *_MAY_NAME_A_SET) else None


@tool("closedSet", _a_set)
def closed_set(context: Context, question: str) -> Draft:
    """依次录出一组固定的条文或并列的句子，如“六经提纲”“少阴三急下”“病机十九条”“五劳所伤”。不全时会说明。"""
    from ...answers.merging import merged
    from ...answers.sets import lay_out_lacking, lay_out_mentions, lay_out_set
    from ...knowledge.sets import clauses_sharing, clauses_with, counted_set, joined_sets, known_set, parallel_run
    from ...lexicon.landmarks import NO_WORK, sets_named

    intent, snapshot = intent_of(question, context), context.snapshot
    books = intent.books
    mentioning = _MENTIONING.search(key(question))
    if mentioning and (mentions := clauses_with(mentioning[1] or mentioning[2], snapshot, books)):
        return lay_out_mentions(mentions)
    doctrines = " ".join(topic.name for topic in intent.topics[:1] if topic.kind == "doctrine")
    named_sets = sets_named(question) or sets_named(doctrines)
    each = [known_set(named, snapshot, books) for named, _ in named_sets]
    if len(apart := [own for own in each if own and own.name in key(question)]) > 1:
        return merged([lay_out_set(own) for own in apart], [own.name for own in apart])
    known = joined_sets(each)
    if known and _is_of_another_formula(known, intent):
        return Draft()
    if known and (not books or known.members[0][0].book in books):
        # Only a name that counts its members says where the set ends.
        is_open = len(known.members) > 1 and not re.search("[二三四五六七八九十]", key(question))
        return lay_out_set(replace(known, is_whole=not (is_open and _ASKS_FOR_ANY.search(key(question)))))
    if named_sets and not known and named_sets[0][0].work == NO_WORK:
        return lay_out_lacking(named_sets[0][0].name)
    words = [word for word in own_words(intent, without=_NAMES_FOR_A_SET) if len(word) > 1]
    doctrine = next((topic for topic in intent.topics if topic.kind == "doctrine" and topic.said), None)
    quoted = [topic.terms[0] for topic in intent.topics if topic.kind in ("saying", "term") and topic.said]
    in_clauses = clauses_sharing([*quoted, *words][:1], snapshot, books)
    found = None if in_clauses and "条" in key(question) else counted_set(words, snapshot, books)
    if not found and doctrine and not (in_clauses and "条" in key(question)):
        found = parallel_run(doctrine.name, doctrine.terms, snapshot, books)
    if in_clauses and not found:
        # The words were only guessed at, so the search may yet find what was meant.
        return replace(lay_out_mentions(in_clauses), is_final=False)
    if not (found or known) and len(words) == 1 and _A_COUNTED_NAME.fullmatch(name := words[0]):
        return Draft() if doctrine or next(snapshot.containing(name), None) else lay_out_lacking(name)
    # The question may have named the wrong book; --book may not be overstepped.
    return lay_out_set(found or (None if context.books else known))


def _is_of_another_formula(found: ClosedSet, intent: Intent) -> bool:
    """《温病条辨》白虎汤四禁 has the words of 温病禁, but that set says nothing of the formula."""
    stems = [name_stem(topic.name)[-2:] for topic in intent.topics if topic.kind == "formula" and topic.said]
    text = "".join(stretch.key for member in found.members for stretch in member)
    return bool(stems) and found.name not in key(intent.question) and not any(stem in text for stem in stems)


def _a_verse(intent: Intent) -> dict[str, Any] | None:
    """A formula's own verse is formulaInfo's to find, unless it stands apart from the recipe."""
    is_asked = intent.kind == Kind.VERSE or (intent.kind in _MAY_ASK_A_VERSE and _A_VERSE.search(key(intent.question)))
    is_asked = is_asked or (intent.kind == Kind.GENERAL and _WHAT_A_PULSE_MEANS.match(key(intent.question)))
    is_only_the_place = intent.kind == Kind.POINTS and (intent.sections or "歌赋" in key(intent.question))
    return {"question": intent.question} if is_asked and not is_only_the_place else None


@tool("findVerse", _a_verse)
def find_verse(context: Context, question: str) -> Draft:
    """找脉诀、穴位歌、病证歌括等韵文。question 里写歌名、主题或其中一句，如“沉脉 主病诗”“四总穴歌”。"""
    from ...answers.sets import lay_out_verse
    from ...knowledge.stretches import Wanted
    from ...knowledge.verses import find_verses, is_a_couplet

    # Another tool has given the formula's verse, or has said that the library lacks the set.
    drafts = () if context.open_ended else context.evidence.drafts
    if any((d.is_final and not d.claims) or any(claim.heading == "方歌" for claim in d.claims) for d in drafts):
        return Draft()
    intent = intent_of(question, context)
    words = [word for phrase in intent.phrases for word in _NAMES_FOR_A_VERSE.split(phrase)]
    words += (f"{label}诗" for label in re.findall("体状|相类|主病", key(question)))
    subject = next((key(topic.said).removesuffix("脉") for topic in intent.topics if topic.kind != "saying"), "")
    found = find_verses(subject, Wanted(words, context.snapshot), context.snapshot, intent.books)
    if not intent.books and any(topic.kind == "formula" for topic in intent.topics[:1]):
        found = [(share, verse) for share, verse in found if not is_a_couplet(verse)]
        if not found and not any(drafts):
            return Draft(summary=f"书库中没有找到{intent.topics[0].name}的歌诀。", fit="partial", is_final=True)
    draft = lay_out_verse(found)
    if not any(drafts):
        return draft
    # Beside the set that was asked for, only its own verse is wanted.
    return replace(draft, claims=draft.claims[:1]) if draft.fit == "direct" else Draft()


def _terms(intent: Intent) -> dict[str, Any] | None:
    is_asked = intent.kind == Kind.COMPARISON and not (_a_verse(intent) or any(t.is_remedy for t in intent.topics))
    if not is_asked or ways_with_one_herb(intent):
        return None
    names = [topic.said or topic.name for topic in intent.topics]
    # 结、促、代脉 names three pulses.
    is_of_pulses = any(len(name) == 2 and name.endswith("脉") for name in names) or "种脉" in key(intent.question)
    return {"names": [name + "脉" * (is_of_pulses and len(name) == 1) for name in names]}


@tool("compareTerms", _terms)
def compare_terms(context: Context, names: list[str], book: str | None = None) -> Draft:
    """比较几个病名、证名或概念（寒厥、热厥）：书中各自的界说，以及并论它们的话。比较方剂、药、穴不用它。"""
    from ...answers.sets import lay_out_terms
    from ...knowledge.definitions import contrasts, definitions, known_contrast
    from ...lexicon.landmarks import history_names

    own = {topic.said or topic.name: topic for topic in context.intent.topics}
    sides = {name: _names_of(own[name]) if name in own else [key(name)] for name in names[:_MOST_TERMS] if key(name)}
    books = context.books_named(book)
    # 名曰子 may be said of anything, so one character is defined only if it is known for an illness.
    defined = {
        name: definitions([term for term in terms if len(term) > 1 or term in history_names()], context.snapshot, books)
        for name, terms in sides.items()
    }
    gloss, together = known_contrast(list(sides), context.snapshot, books)
    together = together or (contrasts(list(sides.values()), context.snapshot, books) if sides else [])
    return lay_out_terms(defined, together, gloss)


def _names_of(topic: Topic) -> list[str]:
    """A complaint's other names are other complaints to someone who tells them apart."""
    said = key(topic.said)
    names = topic.terms[:2] if topic.kind == "term" else (said, *(term for term in topic.terms[:3] if term in said))
    # The books say 急惊 for 急惊风.
    return list(dict.fromkeys([*names, *(name[:-1] for name in names if len(name) == 3 and name[-1] in "风病")]))
