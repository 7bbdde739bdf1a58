"""What a line without markup is: a heading, a title, a byline or a clause's number."""

import re

from ...regex import regex
from ...text import NUMERAL, fold, to_int
from ...text.doses import DOSE_SIGN
from ...text.formula_names import formula_name

ASIDE, PART, VOLUME, DIVISION, CHAPTER, SECTION, BARE, BARE_INNER, ITEM = range(1, 10)
# Headings told by their wording stand below those that are marked.
INFERRED = 1000
CONTENTS = ("目录", "总目", "目次")

_NAME = r"[\w·、《》()]"
_ORDER = rf"(?:{NUMERAL}|[上中下首末])"
# Patterns for the folded line, each with its depth.
_HEADINGS = [
    (depth, regex(pattern))
    for depth, pattern in [
        (PART, rf"第{NUMERAL}(?:部分|[部编册])(?:[ :·、].+)?|(?:[上中下][编册]|附录)(?:[ :·].+)?"),
        (ASIDE, r"目 ?[录次]|总目|凡例|例言|前言|后记|序[言文]?|提要|跋"),
        (ASIDE, r"\w?[序叙]|\w{1,8}[经论集录书编方草氏][自原后]?[序叙]"),
        (VOLUME, rf"(?:\w{{1,12}}[ ·]?)?(?<![豆黄舌见])卷[之第]?{_ORDER}(?:之?[上中下])?(?:[ :·、(].+)?"),
        (VOLUME, rf"(?:第?{NUMERAL}|[上中下])卷(?:[ :·、].+)?|第{NUMERAL}卷\w{{1,12}}"),
        (DIVISION, rf"第{NUMERAL}篇.*|[上中下]篇(?:[ :·].+)?"),
        (CHAPTER, rf"第{NUMERAL}[章回讲].*|第?{NUMERAL}难"),
        (CHAPTER, rf"{_NAME}{{2,28}} ?第{NUMERAL}[上中下]?(?: ?\(.+\))?"),
        (SECTION, rf"第{NUMERAL}节.*"),
        (ITEM, r"[一二三四五六七八九十百]{1,5}、 ?[\w、]{2,14}"),
    ]
]
_PROSE = regex(r"[,。;!?]|:$|^[详方说并俱]?见")
_HEADING_CHARS = 40

_FIELD = regex(r"(书名|标题|[作著着撰]者|朝代) ?: ?(.{1,60})")
_FIELD_NAMES = {"书名": "title", "标题": "title", "朝代": "dynasty"}
_DYNASTY = r"战国|[东西]?[汉晋]|三国|南北朝|南朝|[南北]?宋|五代|民国|[秦魏梁隋唐金元明清]"
_WROTE = fold("[编纂]?[著撰辑]|编|述")
_BYLINES = [
    regex(pattern)
    for pattern in [
        rf"[(\[【〔](?P<dynasty>{_DYNASTY})[代朝]?[)\]】〕] ?(?P<author>\w{{2,8}}?) ?(?:{_WROTE})?",
        rf"(?P<dynasty>{_DYNASTY})[代朝]? ?[·•‧・.] ?(?P<author>\w{{2,8}}?) ?(?:{_WROTE})?",
        rf"(?P<dynasty>{_DYNASTY})[代朝]? (?P<author>\w{{2,8}}?) ?(?:{_WROTE})",
        rf"(?P<author>\w{{2,8}}?) (?:{_WROTE})",
        rf"(?P<author>\w{{2,3}}?)(?:{fold('编著')}|撰)",
    ]
]
# 产宝 清 倪枝维
_TITLE_LINE = regex(rf"《?(\w{{2,20}}?)》?[ -]+[(\[]?({_DYNASTY})[代朝]?[)\] ·.-]+(\w{{2,8}}?)(?: ?(?:{_WROTE}))?")
_BARE_NAME = regex(r"[\u3400-\u9fff\U00020000-\U0003ffff□、]{1,16}")
# How a preface is dated and signed, and the words that lead into a quotation.
_NO_NAME = regex(
    r"年.{0,4}[月春夏秋冬]|..(?:[谨拜敬自]?[识撰]|[谨拜敬][书序题]|[曰云也矣])$|主之|[序书识题]于|[煎温顿冲]服$"
)
_BOOK_NAME = regex(r"\w{1,14}(?:[经论集录书编钞抄案记话鉴诀要略问枢方]|本草|心法|讲义)")
_CLAUSE = regex(rf"第 ?({NUMERAL}) ?([条條])[ ：:、.．]?|(\d{{1,3}}) ?([.．、])(?!\d)|[【\[](\d{{1,3}})([】\]])")


def heading_depth(line: str) -> int | None:
    """How deep a heading such as 卷一 or 某某篇第三十四 stands; None for any other line."""
    if len(line) > _HEADING_CHARS or _PROSE.search(folded := fold(line)) or _CLAUSE.match(line):
        return None
    depth = next((depth for depth, pattern in _HEADINGS if pattern.fullmatch(folded)), None)
    # 一、桂枝三两 is an item in a list.
    return None if depth == ITEM and DOSE_SIGN.search(line) else depth


def inferred_level(depth: int) -> int:
    return INFERRED + depth


def could_name_chapter(line: str) -> bool:
    """Whether the line could be a chapter's bare name. Only its place can tell that it is one."""
    return bool(_BARE_NAME.fullmatch(line)) and not (DOSE_SIGN.search(line) or _NO_NAME.search(fold(line)))


def title_line(line: str) -> dict[str, str]:
    """The title, dynasty and author of a first line that gives all three."""
    match = _TITLE_LINE.fullmatch(fold(line[:60]))
    parts = enumerate(("title", "dynasty", "author"), 1)
    return {name: line[slice(*match.span(group))] for group, name in parts} if match else {}


def credits(line: str) -> dict[str, str]:
    """The title, author or dynasty that a line such as 书名：某某 or 清·某某 著 gives."""
    if len(line) > 70:
        return {}
    folded = fold(line)
    if field := _FIELD.fullmatch(folded):
        name, value = _FIELD_NAMES.get(field[1], "author"), line[field.start(2) :]
        return (name == "author" and _byline(value)) or {name: bare_title(value)}
    return _byline(line)


def _byline(line: str) -> dict[str, str]:
    match = next(filter(None, (pattern.fullmatch(fold(line)) for pattern in _BYLINES)), None)
    return {name: line[slice(*match.span(name))] for name in match.groupdict()} if match else {}


def bare_title(line: str) -> str:
    return line[1:-1] if re.fullmatch(r"《[^《》]+》", line) else line


def could_be_title(line: str) -> bool:
    return len(line) <= 30 and not (_PROSE.search(fold(line)) or heading_depth(line) or clause_number(line))


def sounds_like_title(line: str) -> bool:
    return bare_title(line) != line or bool(_BOOK_NAME.fullmatch(fold(line)) and not formula_name(line))


def clause_number(line: str) -> tuple[int, str, str] | None:
    """For a line that opens with `12.` or 第12条: the number, the mark after it, and the rest of the line."""
    if not (match := _CLAUSE.match(line)):
        return None
    number, mark = filter(None, match.groups())
    return to_int(number), fold(mark), line[match.end() :].lstrip()


def stated(metadata: str | None) -> str:
    """A title or author from a file's properties, unless it is what a program or a login left there."""
    value = metadata or ""
    junk = re.search(r"Microsoft|\.\w{3,4}$|用户|^[无無]标题|^未命名|^新建|^文档\d", value)
    return value.strip() if re.search(r"[\u3400-\u9fff]", value) and not junk else ""
