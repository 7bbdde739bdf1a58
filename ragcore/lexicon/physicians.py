"""Physicians whom the books quote, under all their names."""

from functools import cache

from msgspec import Struct

from ..text import fold
from .entries import DATA
from .matcher import Term, Terms

# Until this year a name stands for a book that is commented on, and not for a colleague.
CANON = 300


class Physician(Struct, frozen=True):
    name: str
    dynasty: str
    year: int
    # Folded, the usual one first.
    names: tuple[str, ...]
    # Each as 雄@温热经纬: a short form, and the work in which it means him.
    short_forms: tuple[str, ...]


@cache
def physicians() -> dict[str, Physician]:
    """Under each folded name and short form."""
    found: dict[str, Physician] = {}
    for line in (DATA / "physicians.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            name, dynasty, year, others, short = (cell.strip("-") for cell in line.split("\t"))
            names, short_forms = fold(f"{name} {others}").split(), fold(short).split()
            physician = Physician(name, dynasty, int(year), tuple(names), tuple(short_forms))
            found |= dict.fromkeys([*names, *short_forms], physician)
    return found


def physician(name: str, work: str = "") -> Physician | None:
    return physicians().get(fold(name)) or physicians().get(fold(f"{name}@{work}"))


def usual_name(name: str) -> str:
    known = physician(name)
    return known.name if known else name


@cache
def _names() -> Terms[Physician]:
    return Terms(physicians())


def names_in(folded: str) -> list[Term[Physician]]:
    return _names().find(folded)


def physicians_in(text: str) -> list[Physician]:
    """Those whom a text names, in its order, each once."""
    return list(dict.fromkeys(term.meaning for term in names_in(fold(text))))
