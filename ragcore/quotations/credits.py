"""Where a text names a book, an author, or a place in a book."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from ..lexicon import lexicon
from ..lexicon.matcher import Terms
from ..regex import regex
from ..text import NUMERAL, Span, fold, key, squeeze
from ..text.references import clause_numbers, places, volume_numbers
from .cues import any_cue, cue_words

_MOST_LISTED = 8
_SEPARATOR = regex(r"[·・•‧∙.．《》〈〉<>—\-:：/\s]+")
# The rest read folded text.
_TITLE = regex(r"《[^《》\n]{1,60}》|[^\W\d]{2,20}(?=\[m(?:/ol)?\])")
_WORD = r"(?:(?![曰云说的里]|指出|认为|记载|提[出到]|[中有所]{1,2}[曰云说言载谓:])[^\W\d_])"
# A chapter's name straight after its book: 〈逆调论〉, ·逆调论, 逆调论篇第三十四, 序.
_CHAPTER = regex(
    rf"的?[〈<][^〈〉<>\na-z]{{1,30}}[〉>]|(?:[·・•‧∙]{_WORD}{{1,20}}){{1,3}}"
    rf"|[ ,]?(?![中在对论此该本这全各一卷第]|[^\W\d]{{0,8}}[理结讨议评谈言争]论)"
    rf"(?:{_WORD}{{2,12}}?(?:论篇?|篇)(?:第{NUMERAL})?|[自原]?序言?)(?=[中里]?[\W曰云说第]|$)"
)
# What may stand between the parts of one reference: 《伤寒论》（第12条）, 《素问》中的《逆调论》.
_JOINT = regex(r"[ ,.:·(*_]*(?:一书)?[中里之]?[的在]?(?:原文)?[ ,(*_]*")
_AND = regex(r"[、和与及或]?|以及")
# Figures with no 条 are a clause's number only here: 条文12, 《伤寒论》12.
_BARE_NUMBER = regex(r"(?:条文|(?<=》)) ?(\d{1,3})(?=[ ]?[):。]|$)")


class Credit(Struct, frozen=True):
    # As the text has it: a title, a short name or an author. Empty where only a place is named.
    book: str
    chapter: str = ""
    clause: int | None = None
    volume: str = ""
    # The rest of 第12至14条.
    more_clauses: tuple[int, ...] = ()
    # The herb whose entry is said to have the words.
    entry: str = ""
    # Whether no earlier book is said to have the words.
    first: bool = False

    def __str__(self) -> str:
        unit = "难" if key(self.book).endswith("难经") else "条"
        numbers = "、".join(map(str, self.clauses[:5]))
        title = "·".join(filter(None, [self.book, self.volume, self.chapter, self.entry]))
        return (f"《{title}》" if title else "") + (f"第{numbers}{unit}" if numbers else "")

    @property
    def clauses(self) -> tuple[int, ...]:
        return (self.clause, *self.more_clauses) if self.clause else ()

    def at(self, place: "Credit") -> "Credit":
        """This credit, with whatever chapter, clause or volume the other names."""
        clause = place if place.clause else self
        chapter = "·".join(dict.fromkeys(filter(None, [self.chapter, place.chapter])))
        volume = place.volume or self.volume
        return replace(self, chapter=chapter, clause=clause.clause, more_clauses=clause.more_clauses, volume=volume)


class Mention(Struct, frozen=True):
    span: Span
    credit: Credit
    # Without 《》 a name may be an ordinary word (千金, 本经).
    bracketed: bool
    # The name before the title, in 孙思邈《大医精诚》.
    author: str = ""
    # The other books of 《素问》《灵枢》和《难经》.
    others: tuple[Credit, ...] = ()


def mentions(text: str) -> list[Mention]:
    """In order. The parts of one reference, and a list of books, are one mention."""
    folded = fold(text)
    found: list[Mention] = []
    for mention in _parts(text, folded):
        gap = folded[found[-1].span[1] : mention.span[0]] if found else "\n"
        # 《灵枢》与《难经》不同 is no list of two.
        contrasts = mention.credit.book and folded.startswith(tuple(cue_words("background after")), mention.span[1])
        if len(gap) <= 8 and found and not contrasts and (joined := _joined(found[-1], gap, mention)):
            closes = "(" in gap and folded[mention.span[1] : mention.span[1] + 1] == ")"
            found[-1] = replace(joined, span=(found[-1].span[0], mention.span[1] + closes))
        else:
            found.append(mention)
    return found


def is_known(name: str) -> bool:
    """Whether it is a well-known book's or author's name, be it in the library or not."""
    return key(name) in _names()


def physician(name: str) -> list[str]:
    """Every name of a physician who is listed in cues.txt."""
    return next((names for entry in cue_words("physicians") if key(name) in (names := entry.split("/"))), [])


@cache
def _names() -> frozenset[str]:
    names = lexicon().book_names
    return frozenset(names).union(*names.values(), *(entry.split("/") for entry in cue_words("physicians")))


@cache
def _name_finder() -> Terms[None]:
    return Terms(dict.fromkeys(_names()))


def _parts(text: str, folded: str) -> Iterator[Mention]:
    """Titles, names and numbered places, each by itself."""
    titles = [(match.span(), "title") for match in _TITLE.finditer(folded)]
    names = [((start, end), "name") for start, end, _ in _name_finder().find(folded)]
    numbers = [(place.span, "place") for place in places(text)]
    numbers += [(match.span(), "figures") for match in _BARE_NUMBER.finditer(folded)]
    reached = 0
    for (start, end), kind in sorted([*titles, *names, *numbers], key=_longest_first):
        if start < reached:
            continue
        if kind in ("place", "figures"):
            reached = end
            words = text[start:end] if kind == "place" else f"{folded[start:end].removeprefix('条文')}条"
            yield Mention((start, end), _place(words), bracketed=False)
            continue
        chapter = _CHAPTER.match(folded, end)
        # In 叶天士温热论, what follows the name is a book of its own.
        reached = chapter.end() if chapter and not is_known(chapter[0]) else end
        if credit := _credit(f"{text[start:end]}·{text[end:reached]}"):
            yield Mention((start, reached), credit, bracketed=kind == "title")


def _longest_first(part: tuple[Span, str]) -> tuple[int, int, bool]:
    (start, end), kind = part
    return start, -end, kind != "title"


def _place(words: str) -> Credit:
    if numbered := clause_numbers(words):
        first, *more = numbered[0].numbers
        return Credit("难经" if fold(words).endswith("难") else "", clause=first, more_clauses=tuple(more))
    return Credit("", volume=words) if volume_numbers(words) else Credit("", chapter=words)


def _credit(words: str) -> Credit | None:
    place = Credit("")
    for found in [found for found in reversed(places(words)) if found.kind != "chapter"]:
        start, end = found.span
        # A number that opens a title is part of it: 两卷集.
        if start > 1 or key(words[end:]) == "":
            place = place.at(_place(words[start:end]))
            words = f"{words[:start]}·{words[end:]}"
    parts = [
        part.strip(",，") for part in _SEPARATOR.split(squeeze(words)) if key(part) not in ("", "的", "中", "原文")
    ]
    # 《黄帝内经·素问·逆调论》
    while len(parts) > 1 and _is_part_of(parts[1], parts[0]):
        del parts[0]
    if not parts:
        return place if place != Credit("") else None
    # 伤寒论校注 prints the words of 伤寒论.
    plain = re.sub(f"^(?:重广补注|新刊|重订)|{any_cue('editions')}+$", "", key(parts[0]))
    return Credit(plain if plain != key(parts[0]) and is_known(plain) else parts[0], "·".join(parts[1:])).at(place)


def _is_part_of(title: str, whole: str) -> bool:
    return key(title) in lexicon().book_names.get(key(whole), ())


def _joined(first: Mention, gap: str, second: Mention) -> Mention | None:
    """The two as one reference, if that is what they are."""
    one, other = first.credit, second.credit
    if first.others:
        is_listed = second.bracketed and len(first.others) < _MOST_LISTED and _AND.fullmatch(gap)
        return replace(first, others=(*first.others, other)) if is_listed else None
    if re.fullmatch(f"[在所]?{any_cue('comments on')}", gap) and one.book and not first.bracketed and other.book:
        # 成无己注《伤寒论》: the words are the commentator's.
        return replace(first, bracketed=True, author=one.book)
    touching = bool(_JOINT.fullmatch(gap))
    if touching and not second.bracketed and (not other.book or (other.clause and key(one.book).endswith("难经"))):
        # 第12条，第13条 are two places, where 卷三第12条 is one.
        return None if one.clause and other.clause else replace(first, credit=one.at(other))
    if touching and one.book and other.book and not (one.chapter or one.clause) and "," not in gap:
        if not first.bracketed or _is_part_of(other.book, one.book):
            return replace(second, bracketed=True, author="" if first.bracketed else one.book)
        if second.bracketed and is_known(one.book) and not is_known(other.book) and _is_chapter(other, gap):
            chapter = "·".join(filter(None, [other.book, other.chapter]))
            return replace(first, credit=one.at(replace(other, chapter=chapter)))
    if first.bracketed and second.bracketed and _AND.fullmatch(gap):
        return replace(first, others=(other,))
    return None


def _is_chapter(title: Credit, gap: str) -> bool:
    """《素问》《逆调论》 and 《灵枢》中的《本神》, but not 《素问》《外台秘要》."""
    return bool(key(gap)) or not re.search("(?:[经书方录集典鉴]|本草|秘要|正传|入门)$", key(title.book))
