"""Words that point at something earlier: 它, 第一个方, 第二条, 下一条, 刚才那个方."""

import re

from msgspec import Struct

from ..answers.answer import Citation
from ..question.intent import Kind
from ..regex import regex
from ..text import NUMERAL, to_int
from .citations import beside, name_of, sentence_of
from .members import channel_in_view, members_in_view
from .message import REMEDIES, SOURCES, Sort
from .scene import Scene
from .subject import Subject

_NOUNS = {
    **dict.fromkeys(("方子", "方剂", "药方", "处方", "经方", "方", "汤"), Sort.FORMULA),
    **dict.fromkeys(("中药", "药材", "药"), Sort.HERB),
    **dict.fromkeys(("穴位", "穴"), Sort.POINT),
    **dict.fromkeys(("病人", "患者", "病例", "情况"), Sort.CASE),
    **dict.fromkeys(("毛病", "症状", "病", "证"), Sort.COMPLAINT),
    **dict.fromkeys(("条文", "句话", "段话", "条", "句", "段"), Sort.TEXT),
    **dict.fromkeys(("书", "篇"), Sort.SOURCE),
    **dict.fromkeys(("问题", "话题", "说法", "理论", "脉"), Sort.IDEA),
}
_NOUN = f"(?P<noun>{'|'.join(_NOUNS)})(?![法面件理草经])(?!(?<=剂)量)"
_MEASURE = "[个种味首张本部]"
_PLACE = rf"(?:第(?P<number>{NUMERAL})|(?P<end>最后|后面|前面|[头前后])[一那这]?)"
_NTH_REMEDY = regex(
    rf"{_PLACE}(?:{_MEASURE}(?:{_NOUN}|(?!引文|原文|出处|医案|[月星礼]))|方)"
    r"|(?P<side>[前后])者|(?P<top>首选)的?那?个?方子?"
)
_NTH_MEMBER = regex(
    rf"(?:其中的?|里面的?)?{_PLACE}(?:[个种类]?(?:阶段|类型|穴位?|[法步型病])|[个种类])"
    "(?![方药汤]|引文|原文|出处|医案|[月星礼])"
)
_CHANNEL = regex("(?:[这那]一?条?|[该此])经[脉络]?(?![方文典常验期过])")
_NTH_CITATION = regex(
    rf"(?:引文)?(?:第({NUMERAL})|(最后)[一那]?)[条段句个则难](?![方药穴])(?:引文|原文|条文|医案|话)?"
    rf"|引文\s*\[?(\d+)\]?|[\[［【](\d+)[\]］】]|^那?(?!两)({NUMERAL})[条难]"
)
_NEIGHBOUR = regex(r"(?:再?往?|[它这]条?的?)([上下前后])[面边]?(?:的?一|的?那一?)[条难段](?:条文|原文)?|^([上下])条")
_EARLIER = regex(
    r"(?:还是|再)?(?P<back>[回说]到|[说换]回|回)?(?:(?P<first>一开始|最开始|最初|最早|开头)|刚才|刚刚|之前|前面|上面|先前|上一?(?=个))"
    rf"(?:你?[问说提讲聊][到过]?的|的)?[那这]?{_MEASURE}?(?:{_NOUN}|(?<=[那这]个))"
)
_BOTH = regex(
    rf"(?:[这那][两俩二三几]|^那?[两俩二三](?=[个者条]))[个者首张味种条]?(?:{_NOUN})?"
    "|它们俩?|它俩|[两二]者"
)
_PRONOUN = regex(
    rf"(?<!其)它|(?:[这那]一?{_MEASURE}?|此|(?<!应)该|(?<![根基原版])本(?=[方病证条品穴])){_NOUN}"
    r"|(?<![\w])这个?(?!是为)(?=[能可有怎是要的会该和跟出在]|$)"
)
# More than one, and fewer than the shortest channel has.
_SOME_POINTS = range(2, 9)
_BESIDE = "和跟与比用配在"
_OF_WORDS = regex("意思|含义|理解|解释|翻译|白话|原文|出处|出自|注|[讲说]的|看不懂")


class Pointer(Struct, frozen=True):
    start: int
    end: int
    meant: Subject
    cited: Citation | None = None
    # What follows its name in the question.
    ending: str = ""


def pointer_in(scene: Scene) -> Pointer | None:
    pointers = _Pointers(scene)
    ordinals = (pointers.nth_member, pointers.nth_remedy, pointers.nth_citation)
    readings = (pointers.neighbour, pointers.earlier, *ordinals, pointers.both, pointers.channel, pointers.pronoun)
    return next((found for reading in readings if (found := reading())), None)


class _Pointers:
    """Each method looks for one way of pointing."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._message, self._snapshot = scene, scene.message, scene.snapshot
        self._memory, self._last = scene.memory, scene.memory.last

    def neighbour(self) -> Pointer | None:
        if not (match := self._find(_NEIGHBOUR)):
            return None
        name = neighbour(self._scene, 1 if (match[1] or match[2]) in "下后" else -1)
        return _pointer(match, Sort.TEXT, name)

    def earlier(self) -> Pointer | None:
        """回到刚才那个方 is the latest one that is not the subject now."""
        if not (match := self._find(_EARLIER)):
            return None
        sort = _NOUNS.get(match["noun"], Sort.IDEA)
        sorts = (Sort.CASE, Sort.COMPLAINT) if sort in (Sort.CASE, Sort.COMPLAINT) else (sort,)
        subjects = [turn.subject for turn in self._memory.turns if sort == Sort.IDEA or turn.subject.sort in sorts]
        is_another = match["back"] or re.search("^上|前", match[0]) or re.search("[和跟与比]", self._message.text)
        others = [subject for subject in subjects if not is_another or subject != self._last.subject] or subjects
        if others:
            return Pointer(*match.span(), others[0 if match["first"] else -1])
        return self._in_view(match, sort)

    def nth_member(self) -> Pointer | None:
        if not (match := self._find(_NTH_MEMBER)) or self._last.subject.sides:
            return None
        members = members_in_view(self._memory)
        # Where an answer has picked some of a channel's points, it is those that are counted.
        is_of_points = "穴" in match[0] or self._last.intent.kind == Kind.CHANNEL_POINTS
        if not members and is_of_points and len(self._memory.listed(Sort.POINT, self._snapshot)) not in _SOME_POINTS:
            _, members = channel_in_view(self._memory)
        if not (meant := members[_index(match) :]):
            return None
        remedies = [name.sort for name in self._scene.read(meant[0]).named(*REMEDIES) if name.said == meant[0]]
        return _pointer(match, remedies[0] if remedies else Sort.IDEA, meant[0])

    def channel(self) -> Pointer | None:
        match = self._find(_CHANNEL)
        return _pointer(match, Sort.IDEA, channel_in_view(self._memory)[0]) if match else None

    def nth_remedy(self) -> Pointer | None:
        if not (match := self._find(_NTH_REMEDY)):
            return None
        noun, talk = match["noun"] or "方" * ("方" in match[0]), self._last.subject
        if not noun and not talk.sides and _OF_WORDS.search(self._message.text):
            return None
        if noun and _NOUNS[noun] not in REMEDIES and not talk.sides:
            earlier = list(dict.fromkeys(turn.subject for turn in self._memory.turns))
            return Pointer(*match.span(), meant[0]) if (meant := earlier[_index(match) :][:1]) else None
        compared = next((turn.subject for turn in self._memory.thread if turn.subject.sides), talk)
        offered = Sort.POINT if self._last.intent.kind in (Kind.POINTS, Kind.CHANNEL_POINTS) else Sort.FORMULA
        usual = (compared.sort,) if compared.sides or compared.sort in REMEDIES else (offered,)
        # To a patient a formula is a 药 too.
        sorts = {"": usual, "药": (Sort.HERB, Sort.FORMULA)}.get(noun) or (_NOUNS[noun],)
        for sort in sorts:
            if names := self._memory.listed(sort, self._snapshot)[_index(match) :]:
                return _pointer(match, sort, names[0])
        return None

    def nth_citation(self) -> Pointer | None:
        """第二条什么意思 is the second citation, unless the talk is of numbered clauses."""
        if not (match := self._find(_NTH_CITATION)):
            return None
        citations = self._memory.listed_citations
        number = len(citations) if match[2] else to_int(match[1] or match[3] or match[4] or match[5])
        if match[0].endswith("句") and self._last.subject.sort == Sort.TEXT and citations:
            return _pointer(match, Sort.TEXT, sentence_of(citations[0], -1 if match[2] else number - 1))
        is_of_clauses = self._last.intent.kind == Kind.CLAUSE and not self._last.asked.cited
        is_a_clause = (match[1] or match[5]) and match[0][-1] in "条难" and (is_of_clauses or number > len(citations))
        clauses = [
            turn.subject for turn in self._memory.turns if turn.intent.clauses and turn.subject.sort == Sort.TEXT
        ]
        if clauses and is_a_clause:
            return _pointer(match, Sort.TEXT, re.sub(r"\d+(?=条$)", str(number), clauses[-1].words))
        return _cited(match, citations[number - 1]) if 1 <= number <= len(citations) else None

    def both(self) -> Pointer | None:
        """两个有什么区别: those that were compared, or last asked about, or offered."""
        if not (match := self._find(_BOTH)):
            return None
        sort, count = _NOUNS.get(match["noun"], self._last.subject.sort), 3 if re.search("[三几]", match[0]) else 2
        meant = self._memory.several(sort, count, self._snapshot)
        return Pointer(*match.span(), meant) if len(meant.sides) > 1 else None

    def pronoun(self) -> Pointer | None:
        if not (match := self._find(_PRONOUN)):
            return None
        talk, before = self._last.subject, self._message.text[: match.start()]
        sort = _NOUNS.get(match["noun"], talk.sort)
        if sort in REMEDIES and sort != talk.sort:
            return self._in_view(match, sort)
        if sort == Sort.TEXT and talk.sort != Sort.TEXT and self._memory.citations:
            # 厥阴篇那条 picks out another clause on the same subject.
            if match[0].startswith("那") and len(before) > 1:
                return Pointer(0, match.end(), Subject(Sort.IDEA, f"{talk.words}，{before}的条文"))
            return _cited(match, self._memory.citations[0])
        if sort == Sort.SOURCE and talk.sort != Sort.SOURCE and self._memory.citations:
            return _pointer(match, sort, f"《{self._memory.citations[0].passage.book.title}》")
        # 这个病, after a formula, is what the formula treats.
        if sort == Sort.COMPLAINT and talk.sort == Sort.FORMULA and not talk.sides:
            return Pointer(*match.span(), talk, ending="证")
        return Pointer(*match.span(), talk) if talk.words else None

    def _in_view(self, match: re.Match[str], sort: Sort) -> Pointer | None:
        if sort not in REMEDIES:
            return None
        # To a patient a formula is a 药 too.
        is_a_formula = match["noun"] == "药" and "味" not in match[0] and self._last.subject.sort != Sort.HERB
        for meant in (Sort.FORMULA,) * is_a_formula + (sort,):
            if name := self._memory.in_view(meant, self._snapshot):
                return _pointer(match, meant, name)
        return None

    def _find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.search(self._message.text)
        return match if match and not self._is_its_own(match) else None

    def _is_its_own(self, match: re.Match[str]) -> bool:
        """In 桂枝汤和它的加减方 and 难经第二难, the message itself says what is meant."""
        text, (start, end) = self._message.text, match.span()
        before = [name for name in self._message.names if name.start < end]
        if not before or before[-1].end > start:
            return bool(before)
        if text[start - 1] in _BESIDE:
            return text.startswith("的", end) and before[-1].sort not in SOURCES
        if noun := match.groupdict().get("noun"):
            return before[-1].end + 1 >= start or any(name.sort == _NOUNS[noun] for name in before)
        return match[0] != "它" or any(name.sort not in SOURCES for name in before)


def neighbour(scene: Scene, step: int) -> str:
    """The name of the passage after the one that the talk is of, or before it."""
    last, passages = scene.memory.last, [citation.passage for citation in scene.memory.citations]
    asked = [(clause.book, clause.number) for clause in last.intent.clauses]
    own = [passage for passage in passages if (passage.book, passage.clause) in asked][::-step]
    pointed = [last.asked.cited.passage] if last.asked.cited else []
    return beside((pointed or own or passages)[0], step, scene.snapshot) if passages else ""


def _index(match: re.Match[str]) -> int:
    if match["number"]:
        return max(to_int(match["number"]) - 1, 0)
    return -1 if "后" in (match["end"] or match.groupdict().get("side") or "") else 0


def _pointer(match: re.Match[str], sort: Sort, words: str) -> Pointer | None:
    return Pointer(*match.span(), Subject(sort, words)) if words else None


def _cited(match: re.Match[str], citation: Citation) -> Pointer:
    return Pointer(*match.span(), Subject(Sort.TEXT, name_of(citation)), citation)
