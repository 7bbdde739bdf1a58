"""The data files, read."""

from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import rtoml
from msgspec import Struct

from ..compiled import compiled
from ..text import fold, key
from .cues import Cue, Wording, normalize, parse_cues

DATA = Path(__file__).with_name("data")
ConceptKind = Literal["complaint", "doctrine", "formula", "herb", "point"]


class Concept(Struct, frozen=True, eq=False, dict=True, array_like=True):
    kind: ConceptKind
    name: str
    # What the books call it, the best name first.
    classical: list[str]
    # Their keys.
    terms: tuple[str, ...]
    # Everyday and modern-medical names, normalized.
    names: list[str]
    modern: list[str]
    cue_text: str = ""
    gloss: str = ""
    who: str = ""
    examples: str = ""
    # Of a formula: its drugs as today's textbooks give them.
    drugs: str = ""

    @cached_property
    def cues(self) -> list[Cue]:
        return parse_cues(self.cue_text)

    @property
    def label(self) -> str:
        """Its row in the built-in encoder, which no text can reach."""
        return f"#{self.kind}:{self.name}"

    @cached_property
    def vocabulary(self) -> str:
        """Everything that people say of it, normalized."""
        return " ".join([*self.names, *self.modern, normalize(f"{self.cue_text} {self.examples}")])


def read_table(name: str) -> dict[str, Any]:
    return rtoml.loads((DATA / name).read_text("utf-8"))


def _lines(name: str) -> list[str]:
    return [line for line in (DATA / name).read_text("utf-8").splitlines() if line.strip() and line[0] != "#"]


def _keys(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(key, names.split())))


def _described(kind: ConceptKind, folder: str) -> list[Concept]:
    return [
        Concept(
            kind,
            name,
            entry["classical"].split(),
            _keys(entry["classical"]),
            normalize(f"{name} {entry.get('names', '')}").split(),
            normalize(entry.get("modern", "")).split(),
            entry.get("cues", ""),
            entry.get("gloss", ""),
            entry.get("who", ""),
            entry.get("examples", ""),
        )
        for file in sorted((DATA / folder).glob("*.toml"))
        for name, entry in read_table(f"{folder}/{file.name}").items()
    ]


def _named(kind: ConceptKind, file: str) -> list[Concept]:
    lines = (line.partition(":") for line in _lines(file))
    return [
        Concept(kind, names.split()[0], names.split(), _keys(names), normalize(names).split(), [], drugs=drugs)
        for names, _, drugs in lines
    ]


@compiled
def _subjects() -> dict[ConceptKind, list[Concept]]:
    return {"complaint": _described("complaint", "complaints"), "doctrine": _described("doctrine", "doctrine")}


@compiled
def _remedies() -> dict[ConceptKind, list[Concept]]:
    kinds: tuple[ConceptKind, ...] = ("herb", "formula", "point")
    return {kind: _named(kind, f"{kind}s.txt") for kind in kinds}


@compiled
def _cue_openers() -> dict[str, list[int]]:
    """The words that can begin a cue, each with the places of its concepts among the subjects."""
    openers = defaultdict(list)
    for place, concept in enumerate(lexicon().subjects):
        for word in dict.fromkeys(word for cue in concept.cues for word in cue[0]):
            openers[word].append(place)
    return openers


class Lexicon:
    """Each file is read when it is first needed."""

    @cached_property
    def complaints(self) -> list[Concept]:
        return _subjects()["complaint"]

    @cached_property
    def doctrines(self) -> list[Concept]:
        return _subjects()["doctrine"]

    @cached_property
    def subjects(self) -> list[Concept]:
        return [*self.complaints, *self.doctrines]

    def cued_by(self, wording: Wording) -> list[Concept]:
        """The subjects that have a cue whose first word is in the text. No other's cues can match."""
        openers = _cue_openers()
        places = {place for word in wording.words for place in openers.get(word, ())}
        return [self.subjects[place] for place in sorted(places)]

    @cached_property
    def herbs(self) -> list[Concept]:
        return _remedies()["herb"]

    @cached_property
    def formulas(self) -> list[Concept]:
        return _remedies()["formula"]

    @cached_property
    def points(self) -> list[Concept]:
        return _remedies()["point"]

    @cached_property
    def remedies_by_name(self) -> dict[str, list[Concept]]:
        """Formulas, herbs and points, under each of their normalized names."""
        index = defaultdict(list)
        for concept in (*self.formulas, *self.herbs, *self.points):
            for name in dict.fromkeys(concept.names):
                index[name].append(concept)
        return dict(index)

    @cached_property
    def subjects_by_name(self) -> dict[str, list[Concept]]:
        """Complaints and doctrines, under each of their normalized names."""
        index = defaultdict(list)
        for concept in self.subjects:
            # A student may ask by the classical name.
            classical = concept.terms[:2] if concept.kind == "complaint" else ()
            for name in dict.fromkeys([*concept.names, *concept.modern, *classical]):
                index[name].append(concept)
        return dict(index)

    @cached_property
    def book_names(self) -> dict[str, list[str]]:
        """The titles that a short name or an author stands for, all as keys."""
        lines = (fold(line).split(":") for line in _lines("books.txt"))
        return {name: titles.split() for names, titles in lines for name in names.split()}

    @cached_property
    def everyday_talk(self) -> str:
        """All the examples: a sample of how people speak of their health."""
        return "".join(concept.examples for concept in self.subjects)

    @cached_property
    def modern_words(self) -> list[str]:
        return normalize(" ".join(_lines("modern.txt"))).split()

    @cached_property
    def plain_words(self) -> dict[str, str]:
        """Everyday words, each with the books' word for it."""
        lines = (normalize(line).split(":") for line in _lines("plain_words.txt"))
        return {word: classical.strip() for words, classical in lines for word in words.split()}

    @cached_property
    def _wording(self) -> dict[str, dict[str, list[str]]]:
        table = read_table("wording.toml")
        return {group: {name: normalize(words).split() for name, words in table[group].items()} for group in table}

    @property
    def asks(self) -> dict[str, list[str]]:
        return self._wording["asks"]

    @property
    def who(self) -> dict[str, list[str]]:
        return self._wording["who"]

    @property
    def words(self) -> dict[str, list[str]]:
        return self._wording["words"]


@cache
def lexicon() -> Lexicon:
    return Lexicon()
