"""The vocabulary of findings, read from its two data files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

FOLDER = Path(__file__).with_name("data") / "findings"
# Findings of these groups say who is ill, or when and how it hurts. None is a complaint by itself.
CONTEXT_GROUPS = frozenset({"who", "circumstances", "kinds of pain"})


class Finding(NamedTuple):
    name: str
    # As an ordinary person would say it.
    everyday: str
    group: str
    # The broader findings that it is a kind of: 盗汗 is 汗出.
    kinds: tuple[str, ...]


class Word(Struct):
    """All that one wording may stand for. 灼痛 is a finding, and also the qualities 热 and 痛 of a site."""

    present: tuple[str, ...] = ()
    denied: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    qualities: tuple[str, ...] = ()
    # "不" denies the next word, and "无" a whole list.
    denial: str = ""


def rows(path: Path, columns: int) -> Iterator[tuple[str, list[str]]]:
    """Each line of a file of `a|b|c` lines, with the [group] that it stands under. Missing cells are empty."""
    group = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            group = line.strip("[]")
        elif line and not line.startswith("#"):
            cells = line.split("|")
            yield group, cells + [""] * (columns - len(cells))


class Vocabulary:
    """The files are written in folded characters, so that loading them needs no folding."""

    def __init__(self) -> None:
        self.findings: dict[str, Finding] = {}
        self.words: dict[str, Word] = defaultdict(Word)
        self.pairs: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.lasting_sites: set[str] = set()
        self._opposed: list[tuple[str, str]] = []
        for group, (name, wordings) in rows(FOLDER / "parts.txt", 2):
            self._add_part(group, name, wordings.split())
        for group, (name, everyday, wordings, kinds, opposites) in rows(FOLDER / "findings.txt", 5):
            self.findings[name] = Finding(name, everyday or name, group, tuple(kinds.split()))
            self._opposed += [(name, opposite) for opposite in opposites.split()]
            self._add_wordings(name, wordings.split() if "+" in wordings else [name, *wordings.split()])

    def with_kinds(self, names: Iterable[str]) -> set[str]:
        """The findings, and all that they imply."""
        return {kind for name in names for kind in self._implied[name]}

    def opposites(self, name: str) -> set[str]:
        return self._opposites.get(name, set())

    @cached_property
    def _implied(self) -> dict[str, list[str]]:
        def implied(name: str) -> list[str]:
            return [name, *(broader for kind in self.findings[name].kinds for broader in implied(kind))]

        return {name: implied(name) for name in self.findings}

    @cached_property
    def _opposites(self) -> dict[str, set[str]]:
        opposites = defaultdict(set)
        for one, other in self._opposed:
            opposites[one].add(other)
            opposites[other].add(one)
        return dict(opposites)

    def _add_part(self, group: str, name: str, wordings: list[str]) -> None:
        if group == "lasting sites":
            self.lasting_sites.add(name)
        for wording in wordings:
            word = self.words[wording]
            if group.endswith("sites"):
                word.sites += (name,)
            elif group == "qualities":
                word.qualities += (name,)
            elif group == "denials":
                word.denial = name

    def _add_wordings(self, name: str, wordings: list[str]) -> None:
        for wording in wordings:
            if "+" in wording:
                sites, qualities = wording.split("+")
                for pair in product(sites.split("/"), qualities.split("/")):
                    self.pairs[pair].append(name)
            elif wording[0] == "-":
                self.words[wording[1:]].denied += (name,)
            else:
                self.words[wording].present += (name,)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
