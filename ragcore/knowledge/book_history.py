"""What prefaces and later books say of a book: who made it, why, how, and how it got its name."""

import re
from collections.abc import Sequence
from itertools import islice

from ..books import Book, Passage
from ..lexicon import lexicon
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams, key
from .stretches import Stretch, Wanted, nearest, whole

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
_BY_WHOM = ("撰", "著", "编")
_MOST_READ, _ROOM, _MOST_SHOWN, _LEAST_SHARE = 40, 130, 3, 0.12
# What it is worth, as a share of the words, to name the book or to stand in its own preface.
_NAMES_IT = 0.15
_MOST_LISTED, _NEARLY = 6, 0.8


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
    passages += islice(snapshot.containing(title, books), _MOST_READ * (not book))
    if book and (not books or book in books):
        passages += (
            p for p in islice(snapshot.span(snapshot.stored(book).rows), _MOST_READ) if _is_about_it(p, title, book)
        )
    near = Wanted([*wanted.words, min(names, key=len)], snapshot)
    weighed = []
    for passage in {passage.row: passage for passage in passages}.values():
        for stretch in nearest([whole(passage)], near, _ROOM):
            ties = any(name in stretch.key for name in names) + 2 * _is_about_it(passage, title, book)
            # A list of titles or of contents says nothing of any.
            is_prose = stretch.text.count("《") + stretch.text.count(" ") <= _MOST_LISTED
            if ties and is_prose and (share := wanted.share(stretch.key)) > _LEAST_SHARE * bool(book):
                weighed.append((share + _NAMES_IT * ties, stretch))
    weighed.sort(key=lambda pair: -pair[0])
    return [stretch for worth, stretch in weighed[:_MOST_SHOWN] if worth >= _NEARLY * weighed[0][0]]


def _is_about_it(passage: Passage, title: str, book: Book | None) -> bool:
    """Whether it stands in the book's own preface, or in a notice of it."""
    if passage.book == book:
        return passage.front_matter or "序" in passage.heading
    return title in key(passage.heading) or bool(re.match(rf"{re.escape(title)}\w{{1,4}}[卷曰]", passage.key))
