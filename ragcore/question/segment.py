"""Cutting a modern question into words, with the lexicon as the only dictionary."""

from collections import defaultdict
from functools import cache
from itertools import chain

from msgspec import Struct

from ..lexicon import lexicon
from ..lexicon.matcher import Terms
from ..regex import regex

_LATIN = regex(r"[a-z0-9]+")
# A cut into fewer words wins; of two with as many, the one that has the longer words, up to this length.
_WORD_COST, _LONG_ENOUGH = 8, 5


class Word(Struct, frozen=True):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def segment(text: str) -> list[Word]:
    """The words of a normalized text. What the lexicon does not know comes out a character at a time."""
    ends = defaultdict(list)
    for term in _dictionary().find_all(text):
        ends[term.start].append(term.end)
    # From each place: what the best cut of the rest is worth, and where its first word ends.
    best = {len(text): (0, 0)}
    for start in reversed(range(len(text))):
        worths = {start + 1: 0} | {end: min(end - start, _LONG_ENOUGH) for end in ends[start]}
        best[start] = max((worth - _WORD_COST + best[end][0], end) for end, worth in worths.items())
    words, start = [], 0
    while start < len(text):
        latin = _LATIN.match(text, start)
        end = max(best[start][1], latin.end() if latin else 0)
        words.append(Word(text[start:end], start))
        start = end
    return words


@cache
def _dictionary() -> Terms[None]:
    known = lexicon()
    wording = chain(*known.asks.values(), *known.who.values(), *known.words.values())
    names = chain(known.subjects_by_name, known.remedies_by_name, known.book_names, known.plain_words)
    return Terms(dict.fromkeys(chain(names, wording)))
