"""What is commonly said of foods, herbs, ready-made medicines, points and habits. All of it is model-written."""

from functools import cache
from typing import Any

from msgspec import Struct

from ..text import fold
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
    quotes: tuple[tuple[str, str], ...]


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


def custom_in(folded: str) -> Custom | None:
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
