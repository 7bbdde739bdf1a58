"""A message, with the things that it names."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from ..lexicon import lexicon
from ..lexicon.findings import Findings, read_findings
from ..lexicon.physicians import physicians_in
from ..question.references import References
from ..question.understand import read
from ..question.wording import QUOTED, Sentence
from ..store import Snapshot
from .words import periods

# A physician's name, but far more often the end of 方子 and an "and".
_AND = "子和"


class Sort(StrEnum):
    """What a name stands for, or what the talk is of. The letter stands for it in a message's outline."""

    FORMULA = "F"
    HERB = "H"
    POINT = "P"
    COMPLAINT = "C"
    # A doctrine, or anything else that is none of the others.
    IDEA = "D"
    # A clause, or words in quotation marks.
    TEXT = "Q"
    # A book or a physician.
    SOURCE = "B"
    PERIOD = "T"
    # Someone's several findings. No name has this sort.
    CASE = "K"


REMEDIES = (Sort.FORMULA, Sort.HERB, Sort.POINT)
OF_THE_ILL = (Sort.CASE, Sort.COMPLAINT)
SOURCES = (Sort.SOURCE, Sort.PERIOD)
SORTS = {"formula": Sort.FORMULA, "herb": Sort.HERB, "point": Sort.POINT, "complaint": Sort.COMPLAINT}


class Name(Struct, frozen=True):
    sort: Sort
    start: int
    said: str
    # The lexicon's own name for it.
    usual: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.said)


class Message(Struct, frozen=True, dict=True):
    sentence: Sentence
    references: References

    @property
    def text(self) -> str:
        return self.sentence.question

    @cached_property
    def names(self) -> list[Name]:
        """In the order of the text. Where two overlap, the one that is found first."""
        found: list[Name] = []
        for name in self._candidates():
            if all(name.end <= other.start or other.end <= name.start for other in found):
                found.append(name)
        return sorted(found, key=lambda name: name.start)

    @cached_property
    def findings(self) -> Findings:
        return read_findings(self.text)

    def named(self, *sorts: Sort) -> list[Name]:
        return [name for name in self.names if name.sort in sorts]

    @property
    def subjects(self) -> list[Name]:
        return [name for name in self.names if name.sort not in SOURCES]

    @property
    def first_words(self) -> str:
        """The first run of words that say something."""
        return "".join(map(self.sentence.said, self.sentence.stretches[:1]))

    def with_instead(self, name: Name, words: str) -> str:
        return self.text[: name.start] + words + self.text[name.end :]

    def _candidates(self) -> Iterator[Name]:
        text, sentence, known = self.text, self.sentence, lexicon()
        yield from (Name(Sort.TEXT, quoted.start(), text[slice(*quoted.span())]) for quoted in QUOTED.finditer(text))
        yield from (Name(Sort.SOURCE, start, text[start:end]) for start, end in self.references.titles)
        yield from (Name(Sort.FORMULA, w.start, sentence.said(w), t.name) for w, t in sentence.formulas.items())
        for physician in physicians_in(text):
            names = sorted((name for name in physician.names if name in text and name != _AND), key=len)
            yield from (Name(Sort.SOURCE, text.index(name), name) for name in names[-1:])
        yield from (Name(Sort.PERIOD, start, text[start:end], years) for start, end, years in periods().find(text))
        for word in filter(sentence.is_name, sentence.words):
            concepts = known.remedies_by_name.get(word.text) or known.subjects_by_name.get(word.text) or ()
            for concept in concepts[:1]:
                sort = SORTS.get(concept.kind, Sort.IDEA)
                ending = "穴" * (sort == Sort.POINT and text.startswith("穴", word.end))
                yield Name(sort, word.start, sentence.said(word) + ending, concept.name)


def message_of(text: str, snapshot: Snapshot) -> Message:
    return Message(*read(text, snapshot))
