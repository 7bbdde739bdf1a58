"""Plain notes on the ideas, patterns and signs that people ask about most. All of them are model-written."""

from functools import cache

from msgspec import Struct

from ..text import fold
from .entries import DATA
from .matcher import Terms

_ORGANS = frozenset("肝脾肺肾")


class Notion(Struct, frozen=True):
    names: tuple[str, ...]
    means: str
    signs: str
    is_not: str
    # The books' words for it, the best first.
    in_books: tuple[str, ...]


@cache
def notions() -> list[Notion]:
    lines = (DATA / "everyday" / "notions.txt").read_text("utf-8").splitlines()
    rows = (line.split("|") for line in lines if line and not line.startswith("#"))
    return [
        Notion(tuple(names.split()), means, signs, is_not, tuple(words.split()))
        for names, means, signs, is_not, words in rows
    ]


def notions_in(folded: str) -> tuple[list[Notion], str]:
    """Those that a text names or describes, and the text with a comma for each character of their words."""
    found, rest = list[Notion](), folded
    for start, end, notion in Terms({name: own for name, own in _names().items() if "+" not in name}).find(folded):
        found.append(notion)
        rest = rest[:start] + "," * (end - start) + rest[end:]
    for name, notion in _names().items():
        parts = [part.split("/") for part in name.split("+")] if "+" in name else []
        said = [next((word for word in part if word in folded), "") for part in parts]
        # The words of a name are not read again as a description: 肾虚 is not also 肾.
        if said and all(said) and said[-1] in rest and (said[0] in rest or said[0] not in _ORGANS):
            found = [*(other for other in found if other.names[0] != said[0]), notion]
            for word in said:
                rest = rest.replace(word, "," * len(word))
    return list(dict.fromkeys(found)), rest


@cache
def _names() -> dict[str, Notion]:
    named = {name: notion for notion in notions() for name in notion.names}
    return dict(zip(fold(" ".join(named)).split(), named.values(), strict=True))
