"""What is commonly said of foods, herbs, ready-made medicines, points and habits. All of it is model-written."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from ..text import bigrams, fold
from .entries import DATA, read_table

_FILES = ("foods", "herbs", "medicines", "points")


class Thing(Struct, frozen=True):
    # Food, kitchen (a herb that is also cooked with), herb, medicine or point.
    kind: str
    names: tuple[str, ...]
    # Of a point, where it is.
    what: str
    suits: tuple[str, ...]
    avoid: tuple[str, ...]
    in_books: str

    @property
    def is_eaten(self) -> bool:
        return self.kind in ("food", "kitchen")


class Custom(Struct, frozen=True):
    says: str
    # The first and last words of each stretch of the books that bears on it.
    quotes: tuple[tuple[str, str], ...] = ()
    # Whether it is one of habits.txt.
    is_habit: bool = False


@cache
def things() -> list[Thing]:
    found, kind = [], ""
    for file in _FILES:
        for line in (DATA / "everyday" / f"{file}.txt").read_text("utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif line and not line.startswith("#"):
                listed, what, suits, avoid, *source = line.split("|")
                names = tuple(listed.split())
                found.append(Thing(kind, names, what, _items(suits), _items(avoid), [*source, names[0]][0]))
    return found


def _items(listed: str) -> tuple[str, ...]:
    return tuple(listed.split("、")) if listed else ()


@cache
def things_by_name() -> dict[str, Thing]:
    """All but the points, under their folded names."""
    named = {name: thing for thing in things() if thing.kind != "point" for name in thing.names}
    return dict(zip(fold(" ".join(named)).split(), named.values(), strict=True))


def thing_named(name: str, kind: str) -> Thing | None:
    """By today's name or the books'. `kind` is the lexicon's: herb, formula or point."""
    kinds = {"formula": ("medicine",), "point": ("point",)}.get(kind, ("food", "kitchen", "herb"))
    own, folded = [thing for thing in things() if thing.kind in kinds], fold(name)
    named = (thing for thing in own if folded in _folded(" ".join(thing.names)))
    return next(named, None) or next((thing for thing in own if fold(thing.in_books) == folded), None)


@cache
def wording() -> dict[str, Any]:
    return read_table("everyday/wording.toml")


def has_any(listed: str, folded: str) -> bool:
    return any(word in folded for word in _folded(listed))


@cache
def _folded(listed: str) -> list[str]:
    return fold(listed).split()


def asks_for_a_judgment(folded: str) -> bool:
    """Whether something is good, harmful, true or allowed, and not what to do about a complaint."""
    listed = wording()["of_habits"]
    is_asked = has_any(listed["judgment"], folded) or (has_any(listed["may"], folded) and has_any("吗 么 嘛", folded))
    return is_asked and not has_any(listed["other"], folded)


def habit_in(folded: str, named: Sequence[str]) -> Custom | None:
    """A note must speak of every complaint and drug that is `named`: one on smoking is no answer to a cough."""
    is_judged = asks_for_a_judgment(folded)
    if has_any(wording()["of_habits"]["other"], folded):
        return None
    for group, when, says, unless in _habits():
        is_named = (is_judged or group == "saying") and all(has_any(words, folded) for words in when)
        if is_named and not has_any(unless, folded) and all(_speaks_of(name, *when, says) for name in named):
            return Custom(says, is_habit=True)
    return None


def _speaks_of(name: str, *texts: str) -> bool:
    return any(pair in fold(text) for pair in bigrams(name) for text in texts)


@cache
def _habits() -> list[tuple[str, list[str], str, str]]:
    found, group = [], ""
    for line in (DATA / "everyday" / "habits.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            group = line.strip("[]")
        elif line and not line.startswith("#"):
            when, says, *unless = line.split("|")
            found.append((group, when.split("+"), says, "".join(unless)))
    return found


def custom_in(folded: str) -> Custom | None:
    # An entry need not list every way to ask whether a thing is harmful.
    folded += ",好不好" * asks_for_a_judgment(folded)
    for entry in _customs():
        if all(has_any(words, folded) for words in entry["when"]) and not has_any(entry.get("unless", ""), folded):
            return Custom(entry["says"], tuple(map(tuple, entry.get("quotes", ()))))
    return None


@cache
def _customs() -> list[dict[str, Any]]:
    return list(read_table("everyday/customs.toml")["customs"])


@cache
def seasons() -> dict[str, Any]:
    return read_table("seasons.toml")


def season_named(text: str) -> tuple[str, str] | None:
    """The season, and the text's word for it: 夏 and 三伏."""
    folded = fold(text)
    named = ((season, name) for season, entry in seasons().items() for name in entry["names"].split())
    return next((found for found in named if found[1] in folded or found[0] == folded), None)
