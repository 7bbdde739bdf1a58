"""Turning what someone types in a conversation into a question that can stand alone."""

import re
from collections.abc import Callable

from ..knowledge.formulas.lineages import standard_drugs
from ..lexicon.findings import read_findings
from ..lexicon.glossary import senses_of
from ..question.intent import OF_THE_ILL, Intent, Kind
from ..question.understand import understand
from ..regex import regex
from ..store import Snapshot
from ..text import NUMERAL, key, sentences, simplify, to_int
from .memory import Memory

# These read simplified text.
_LEAD = regex(r"^(?:那么|那(?![个种味条句首])|还有[，,]|好的?[，,]|嗯+[，,]?)[，,\s]*")
_NTH_REMEDY = regex(
    rf"(?:第({NUMERAL})|(最后|后面|前面|[前后])[一那]?)[个首张种味](方子|方剂|方|药|穴位|穴)|([前后])者"
)
_NTH_CITATION = regex(rf"(?:引文)?第({NUMERAL})[条段句个](?:引文|原文)?|引文\[?(\d+)\]?|\[(\d+)\]")
_NEIGHBOUR = regex(r"再?([上下前后])面?(?:一|那一?)[条难](?:条文)?")
_EARLIER = regex(
    r"(?:再?[回说]到?回?)?(?:刚才|刚刚|之前|前面|上面|一开始|最开始|最初)(?:[问说]的|的)?那?[个首张味]?(方子|方|药|穴位|穴)"
)
_PRONOUN = regex(
    r"(?<!其)它们?|(?:[这那][两几]?[个种味首张一]?|[此该本])(方子|方剂|穴位|毛病|情况|句话|[方药病穴证条句](?![法面件理草经]))"
    r"|[两二]者|^这个?(?=[能可有怎是要的会该])"
)
_CORRECTION = regex(
    r"^(?:不对|错了|不是的?[，,]|[搞说打记写弄]错了|抱歉|不好意思|更正一下|其实|我是[说问]|我[说问]的是|应该是)[，,。\s]*"
)
_INSTEAD = regex(r"不是(.{1,12}?)[，,\s]*而?是(.{1,20}?)\W*$|是([^，,]{1,20}?)[，,\s]*而?不是(.{1,12}?)\W*$")
_AND_THIS = regex(r"(?:换成|要是|如果是|治|用)?(.+?)的?(?:呢|里?(?:又?是)?怎么[说讲]的?)\W*")
_BOTH = regex("这?[两俩][个者首张味]?(?:方子?|药|穴)?(?=之间|有|的|差|怎|区别|哪)|它们|二者")
# One of a family takes the place of another: 少阴三急下, then 阳明的呢.
_FAMILIES = (
    regex("[手足]?(?:[太少][阴阳]|厥阴|阳明)"),
    regex("(?:心包|[大小]肠|膀胱|三焦|[肺胃脾心肾胆肝])经?"),
    regex("[春夏秋冬][天季]?"),
    regex("[上中下]焦"),
)
_AGAINST = regex(r"[和跟与同比]")
_DIFFERENCE = regex("区别|不同|异同|差")
_SUPPOSING = regex("要是|如果|假如|若")
_OF_A_REMEDY = regex(r"^(?:还?能|可以)治|^对.{1,8}有[效用]|(?:能|可以)[用吃喝服扎灸]吗")
_OF_THE_DRUG_ITSELF = regex("功效|主治|性味|归经|有毒|禁忌|治什么|本草|本经|区别|什么药|哪些方")
_ASKS_A_CURE = regex(r"(\w{2,6}?)[应该]{0,2}(?:用(?:什么|哪个|啥)[方药]|怎么治|如何治)")
_MEANING = regex("意思|含义|理解|解释|翻译|白话|讲的|说的|看不懂")
_KINDS = {"方": "formula", "药": "herb", "穴": "point"}
_OF_A_FORMULA = (Kind.COMPOSITION, Kind.DIRECTIONS, Kind.RATIONALE, Kind.MODIFICATION, Kind.VERSE, Kind.RELATIVES)
_ASKED_OF_ANY_BOOK = (*_OF_A_FORMULA, Kind.CAUTION, Kind.INDICATION, Kind.CAUSE, Kind.COMMENTARY)
_DESCRIPTION_CHARS, _QUOTED_CHARS = 9, 120
# Unless a message is this surely about something else, a few words with no subject go on from the last.
_SURELY_BEYOND, _FEW_WORDS = 0.8, 6


def in_full(message: str, memory: Memory, snapshot: Snapshot) -> str:
    text = _LEAD.sub("", simplify(message))
    if not memory.turns or not key(text):
        return message
    follow_up = _FollowUp(text, understand(text, snapshot), memory, snapshot)
    if follow_up.intent.options:
        return message
    readings: tuple[Callable[[], str | None], ...] = (
        *(follow_up.correction, follow_up.nth_remedy, follow_up.neighbouring_clause, follow_up.nth_citation),
        *(
            follow_up.earlier_remedy,
            follow_up.both,
            follow_up.pronoun,
            follow_up.same_of_another,
            follow_up.more_findings,
        ),
        follow_up.left_out_subject,
    )
    return next((question for reading in readings if (question := reading())), message)


class _FollowUp:
    """Each method tries one way of referring back, and gives the whole question or None."""

    def __init__(self, text: str, intent: Intent, memory: Memory, snapshot: Snapshot) -> None:
        self._text, self.intent, self._memory, self._snapshot = text, intent, memory, snapshot
        self._last = memory.last
        self._remedies = [topic for topic in intent.topics if topic.is_remedy]

    def correction(self) -> str | None:
        """不是怕冷，是怕热; 说错了，我问的是麻黄汤."""
        text, question = self._text, simplify(self._last.question)
        while lead := _CORRECTION.match(text):
            text = text[lead.end() :]
        if instead := _INSTEAD.search(text):
            wrong, right = (instead[1], instead[2]) if instead[1] else (instead[4], instead[3])
            for part in (wrong[a : a + n] for n in range(len(wrong), 1, -1) for a in range(len(wrong) - n + 1)):
                if part in question:
                    return question.replace(part, right)
            text = right if text != self._text else text
        if text == self._text or not key(text):
            return None
        return self._swapped(understand(text, self._snapshot)) or self._with_findings(text)

    def nth_remedy(self) -> str | None:
        """第一个方的剂量: of those just offered or, failing that, of those asked about."""
        if not (match := _NTH_REMEDY.search(self._text)):
            return None
        kind = _KINDS[match[3][0]] if match[3] else next((t.kind for t in self._last.intent.topics), "formula")
        compared = [t.said for t in self._last.intent.topics if self._last.intent.kind == Kind.COMPARISON]
        offered = self._memory.formulas_offered(self._snapshot) if kind == "formula" else []
        names = compared or offered or self._memory.asked_about(kind)
        index = to_int(match[1]) - 1 if match[1] else 0 if (match[2] or match[4])[0] == "前" else len(names) - 1
        return self._put(match, names[index]) if index in range(len(names)) else None

    def neighbouring_clause(self) -> str | None:
        cited = [citation.passage for citation in self._memory.citations if citation.passage.clause]
        if not (match := _NEIGHBOUR.search(self._text)) or not cited or self.intent.books:
            return None
        asked = [(clause.book, clause.number) for clause in self._last.intent.clauses]
        step = 1 if match[1] in "下后" else -1
        book, number = (asked[::-step] or [(cited[0].book, cited[0].clause or 0)])[0]
        # 温病条辨 numbers each of its parts from one.
        part = "".join(re.findall("[上中下]焦篇", cited[0].heading)[:1])
        return self._put(match, f"《{book.title}》{part}第{number + step}条")

    def nth_citation(self) -> str | None:
        """第二条什么意思 is the second citation, unless the talk is of numbered clauses."""
        match, citations = _NTH_CITATION.search(self._text), self._memory.citations
        if not match or re.search("[《论经辨略]", self._text[: match.start()]):
            return None
        number = to_int(match[1] or match[2] or match[3])
        clauses = self._last.intent.clauses
        if clauses and match[1] and (self._last.intent.kind == Kind.CLAUSE or number > len(citations)):
            return self._put(match, f"《{clauses[0].book.title}》第{number}条")
        return self._put(match, self._named(number)) if 1 <= number <= len(citations) else None

    def earlier_remedy(self) -> str | None:
        """回到刚才那个方: the latest one that is not the subject now."""
        if not (match := _EARLIER.search(self._text)):
            return None
        kind = _KINDS[match[1][0]]
        names = self._memory.asked_about(kind) if re.search("开始|最初", match[0]) else self._memory.latest(kind)
        others = [name for name in names if name != self._last.subject or "到" not in match[0]] or names
        others = others or (self._memory.formulas_offered(self._snapshot) if kind == "formula" else [])
        return self._put(match, others[0]) if others else None

    def both(self) -> str | None:
        """两个有什么区别: the two that were last asked about."""
        match, kinds = _BOTH.search(self._text), [t.kind for t in self._last.intent.topics[:1] if t.is_remedy]
        names = self._memory.latest(kinds[0])[:2] if match and kinds and not self._remedies else []
        return self._put(match, "和".join(reversed(names))) if match and len(names) == 2 else None

    def pronoun(self) -> str | None:
        match = _PRONOUN.search(self._text)
        # In 桂枝汤和它的加减方, the message says what its pronoun means.
        if not match or any(t.said and t.said in self._text[: match.start()] for t in self.intent.topics):
            return None
        noun, subject = (match[1] or " ")[0], self._last.subject
        if noun in _KINDS and not any(topic.kind == _KINDS[noun] for topic in self._last.intent.topics[:1]):
            offered = self._memory.formulas_offered(self._snapshot) if noun != "穴" else []
            asked = [t.said for t in self._last.intent.topics if t.kind == _KINDS[noun]]
            subject = next(iter(asked or offered or self._memory.latest(_KINDS[noun])), subject)
        elif noun == "条" and match.start() > 1 and subject:
            # 厥阴篇那条 picks out another clause on the same subject.
            return f"{subject}，{self._text[: match.start()]}的条文"
        elif noun in "条句" and not self._last.intent.clauses and self._memory.citations:
            subject = self._named(1)
        return self._put(match, subject) if subject else None

    def same_of_another(self) -> str | None:
        """那麻黄汤呢 asks the same thing of something else, and 金匮里呢 of another book."""
        if not (match := _AND_THIS.fullmatch(self._text)):
            return None
        for family in _FAMILIES:
            if family.fullmatch(match[1]) and family.search(question := simplify(self._last.question)):
                return family.sub(match[1], question, count=1)
        if [match[1]] == [topic.said for topic in self.intent.topics[:1]]:
            return self._swapped(self.intent)
        is_only_a_book = self.intent.books and not self.intent.topics and len("".join(self.intent.phrases)) < 2
        if is_only_a_book and ("呢" in self._text or self._last.intent.kind in _ASKED_OF_ANY_BOOK):
            titles = [book.title for book in self._last.intent.books]
            rest = re.sub("|".join(["《.*?》[里中的]?", *map(re.escape, titles)]), "", self._last.question)
            return f"{match[1]}，{rest}"
        return None

    def more_findings(self) -> str | None:
        """A new symptom, or the reply to what a case's answer asked."""
        if self._last.intent.kind not in OF_THE_ILL or self._remedies or self.intent.books:
            return None
        findings = read_findings(self._text)
        asks_anew = re.search("怎么[治办]|如何治|什么(?:原因|方|药)|为什么", self._text) and not re.match(
            "还|也|另外", self._text
        )
        return self._with_findings(self._text) if (findings.present or findings.denied) and not asks_anew else None

    def left_out_subject(self) -> str | None:
        """怎么煎, 为什么要用饴糖, 和麻黄汤比呢."""
        subject, intent, text = self._last.subject, self.intent, self._text
        if subject and _AGAINST.match(text) and intent.topics:
            return subject + (text if _DIFFERENCE.search(text) else f"{text.rstrip('比呢？?')}有什么区别")
        if self._is_about_its_drug():
            return f"{subject}，{text}"
        if not subject or self._stands_alone():
            return None
        named = any(topic.said and topic.kind != "doctrine" for topic in intent.topics)
        formulas = [topic.said for topic in self._last.intent.topics[:1] if topic.kind == "formula"]
        if formulas and _SUPPOSING.match(text):
            return f"{formulas[0]}，{text.rstrip('呢？?')}，怎么加减"
        if self._last.intent.kind in OF_THE_ILL and not named and not intent.books:
            formulas = self._memory.formulas_offered(self._snapshot)[:1]
        if formulas and understand(f"{formulas[0]}，{text}", self._snapshot).kind in _OF_A_FORMULA:
            return f"{formulas[0]}，{text}"
        # 能治头痛吗 and 高血压能用吗 name a complaint, yet ask about the remedy that came before.
        return f"{subject}，{text}" if not named or (_OF_A_REMEDY.search(text) and not self._remedies) else None

    def _is_about_its_drug(self) -> bool:
        """大黄是先下还是后下, after 大承气汤. What a drug is good for, or whether it is safe, is asked of the drug."""
        drugs = [standard_drugs(topic.name) for topic in self._last.intent.topics[:1] if topic.kind == "formula"]
        is_its_own = drugs and self._remedies and all(topic.name in drugs[0] for topic in self._remedies)
        return bool(is_its_own) and not _OF_THE_DRUG_ITSELF.search(self._text)

    def _stands_alone(self) -> bool:
        intent, text = self.intent, self._text
        if intent.clauses or intent.sections or intent.unknown_names or any(t.kind != "herb" for t in self._remedies):
            return True
        if intent.beyond_odds >= _SURELY_BEYOND and len(key(text)) > _FEW_WORDS:
            return True
        # 阴黄 is no topic, but the glossary knows it.
        if (cure := _ASKS_A_CURE.match(text)) and senses_of(cure[1]):
            return True
        if named := [topic for topic in intent.topics if topic.said]:
            return text.startswith(named[0].said) and intent.kind in (*OF_THE_ILL, Kind.INDICATION, Kind.COUNT)
        return len("".join(intent.phrases)) >= _DESCRIPTION_CHARS

    def _put(self, match: re.Match[str], name: str) -> str:
        return self._text[: match.start()] + name + self._text[match.end() :]

    def _named(self, number: int) -> str:
        """A citation as a question can name it: by its clause, or by its words."""
        citation = self._memory.citations[number - 1]
        if citation.passage.clause and "焦篇" not in citation.passage.heading:
            return f"《{citation.passage.book.title}》第{citation.passage.clause}条"
        whole = len(citation.quote) <= _QUOTED_CHARS and _MEANING.search(self._text)
        words = citation.quote if whole else max(sentences(citation.quote)[:3], key=len)[:_QUOTED_CHARS]
        return f"“{re.sub('[“”「」『』‘’]', '', ' '.join(words.split()))}”"

    def _swapped(self, new: Intent) -> str | None:
        """The last question, with its subject changed for one of the same kind."""
        for topic in new.topics[:1]:
            old = [
                t
                for t in self._last.intent.topics
                if t.said and (t.kind == topic.kind or (t.is_remedy and topic.is_remedy))
            ]
            if topic.said and old and self._last.intent.kind != Kind.CASE:
                return self._last.question.replace(old[0].said, topic.said)
        return None

    def _with_findings(self, text: str) -> str:
        told = re.sub(r"[，,]?(?:怎么[治办]|如何治|该?用什么方|吃什么药?)\W*$", "", self._last.question).rstrip("。？?")
        return f"{told}，{text.rstrip('。？?')}，用什么方"
