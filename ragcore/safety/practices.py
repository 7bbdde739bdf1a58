"""Filth, charms, harmful procedures and prognoses of death in the books' words."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Literal

from msgspec import Struct

from ..lexicon.matcher import Term, Terms
from ..text import fold
from .wordlists import safety_table, words

_USUAL_GAP = 8
# How far before its word of death a prognosis names the signs that it rests on.
_SIGNS_WITHIN = 16


class Practice(Struct, frozen=True):
    name: str
    # What is known of it today, as a sentence without its full stop.
    correction: str
    gap: int
    # The groups of situations.toml that it harms, or none if it harms anyone.
    only_for: frozenset[str]
    # Words beside which its correction would mislead.
    unless: tuple[str, ...] = ()


# A word shows a practice alone, or opens or closes a pair that does.
_Role = tuple[Practice, Literal["alone", "opens", "closes"]]


def practices_in(text: str, groups: Collection[str] = ()) -> list[Practice]:
    """Those that harm anyone, and those that harm someone of these groups."""
    opened: dict[Practice, Term[list[_Role]]] = {}
    found = []
    for term in _terms().find(fold(text)):
        for practice, role in term.meaning:
            follows = practice in opened and term.start - opened[practice].end <= practice.gap
            if role == "alone" or (role == "closes" and follows):
                found.append(practice)
            elif role == "opens":
                opened[practice] = term
    return [one for one in dict.fromkeys(found) if not one.only_for or not one.only_for.isdisjoint(groups)]


def to_correct(text: str) -> list[Practice]:
    """Those whose correction is surely about these words."""
    folded = fold(text)
    found = (practice for practice in practices_in(text) if not any(word in folded for word in practice.unless))
    return [practice for practice in found if practice.name != "prognosis" or _foretells(folded, practice)]


def _foretells(folded: str, prognosis: Practice) -> bool:
    """Whether death is foretold from a pulse or a symptom. 阴绝则死 is doctrine, and a poison's death is a warning."""
    from ..lexicon.findings import read_folded
    from .substances import substances_in

    deaths = (term for term in _terms().find(folded) if (prognosis, "alone") in term.meaning)
    grounds = (folded[max(term.start - _SIGNS_WITHIN, 0) : term.start] for term in deaths)
    return any("脉" in words or read_folded(words).signs for words in grounds) and not any(substances_in(folded))


@cache
def _terms() -> Terms[list[_Role]]:
    table = safety_table("practices")
    roles = defaultdict[str, list[_Role]](list, {word: [] for word in words(table["harmless"])})
    for entry in table["practices"]:
        only_for = frozenset(entry.get("only_for", "").split())
        unless = tuple(words(entry.get("unless", "")))
        practice = Practice(entry["name"], entry.get("correction", ""), entry.get("gap", _USUAL_GAP), only_for, unless)
        first, second = entry.get("near", ("", ""))
        for word in words(entry.get("words", "")):
            roles[word].append((practice, "alone"))
        for word in words(first):
            roles[word].append((practice, "opens"))
        for word in words(second):
            roles[word].append((practice, "closes"))
    return Terms(roles)
