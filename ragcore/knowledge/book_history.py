"""What prefaces and later books say of a book: who made it, why, how, and how it got its name."""

import re
from collections.abc import Sequence
from itertools import islice

from ..books import Book, Passage
from ..lexicon import lexicon
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams, fold, key
from .stretches import Stretch, Wanted, nearest, opening, whole

# What may be asked of a book's making, and the words in which a preface would tell it.
_TOLD_AS = {
    "整理 流传 编次": "撰次 编次 搜采",
    "校正 校订 校勘": "校正 校定",
    "多少年 几年 几稿 多久": "岁历 寒暑 易稿 稿凡",
    "书名 名字 得名 为什么叫 叫做": "名曰 名之 为名 故以 命曰",
    "为什么写 为何写 为何而 缘起 动机": "余 予 感 乃 遂",
    "怎么成书 如何成书 成书经过 成书过程": "编 撰 纂 诏 增添",
    "伪 写的吗": "伪 托 撰",
}
_MAKING = "[撰编纂校卷伪托序刊]"
_BY_WHOM = ("撰", "著", "编")
_MOST_READ, _ROOM, _MOST_SHOWN, _LEAST_SHARE = 40, 130, 3, 0.12
# What it is worth, as a share of the words, to stand in the book's own preface or in a notice of it.
_ITS_OWN = 0.2
_MOST_LISTED, _NEARLY = 7, 0.8


def asks_of_its_making(question: str) -> bool:
    return cues_for(question) != list(_BY_WHOM)


def cues_for(question: str) -> list[str]:
    bare = key(question)
    told = [words for asking, words in _TOLD_AS.items() if any(word in bare for word in asking.split())]
    return " ".join(told).split() or list(_BY_WHOM)


def mentions_of(
    title: str, book: Book | None, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book] = ()
) -> list[Stretch]:
    """The best first. `book` is None if the library lacks it."""
    title = key(title)
    names = [title, *(name for name, titles in lexicon().book_names.items() if titles == [title] and name in title)]
    weights = {(TEXT, gram): 1.0 for word in wanted.words for gram in bigrams(word) or [word]}
    weights |= {(TEXT, name): 3.0 for name in names}
    passages = snapshot.passages(snapshot.words.ranked(weights, snapshot.numbers(books), _MOST_READ))
    passages += islice(snapshot.containing(title, books), 2 * _MOST_READ * (not book))
    if book and (not books or book in books):
        passages += (
            p for p in islice(snapshot.span(snapshot.stored(book).rows), _MOST_READ) if _is_its_preface(p, book)
        )
    near = Wanted([*wanted.words, min(names, key=len)], snapshot)
    name = "|".join(map(re.escape, names))
    tells_of_it = re.compile(f"(?:{name}).{{0,8}}{_MAKING}|{_MAKING}.{{0,6}}(?:{name})|[著着](?:{name})")
    weighed: list[tuple[float, Stretch]] = []
    for passage in {passage.row: passage for passage in passages}.values():
        is_about_it = _is_its_preface(passage, book)
        # A herbal or a manual may give each earlier book a notice: 《千金方》三十卷, 《证类本草》 时珍曰.
        if notice := re.search(rf"《{re.escape(title)}》\s?\w{{1,4}}[卷曰]", fold(passage.text)):
            told = opening([Stretch(passage, notice.start(), len(passage.text))], _ROOM)
            weighed += ((wanted.share(stretch.key) + 2 * _ITS_OWN, stretch) for stretch in told)
        for stretch in () if notice else nearest([whole(passage)], near, _ROOM):
            share = wanted.share(stretch.key)
            # A list of titles says nothing of any, nor does a recipe that only credits its source.
            is_prose = stretch.text.count("《") + stretch.text.count(" ") <= _MOST_LISTED
            tells = bool(tells_of_it.search(stretch.key)) or (is_about_it and share > _LEAST_SHARE)
            if is_prose and tells:
                weighed.append((share + _ITS_OWN * is_about_it, stretch))
    weighed.sort(key=lambda pair: -pair[0])
    return [stretch for worth, stretch in weighed[:_MOST_SHOWN] if worth >= _NEARLY * weighed[0][0]]


def _is_its_preface(passage: Passage, book: Book | None) -> bool:
    return passage.book == book and (passage.front_matter or passage.heading.endswith(("序", "疏")))
