"""Stretches as quotations, under the name of whoever speaks in them."""

from collections.abc import Iterable

from ..books import Book
from ..extract.comments import marks
from ..knowledge.stretches import Stretch
from ..lexicon.physicians import usual_name
from ..text import fold
from .draft import Quote


def quoted(stretches: Iterable[Stretch], about: str = "", speaker: str = "") -> tuple[Quote, ...]:
    """Without a `speaker`, each is credited to the last who was named before it in its paragraph."""
    return tuple(
        Quote(stretch.passage, stretch.text, about=about, speaker=_other(speaker or _speaker(stretch), stretch.book))
        for stretch in stretches
    )


def _speaker(stretch: Stretch) -> str:
    text = fold(stretch.passage.text)
    line = max(text.rfind(mark, 0, stretch.start + 1) for mark in "\n【)") + 1
    named = marks(text[line : stretch.end], stretch.book)
    before = [mark for mark in named if line + mark.start <= stretch.start + len("【发明】")]
    return before[-1].speaker if before and before[-1] == named[-1] else ""


def _other(speaker: str, book: Book) -> str:
    return "" if speaker == usual_name(book.author) else speaker


def titled(book: Book) -> str:
    return f"《{book.title}》"


def listed(names: Iterable[str]) -> str:
    return "、".join(dict.fromkeys(names))
