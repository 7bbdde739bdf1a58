"""What a question about recipes says of their drugs: with which, without which, and in what period."""

import re
from collections.abc import Sequence

from msgspec import Struct

from ..books import Book
from ..books.dynasties import latest_year
from ..lexicon.drugs import usual_name, vocabulary
from ..regex import regex
from ..text import fold
from ..text.doses import doses

_WITHOUT = regex("不[用含带要加放配包]|没[有用放]?(?!药)|未[用含]|无(?![名比])|[去除]掉?|排除|不?缺少?|减去?")
_WITH = regex("[而但却只又还]?(?:含有?|用到?了?|有|加上?|倍)|[,;。]")
# 有没有 and 含不含 ask; they do not deny.
_WHETHER = regex(r"(\w)[没不]\1")
_ERA = "汉|晋|隋|唐|宋|金|元|明|清|民国"
_PERIOD = regex(
    rf"((?:{_ERA}){{1,4}})(?:(?:[代朝]|时期?)([以之][前后]|以来)?|([以之][前后]|以来))|(明清|金元|唐宋|宋元|隋唐|汉唐)"
)
# In the name of a family of formulas.
_SHORTENED = {"桂": "桂枝", "麻": "麻黄", "甘": "甘草"}
_LONGEST_DRUG = 5
_FAMILY = regex(r"(\w{2,8}?)(?:汤|散|丸)?(?:的|一)?(?:类方|类|剂|系列|家族)")


class AskedDrugs(Struct, frozen=True):
    # By their usual names.
    wanted: tuple[str, ...]
    unwanted: tuple[str, ...]


def asked_drugs(question: str, formulas: Sequence[str] = ()) -> AskedDrugs:
    """有泽泻但没有杏仁 wants the one and not the other. The names of `formulas` are not read as drugs."""
    text = _WHETHER.sub(r"\1", re.sub("《.*?》", ",", fold(question)))
    for name in formulas:
        text = text.replace(fold(name), ",")
    wanted: list[str] = []
    unwanted: list[str] = []
    side, end = wanted, 0
    for term in vocabulary().matcher.find(text):
        between = text[end : term.start]
        denial = max((match.end() for match in _WITHOUT.finditer(between)), default=-1)
        assent = max((match.end() for match in _WITH.finditer(between)), default=-1)
        if max(denial, assent) >= 0:
            side = unwanted if denial >= 0 and assent <= denial + 1 else wanted
        # 五味药 is five drugs, and not 五味子.
        if not text.startswith("味药", term.end - 1):
            side.append(term.meaning)
        end = term.end
    return AskedDrugs(tuple(dict.fromkeys(wanted)), tuple(dict.fromkeys(unwanted)))


def unknown_drugs(question: str) -> list[str]:
    """The words of a pasted prescription that have a dose after them, and are no drug that the lexicon knows."""
    text = fold(question)
    words = (re.split(r"[\W\d]|[克g钱两]", text[: dose.start].rstrip(" (:"))[-1] for dose in doses(text))
    return [word for word in words if 1 < len(word) <= _LONGEST_DRUG and not vocabulary().matcher.find(word)]


def period_in(question: str) -> str:
    """Such as 宋代, 明清 or 唐以前; empty if the question names none."""
    match = _PERIOD.search(fold(question))
    return match[0] if match else "汉代" if "经方" in fold(question) else ""


def books_of_period(period: str, books: Sequence[Book]) -> list[Book]:
    eras = re.findall(_ERA, fold(period))
    own = [book for book in books if any(era in fold(book.dynasty) for era in eras)]
    if eras and "前" in period:
        return [book for book in books if book.year <= latest_year(eras[0]) and book not in own]
    if eras and re.search("[后来]", period):
        return [book for book in books if book.dynasty and (book.year > latest_year(eras[-1]) or book in own)]
    return own


def named_after(question: str) -> str:
    """The 四逆 of 以四逆命名的方子."""
    match = re.search(r"以\W?(\w{2,4}?)\W?[来命为]+名的[^,。]{0,2}方", fold(question))
    return match[1] if match else ""


def family_in(question: str) -> str:
    """The 柴胡 of 柴胡类方, or the 苓桂 of 苓桂剂."""
    match = _FAMILY.search(re.sub("《.*?》|.*(?:[里中的]|哪些|列出|请问)(?=.{2,}[类剂])", "", fold(question)))
    return match[1] if match else ""


def drugs_of_family(stem: str) -> tuple[str, ...]:
    """茯苓 and 桂枝 for 苓桂; nothing if the stem is not made of drugs' names."""
    if herb := usual_name(stem):
        return (herb,)
    names = vocabulary().names | _SHORTENED
    return tuple(names[character] for character in stem) if all(character in names for character in stem) else ()
