"""The grammar of formulas' names."""

import re
from functools import cache, lru_cache

from ..regex import regex
from .script import fold, key
from .sentences import Span

# The usual endings. Books are cut into passages by these, so passage ids depend on them.
FORMULA_SUFFIXES = "汤丸散饮丹膏煎"
ENDING = f"(?:[饮丸饼散]子|[{FORMULA_SUFFIXES}])"
_RARE_ENDINGS = "酒饼锭珠胶粥浆粉油雪露霜"
LONGEST_NAME = 20

_TITLE = regex(rf"[^\W\d]{{1,14}}(?:[{FORMULA_SUFFIXES}]|饮子)")
_NOT_A_TITLE = regex(r"^[治疗又右上]|[者之宜]")
_NOT_A_NAME = (
    "^[治疗又右若为每共或先后以用即此其各皆俱则而并余名]|^上[为件药]|^一名|^本方|^.用|[痰溢支悬留停]饮$|^水[法泛]丸$|[者之宜曰也矣的是其]|主治"
    "|[糊为作成][丸散膏]$|^[水同酒]煎$|^.?煎汤$"
)
# How drugs are cooked or swallowed, and what ails, also end like names. Only a title makes them one.
_DOUBTFUL = (
    "(?:水|蜜|炼蜜|糊|酒|醋|面糊|米|姜|生姜|盐|白|温|热|沸|滚|百沸|淡盐|淡姜|清|浓|煎|痰|发|消|解|表|疏|辛|温酒|前|本|原|一|二|三)"
    "[水酒]?[汤丸散饮煎膏]|.*[水同酒]煎"
)
_LAST_ADDED = regex(r"(加[^。;汤丸散]{1,30}、\w{2,4})汤(?=主之|方)")
_CREDITS = "局方|和剂|金匮|千金|外台|济生|宝鉴|良方|三因|本事|元戎|仲景|东垣|河间|丹溪|钱氏|钱乙|严氏|景岳"
_LEADS_IN = "用服以予与宜投的属进即名作是如较合"
_SPELLINGS = {
    "栝楼": "瓜蒌",
    "栝蒌": "瓜蒌",
    "旋复": "旋覆",
    "芒消": "芒硝",
    "防已": "防己",
    "养营": "养荣",
    "桔皮": "橘皮",
}


def formula_name(title: str) -> str | None:
    """The formula that a title such as 桂枝汤方 names."""
    name = fold(title).strip(" 。,.:").removesuffix("方")
    return name if _TITLE.fullmatch(name) and not _NOT_A_TITLE.search(name) else None


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    letter = rf"(?:(?![{_LEADS_IN}者])[^\W\d])"
    in_prose = (
        rf"(?:(?<=[{_LEADS_IN}者])|(?<!\w))({letter}{{2,{LONGEST_NAME - 1}}}?{ENDING})"
        r"(?=\W|$|主之|[治方证则以加去下]|和之|[亦可与及或])"
    )
    return (
        re.compile(rf"[^\W\d]{{1,{LONGEST_NAME}}}(?:{ENDING}|[{_RARE_ENDINGS}])"),
        re.compile(_NOT_A_NAME),
        re.compile(in_prose),
    )


def is_formula_name(word: str, rare: bool = False) -> bool:
    """Whether a folded word has the shape of a name. `rare` allows 大定风珠, for where a name is expected."""
    shape, not_a_name, _ = _patterns()
    if not shape.fullmatch(word) or not_a_name.search(word):
        return False
    return rare or not (word[-1] in _RARE_ENDINGS or re.fullmatch(_DOUBTFUL, word))


def formula_spans(text: str) -> list[Span]:
    """Where running text of any script names a formula (宜桂枝汤，…小柴胡汤主之), known to the lexicon or not."""
    return [match.span(1) for match in _patterns()[2].finditer(fold(text)) if is_formula_name(match[1])]


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """One spelling of a name, for looking it up: 黃耆建中湯方 gives 黄芪建中汤, and 四神圆 gives 四神丸."""
    name = re.sub(f"(?<=[{FORMULA_SUFFIXES}子])方$", "", key(name))
    for spelling, usual in _SPELLINGS.items():
        name = name.replace(spelling, usual)
    return name


def without_tails(folded: str) -> str:
    """银翘散去豆豉，加生地、丹皮汤主之 names no 丹皮汤: the last drug added loses its 汤."""
    return _LAST_ADDED.sub(r"\1 ", folded) if "、" in folded else folded


def without_credit(name: str) -> str:
    """A folded name without the book or author that some put before it: 局方至宝丹 gives 至宝丹."""
    return re.sub(f"^(?:{_CREDITS})(?=...)", "", name)


def name_stem(name: str) -> str:
    """A name without its form, which books change freely: 理中丸 and 理中汤 both give 理中."""
    return re.sub(f"(?<=..){ENDING}$", "", name_key(name))
