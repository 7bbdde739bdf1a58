"""What a book that the catalog does not know shows of itself: its genre, its date, and what it comments on."""

import re
from collections.abc import Sequence
from functools import cache

from ..paths import packaged_corpus
from ..regex import regex
from ..text import NUMERAL, fold, key
from .dynasties import reigns
from .model import UNKNOWN_YEAR, Book, Genre, Passage
from .works import work_named

# What its title says, and failing that, what a tenth of its passages do.
_TITLE_SIGNS: dict[Genre, str] = {
    "cases": "医案|验案|脉案|治验",
    "herbal": "本草|药性|药鉴",
    "acupuncture": "针|灸|经穴|经络",
    "diagnosis": "脉[诀学经理]|诊",
    "commentary": "[注释疏]|讲义",
    "regimen": "养生|导引|摄生",
    "formulary": "方",
}
_TEXT_SIGNS: dict[Genre, str] = {
    "acupuncture": "[针刺]入?.分|灸.壮",
    "herbal": "味[甘苦辛酸咸]",
    "cases": "[初二三复]诊|年.{1,3}岁",
}
_TELLING_SHARE, _SAMPLE = 0.1, 300
# A commentary's title names its text by one of these.
_TEXTS = {"伤寒": "伤寒论", "金匮": "金匮要略", "素问": "素问", "灵枢": "灵枢", "内经": "素问 灵枢", "难经": "难经"}
# Whatever its title, it sets out a text if this many of that text's well-known passages each open a line of it.
_PASSAGES_SET_OUT, _OPENING = 8, 10
_NUMBERING = regex(rf"^(?:原文|第?(?:\d+|{NUMERAL})条|\d+)+")
_DATED = regex(rf"({'|'.join(reigns())})(?:(?:元|{NUMERAL})年|[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥])")


def genre(book: Book, passages: Sequence[Passage], comments_on: str) -> Genre:
    for found, sign in _TITLE_SIGNS.items():
        if re.search(sign, key(book.title)):
            return found
    sample = passages[:: len(passages) // _SAMPLE + 1]
    for found, sign in _TEXT_SIGNS.items():
        if sum(bool(re.search(sign, passage.key)) for passage in sample) > _TELLING_SHARE * len(sample):
            return found
    return "commentary" if comments_on else "clinical"


def works_commented_on(book: Book, passages: Sequence[Passage]) -> str:
    title = key(book.title)
    named = [works for word, works in _TEXTS.items() if word in title and re.search(_TITLE_SIGNS["commentary"], title)]
    openings = {_opening(line) for passage in passages for line in passage.text.split("\n")}
    set_out = [work for work, known in _well_known().items() if len(known & openings) >= _PASSAGES_SET_OUT]
    return " ".join(dict.fromkeys(" ".join([*named, *set_out]).split()))


def preface_date(passages: Sequence[Passage]) -> tuple[str, int]:
    """The dynasty and last year of the latest reign in which a preface is dated."""
    known = reigns()
    dates = [known[name] for p in passages if p.front_matter for name in _DATED.findall(fold(p.text))]
    return max(dates, key=lambda date: date[1], default=("", UNKNOWN_YEAR))


def _opening(line: str) -> str:
    return _NUMBERING.sub("", key(line[: 4 * _OPENING]))[:_OPENING]


@cache
def _well_known() -> dict[str, set[str]]:
    """How each of the sampler's excerpts opens, by work."""
    files = sorted((packaged_corpus() / "sampler").glob("*.md"))
    texts = (path for path in files if (work := work_named(path.stem)) and work.genre not in ("commentary", "verse"))
    lines = {path.stem: path.read_text("utf-8").splitlines() for path in texts}
    return {
        work: {opening for line in own if line[:1] != "#" and len(opening := _opening(line)) == _OPENING}
        for work, own in lines.items()
    }
