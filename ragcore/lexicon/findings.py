"""Reading findings from everyday, textbook or classical wording. Questions and books are read alike."""

from functools import cache
from typing import NamedTuple

from ..regex import regex
from ..text import fold
from .matcher import Terms
from .vocabulary import CONTEXT_GROUPS, Word, vocabulary

_PAUSE, _STOP = Word(), Word()
_MARKS = dict.fromkeys(",:", _PAUSE) | dict.fromkeys("。;!?\n", _STOP)
_LIST_JOINS = ("、", "及", "和", "或", "与")
# How many unknown characters may part a site from its quality: 膝盖(到了晚上就特别)痛.
_FARTHEST_QUALITY = 9
_AGE = regex(r"(\d{1,3}|[一二两三四五六七八九十]{1,3})[多余]?周?岁|个月大")
_OLDEST_CHILD, _YOUNGEST_ELDER = 14, 65


class Findings(NamedTuple):
    """Names from the vocabulary, in the order of the text."""

    present: tuple[str, ...] = ()
    denied: tuple[str, ...] = ()

    @property
    def signs(self) -> list[str]:
        """The symptoms and signs, each once: without age, sex and circumstances, and 咳嗽 not beside 干咳."""
        known = vocabulary().findings
        return [name for name in self.narrowest if known[name].group not in CONTEXT_GROUPS]

    @property
    def narrowest(self) -> list[str]:
        known = vocabulary()
        broader = known.with_kinds(kind for name in self.present for kind in known.findings[name].kinds)
        return [name for name in self.present if name not in broader]


def read_findings(text: str) -> Findings:
    return read_folded(fold(text))


def read_folded(folded: str) -> Findings:
    text = folded.replace("疼", "痛").replace(" ", "")
    reader = _Reader(text)
    for start, end, word in _terms().find(text):
        reader.read(start, end, word)
    present = dict.fromkeys([*_ages(text), *reader.present])
    # What is first denied and then told (起初不渴，现在口渴) is present.
    return Findings(tuple(present), tuple(name for name in dict.fromkeys(reader.denied) if name not in present))


def everyday_name(finding: str) -> str:
    return vocabulary().findings[finding].everyday


@cache
def _terms() -> Terms[Word]:
    return Terms({**vocabulary().words, **_MARKS})


def _ages(text: str) -> list[str]:
    if not (said := _AGE.search(text)):
        return []
    years = said[1] or "0"
    if years.isdecimal():
        child, elder = int(years) <= _OLDEST_CHILD, int(years) >= _YOUNGEST_ELDER
    else:
        child = len(years) == 1 or years in ("十一", "十二", "十三", "十四")
        elder = years[:2] in ("七十", "八十", "九十")
    return ["小儿"] if child else ["老年"] if elder else []


class _Reader:
    """Goes through the words once, and gives each quality to the sites that were last named."""

    def __init__(self, text: str) -> None:
        self.present: list[str] = []
        self.denied: list[str] = []
        self._text, self._known = text, vocabulary()
        self._sites: tuple[str, ...] = ()
        # Whether the sites have had a quality, after which a new site replaces them.
        self._described = False
        # Qualities that fitted no site, and may come before theirs: 黄痰.
        self._waiting: tuple[str, ...] = ()
        self._denial = ""
        self._end = 0

    def read(self, start: int, end: int, word: Word) -> None:
        gap, self._end = self._text[self._end : start], end
        if gap:
            self._waiting = ()
            if not (self._denial == "无" and gap in _LIST_JOINS):
                self._denial = ""
            if len(gap) > _FARTHEST_QUALITY:
                self._sites = ()
        if word is _PAUSE or word is _STOP:
            if word is _STOP or (self._described and not self._lasting):
                self._sites = ()
            self._described, self._waiting, self._denial = True, (), ""
        elif word.denial:
            self._denial = word.denial
        elif not self._describes_site(word):
            self._take(word, joined=not gap or gap in _LIST_JOINS)

    @property
    def _lasting(self) -> bool:
        return not self._known.lasting_sites.isdisjoint(self._sites)

    def _describes_site(self, word: Word) -> bool:
        if not (word.qualities and self._sites):
            return False
        pain = [name for name in word.present if self._known.findings[name].group == "kinds of pain"]
        # In 胸闷发热 the fever is the whole body's, but in 胸闷刺痛 the pain is the chest's.
        if word.present and not pain and self._described and not self._lasting:
            return False
        if not (found := self._paired(self._sites, word.qualities)):
            return False
        self._record(found + pain)
        self._described = True
        return True

    def _take(self, word: Word, joined: bool) -> None:
        found = list(word.present)
        self.denied += word.denied
        if word.sites:
            found += self._paired(word.sites, self._waiting)
            self._sites = self._sites + word.sites if joined and not self._described else word.sites
            self._described, self._waiting = False, ()
        elif not found:
            self._waiting += word.qualities
        elif self._lasting and self._known.findings[found[0]].group not in CONTEXT_GROUPS:
            self._described = True
        if found:
            self._record(found)

    def _paired(self, sites: tuple[str, ...], qualities: tuple[str, ...]) -> list[str]:
        pairs = self._known.pairs
        return [name for site in sites for quality in qualities for name in pairs.get((site, quality), ())]

    def _record(self, names: list[str]) -> None:
        (self.denied if self._denial else self.present).extend(names)
        if self._denial != "无":
            self._denial = ""
