"""Notes that an editor or transcriber put into the text, which are not the author's words."""

from ..regex import regex
from ..text import Span, fold

_BRACKETED = regex(r"\([^()\n]{1,300}\)|〔[^〔〕\n]{1,300}〕")
_EDITION = r"(?:[别一他古旧今原底诸各又]|[宋元明赵成汪熊俞吴影抄刻校]{1,2}|医统)本"
_SIGNS = [
    rf"{_EDITION}[^,。]{{0,6}}[作云有无]|^\w{{1,4}}本作|^一[方法][加有无用云]|^按《|^读注",
    r"(?:^|[,。:;、 ”]|^\w{1,3})(?:一|或|又|亦|当|疑|应|原|旧)作.|^一云|》[^,。]{0,4}[作无]",
    r"据[^,。]{1,16}[改补删乙]|[之字]误|误[作字]|衍[文字]|脱[文字]|疑[衍脱误]|新校正|校[者注勘]|编者[按注]|译注",
    r"通假|假借字|[异古俗]体字|古字|^[通同]“|^\w?音\w{1,2}$|^\w\w[切反]$(?<![细薄去洗碎片皮炒炙]切)",
    r"^[a-zāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜü ]{2,}\d?$",
]
_EDITORIAL = regex("|".join(_SIGNS))
_LATEST_SIGN = 24
# A drug's dose or preparation, after which an editor may go on in the same brackets.
_AFTER_DOSE = regex(r"[一二三四五六七八九十百半\d][两钱分斤升合枚铢个斗克g]")


def editorial_spans(text: str) -> list[Span]:
    """Where they stand, brackets included: （别本作府）, （一作冷）, （音匆）.

    Of （五两，一作三两） only the editor's part is given, with its comma, so that taking it out leaves （五两）.
    """
    if not any(bracket in text for bracket in "（(〔"):
        return []
    spans = []
    for aside in _BRACKETED.finditer(fold(text)):
        words, first = aside[0][1:-1], aside.start() + 1
        # An author's own long aside may mention an error along the way.
        if not (sign := _EDITORIAL.search(words)) or sign.start() > _LATEST_SIGN:
            continue
        start = max(words.rfind(mark, 0, sign.start() + 1) for mark in ",。;")
        if start > 0 and _AFTER_DOSE.search(words, 0, start):
            spans.append((first + start, aside.end() - 1))
        elif not _AFTER_DOSE.search(words, 0, sign.end()):
            spans.append(aside.span())
    return spans
