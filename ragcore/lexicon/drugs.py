"""Reading a word of a recipe as drugs: 生怀山药 is 山药, and 甘草干地黄白术 is three."""

from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from ..text import fold
from .entries import lexicon, read_table
from .matcher import Terms

# Under their first characters.
Affixes = dict[str, list[str]]
_MOST_PREFIXES = 3
_BEFORE_ONE_CHARACTER = "生熟炒炙制煨炮焦黑酒川浙干鲜老嫩净好炼薄辣南北广云杭怀冬条"
# What a reading costs. The cheapest wins, so whole names beat affixes, and both beat a stray character.
_NAME, _AFFIX, _ONE_CHARACTER, _UNKNOWN = 10, 6, 9, 14


class Drug(NamedTuple):
    start: int
    end: int
    # Empty where the lexicon does not know these characters.
    herb: str


class Vocabulary(Struct, frozen=True):
    names: dict[str, str]
    pairs: dict[str, list[str]]
    # Every beginning of a name, so that a search can stop early.
    beginnings: frozenset[str]
    # Finds the names of two characters or more.
    matcher: Terms[str]
    before: Affixes
    forms: Affixes
    parts: Affixes
    preparation: tuple[str, ...]


@cache
def vocabulary() -> Vocabulary:
    table = read_table("drug_words.toml")
    # Of two herbs with one name (芍药), the first in the file has it.
    names = {term: herb.name for herb in reversed(lexicon().herbs) for term in herb.terms}
    names |= {word: usual for usual, words in table["names"].items() for word in fold(words).split()}
    beginnings = frozenset(name[:end] for name in names for end in range(1, len(name) + 1))
    pairs = {word: herbs.split() for word, herbs in table["pairs"].items()}
    matcher = Terms({name: herb for name, herb in names.items() if len(name) > 1})
    affixes = {kind: fold(words).split() for kind, words in table["affixes"].items()}
    before, forms, parts = (_by_first(affixes[kind]) for kind in ("before", "forms", "parts"))
    return Vocabulary(names, pairs, beginnings, matcher, before, forms, parts, tuple(affixes["preparation"]))


def _by_first(affixes: list[str]) -> Affixes:
    return {first: list(group) for first, group in groupby(sorted(affixes), lambda affix: affix[0])}


def usual_name(word: str) -> str | None:
    """The drug that a whole word of any script names, if it names just one."""
    drugs = read_drugs(fold(word))
    return drugs[0].herb or None if len(drugs) == 1 else None


@lru_cache(maxsize=100_000)
def read_drugs(word: str) -> tuple[Drug, ...]:
    """A folded word, divided into known drugs and the unknown stretches between them."""
    if herb := vocabulary().names.get(word):
        return (Drug(0, len(word), herb),)
    if herbs := vocabulary().pairs.get(word):
        return tuple(Drug(0, len(word), herb) for herb in herbs)
    # The cheapest reading of each ending of the word.
    best: dict[int, tuple[int, tuple[Drug, ...]]] = {len(word): (0, ())}
    for start in reversed(range(len(word))):
        cost, rest = best[start + 1]
        joins = bool(rest) and not rest[0].herb
        unknown = (Drug(start, rest[0].end if joins else start + 1, ""), *rest[joins:])
        best[start] = cost + _UNKNOWN, unknown
        for end, herb, cost in _drugs_at(word, start, _MOST_PREFIXES):
            if cost + best[end][0] < best[start][0]:
                best[start] = cost + best[end][0], (Drug(start, end, herb), *best[end][1])
    return best[0][1]


def _drugs_at(word: str, start: int, prefixes: int) -> list[tuple[int, str, int]]:
    """Each way to read one drug from here: its end, its usual name and the cost."""
    known, found = vocabulary(), []
    for end in range(start + 1, len(word) + 1):
        name = word[start:end]
        if name not in known.beginnings:
            break
        if herb := known.names.get(name):
            cost = _NAME + _ONE_CHARACTER * (len(name) == 1)
            found.append((end, herb, cost))
            found += [(end + len(form), herb, cost + _AFFIX) for form in _at(word, end, known.forms)]
            found += [(end + len(part), name + part, cost + _AFFIX) for part in _at(word, end, known.parts)]
    for prefix in _at(word, start, known.before) if prefixes else ():
        after = _drugs_at(word, start + len(prefix), prefixes - 1)
        # 炙草 is 甘草, but 小草 is another plant.
        after = [drug for drug in after if drug[0] - start - len(prefix) > 1 or prefix[-1] in _BEFORE_ONE_CHARACTER]
        found += [(end, herb, cost + _AFFIX) for end, herb, cost in after]
    return found


def _at(word: str, start: int, affixes: Affixes) -> list[str]:
    return [affix for affix in affixes.get(word[start : start + 1], ()) if word.startswith(affix, start)]
