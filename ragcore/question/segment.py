"""Cutting a modern question into words, with jieba and the lexicon as its only dictionary."""

import re
import warnings
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

from ..lexicon import lexicon

_LATIN = re.compile(r"[a-z0-9]+")
_ENTRY = re.compile(rb"(\d+) (\w+)")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    known = lexicon()
    wording = chain(*known.asks.values(), *known.who.values(), *known.words.values())
    words = {*known.subjects_by_name, *known.remedies_by_name, *known.book_names, *known.plain_words, *wording}
    # Filled in directly: jieba's own loader keeps a cache, which it trusts, in the shared temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ = {word[:end]: 0 for word in words for end in range(1, len(word))}
    tokenizer.FREQ |= {word: 10 ** min(len(word), 5) for word in words}
    tokenizer.total, tokenizer.initialized = 10**8, True
    return tokenizer


def segment(text: str) -> list[Word]:
    """The words of a normalized text. What the lexicon does not know comes out a character at a time."""
    route: dict[int, tuple[float, int]] = {}
    # `cut` would first split the text at every rare character, such as the 䗪 of 大黄䗪虫丸.
    _tokenizer().calc(text, _tokenizer().get_DAG(text), route)
    words, start = [], 0
    while start < len(text):
        latin = _LATIN.match(text, start)
        end = max(route[start][1] + 1, latin.end() if latin else 0)
        words.append(Word(text[start:end], start))
        start = end
    return words


def in_modern_use(word: str) -> tuple[int, str]:
    """A word's frequency and part of speech in the dictionary that comes with jieba, or (0, "")."""
    # Searching its bytes takes a millisecond; loading it, a second.
    opening = f"\n{word} ".encode()
    at = _stock_dictionary().find(opening)
    entry = _ENTRY.match(_stock_dictionary(), at + len(opening)) if at >= 0 else None
    return (int(entry[1]), entry[2].decode()) if entry else (0, "")


@cache
def _stock_dictionary() -> bytes:
    with _tokenizer().get_dict_file() as file:
        data: bytes = file.read()
    return data
