"""Reading the safety tables' lists of words, and finding those words in Chinese or English text."""

import re
from typing import Any, TypeVar

from ..lexicon import read_table
from ..lexicon.matcher import Term, Terms
from ..text import fold

Meaning = TypeVar("Meaning")

_FEWEST_ENGLISH_WORDS = 2


def safety_table(name: str) -> dict[str, Any]:
    return read_table(f"safety/{name}.toml")


def words(listed: str) -> list[str]:
    """A table's list, folded for matching."""
    return [word.replace("_", " ") for word in fold(listed).split()]


def whole_words(terms: Terms[Meaning], folded: str) -> list[Term[Meaning]]:
    """The terms in a text, but not an English one inside a longer word (kid in kidney)."""
    return [term for term in terms.find(folded) if not (_joins(folded, term.start) or _joins(folded, term.end))]


def _joins(text: str, place: int) -> bool:
    pair = text[max(place - 1, 0) : place + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalpha()


def typed(question: str) -> str:
    """What someone typed, folded and without stray spaces. In the books a space parts two drugs, and is kept."""
    return re.sub(r"(?<![a-z.,'?]) | (?![a-z0-9])", "", " ".join(fold(question).replace("’", "'").split()))


def is_english(text: str) -> bool:
    chinese = sum("\u3400" <= character <= "\u9fff" for character in text)
    return len(re.findall("[A-Za-z]{2,}", text)) >= max(chinese, _FEWEST_ENGLISH_WORDS)
