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


class Practice(Struct, frozen=True):
    name: str
    # What is known of it today, as a sentence without its full stop.
    correction: str
    gap: int
    # The groups of situations.toml that it harms, or none if it harms anyone.
    only_for: frozenset[str]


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


@cache
def _terms() -> Terms[list[_Role]]:
    table = safety_table("practices")
    roles = defaultdict[str, list[_Role]](list, {word: [] for word in words(table["harmless"])})
    for entry in table["practices"]:
        only_for = frozenset(entry.get("only_for", "").split())
        practice = Practice(entry["name"], entry.get("correction", ""), entry.get("gap", _USUAL_GAP), only_for)
        first, second = entry.get("near", ("", ""))
        for word in words(entry.get("words", "")):
            roles[word].append((practice, "alone"))
        for word in words(first):
            roles[word].append((practice, "opens"))
        for word in words(second):
            roles[word].append((practice, "closes"))
    return Terms(roles)
