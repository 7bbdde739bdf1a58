"""Gate 3, support: every claim must rest on the very passages it cites. Checked by string comparison."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ...answers.draft import Claim, Quote
from ...books import Passage
from ...lexicon import lexicon
from ...question.remedies import formulas_in, herbs_in
from ...question.titles import titles_for
from ...quotations.locate import locate
from ...store import Snapshot
from ...text import NUMERAL, fold, key, to_int

Support = Literal["full", "partial", "none"]

_QUOTED = re.compile(r"[“「『\"‘']([^“”「」『』\"‘’']{4,})[”」』\"’']|[曰云][：:]\s*([^“「『\"‘'。\n]{4,})")
# The rest read folded text.
_TITLE = re.compile(r"《([^《》]+)》")
_PLACE = re.compile(rf"第({NUMERAL})[条难]|卷[之第]?(?:{NUMERAL}|[上中下])")
_UNITS = (
    "公斤|千克|毫克|毫升|(?:mg|ml|kg|g)(?![a-z])"
    "|方寸匕|钱匕|[两钱斤升合枚铢斗厘克粒丸片匙勺杯盏碗壮剂帖]|分(?![别为成钟类])"
)
_AMOUNT = re.compile(rf"(\d+\.\d+|\d+|[半壹贰叁肆伍陆柒捌玖拾零〇一二两三四五六七八九十百千]+)\s?({_UNITS})(半?)")
# These only look like amounts.
_IDIOMS = re.compile("十分|万分|[一二三四]分为|一片(?![姜药])|[两二三]合[病之]|[三四五]两[方药味者个条]")
_FORMULA = re.compile(
    r"(?:[用服以予与宜投]|^|[,。;:、])((?:(?![用服以予与宜投的])\w){2,7}(?:[汤丸丹膏]|散(?!寒|[结热邪风瘀火])))(?=[,。;、]|主之|治|$)"
)
_LINK = re.compile(r"https?:|www\.|\w\.(?:com|cn|net|org)\b")


def faults(claim: Claim, retrieved: Collection[int], snapshot: Snapshot) -> list[str]:
    """Why the claim may not be shown, in words that a model can act on. `retrieved` holds the evidence's rows."""
    if not claim.quotes:
        return ["没有引用检索到的段落"]
    found = [f"“{q.text}”不在所引的段落里" for q in claim.quotes if locate(q.text, q.passage.text) is None]
    found += ["引用了未经检索的段落" for quote in claim.quotes if quote.passage.row not in retrieved]
    if claim.by_model:
        found += _unsupported_words(f"{claim.heading}。{claim.statement}", [q.passage for q in claim.quotes], snapshot)
    return found


def as_written(quote: Quote) -> Quote:
    """The book's own characters and punctuation in place of whatever was typed."""
    if quote.text in quote.passage.text:
        return quote
    spans = locate(quote.text, quote.passage.text) or []
    return replace(quote, text="……".join(quote.passage.text[start:end] for start, end in spans))


def verdict(kept: int, drafted: int) -> Support:
    return "none" if not kept else "full" if kept >= drafted else "partial"


def _unsupported_words(text: str, passages: Sequence[Passage], snapshot: Snapshot) -> Iterator[str]:
    evidence = " ".join(key(passage.heading) + " " + passage.key for passage in passages)
    for words in map("".join, _QUOTED.findall(text)):
        if all(locate(words, passage.text) is None for passage in passages):
            yield f"“{words}”不是所引段落的原文"
    text = fold(text)
    yield from (f"所引段落不出自{source}" for source in _wrong_sources(text, passages, evidence, snapshot))
    if _LINK.search(text):
        yield "解说里不能有网址"
    text = _TITLE.sub(" ", text)
    for start, end, formula in formulas_in(text, snapshot):
        text = text[:start] + " " * (end - start) + text[end:]
        if not any(term in evidence for term in (*formula.terms, key(formula.said))):
            yield f"所引段落没有提到{formula.said}"
    yield from (f"所引段落没有提到{name}" for name in _FORMULA.findall(text) if _is_invented(name, evidence))
    for herb in herbs_in(text):
        if not any(term in evidence for term in herb.terms):
            yield f"所引段落没有提到{herb.name}"
    held = {_measure(amount) for passage in passages for amount in _AMOUNT.finditer(fold(passage.text))}
    for amount in _AMOUNT.finditer(_IDIOMS.sub(" ", text)):
        if _measure(amount) not in held or _is_anothers(amount, passages):
            yield f"所引段落没有“{amount[0]}”这个用量"


def _wrong_sources(text: str, passages: Sequence[Passage], evidence: str, snapshot: Snapshot) -> Iterator[str]:
    """The books, chapters and clauses that the text names and the passages neither come from nor mention."""
    titles = {key(passage.book.title) for passage in passages}

    def holds(name: str) -> bool:
        return not titles.isdisjoint(titles_for(name)) or key(name).removesuffix("篇") in evidence

    yield from (f"《{title}》" for title in _TITLE.findall(text) if not all(map(holds, re.split("[·・•]", title))))
    bare = key(_TITLE.sub(" ", text))
    known = {*(key(stored.book.title) for stored in snapshot.books), *lexicon().book_names}
    known.update(*lexicon().book_names.values())
    # Authors stand for their books here, and the classics call 李东垣 plain 东垣.
    known = {name for name in known if name[1:] not in evidence}
    named = [name for name in known if name in bare and (len(name) > 2 or name in ("素问", "灵枢", "难经", "内经"))]
    yield from (
        f"《{name}》" for name in sorted(named) if not holds(name) and not any(name in title for title in titles)
    )
    clauses = {passage.clause for passage in passages}
    for place in _PLACE.finditer(text):
        if key(place[0]) not in evidence and not (place[1] and to_int(place[1]) in clauses):
            yield place[0]


def _is_invented(name: str, evidence: str) -> bool:
    """A word that ends as a formula's name does, unless it is everyday speech (米汤, 做成药丸, 阳气耗散)."""
    everyday = re.search(
        "(?:[米热煎药喝熬温]汤|[药蜜为成作做]丸|[药成熬]膏|[发消耗疏宣涣离扩分不而消温辛升外解驱为]散)$", name
    )
    return not everyday and name[-3:] not in evidence


def _measure(amount: re.Match[str]) -> tuple[str, str]:
    """The same for 3两 and 三两."""
    count = amount[1]
    return str(to_int(count)) if re.fullmatch(NUMERAL, count) else count, amount[2] + amount[3]


def _is_anothers(amount: re.Match[str], passages: Sequence[Passage]) -> bool:
    """Whether a herb is given a dose that the passages give to some other ingredient."""
    before = key(amount.string[max(amount.start() - 8, 0) : amount.start()].rpartition("、")[2]).rstrip("用为各是")
    herb = next(iter(herbs_in(before)[::-1]), None)
    if herb is None or not before.endswith(herb.terms):
        return False
    names = "|".join(map(re.escape, herb.terms))
    doses = [
        dose
        for passage in passages
        for text in [fold(passage.text)]
        for mention in re.finditer(names, text)
        if (dose := _AMOUNT.search(text, mention.end()))
    ]
    return bool(doses) and _measure(amount) not in map(_measure, doses)
