"""A model's statement, cut into clauses, beside the passages that it cites."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import Any

from msgspec import Struct

from ....answers.draft import Quote
from ....books import Passage
from ....lexicon.matcher import Term, Terms
from ....question.intent import Intent
from ....safety.wordlists import safety_table, typed, whole_words, words
from ....store import Snapshot
from ....text import key

_SENTENCE_END = r"[。!?;\n]|\.(?= |$)"
# A turn of the sense ends the reach of a negation, as a comma does.
_CLAUSE_END = r"[,:()]|但是?|不过|然而|而是|\b(?:but|so|however)\b"


class Clause(Struct, frozen=True, dict=True):
    # Folded.
    text: str

    @cached_property
    def _cues(self) -> list[Term[list[str]]]:
        return whole_words(_cue_terms(), self.text)

    def cues(self, *groups: str) -> list[Term[list[str]]]:
        """Its words from these groups of statements.toml."""
        return [cue for cue in self._cues if any(group in cue.meaning for group in groups)]

    def asserted(self, *groups: str) -> list[Term[list[str]]]:
        """The same, less those that it denies or forbids: 不可停药 asserts no 停药."""
        negations = self.cues("forbids", "denies")
        reach = negations[0].end if negations else len(self.text)
        return [
            cue
            for cue in self.cues(*groups)
            if cue.start < reach and not self.text.endswith(("不", "未", "非"), 0, cue.start)
        ]


class Statement(Struct, frozen=True, dict=True):
    text: str
    quotes: tuple[Quote, ...]
    snapshot: Snapshot
    # What the fact tools found, or an examination's options.
    grounds: str = ""
    asked: Intent | None = None
    # General knowledge, which stands beside the quotations and claims no support from them.
    is_background: bool = False

    @cached_property
    def folded(self) -> str:
        return typed(self.text)

    @cached_property
    def sentences(self) -> list[list[Clause]]:
        return [clauses_of(sentence) for sentence in sentences_of(self.folded)]

    @cached_property
    def passages(self) -> list[Passage]:
        return list({quote.passage.row: quote.passage for quote in self.quotes}.values())

    @cached_property
    def evidence(self) -> str:
        """The passages and their headings, and the grounds, as keys."""
        texts = (f"{key(passage.heading)} {passage.entry} {passage.key}" for passage in self.passages)
        return " ".join((*texts, *(key(quote.speaker) for quote in self.quotes), key(self.grounds)))


def sentences_of(folded: str) -> list[str]:
    return [sentence.strip() for sentence in re.split(_SENTENCE_END, folded) if sentence.strip()]


def clauses_of(sentence: str) -> list[Clause]:
    return [Clause(clause) for clause in re.split(_CLAUSE_END, sentence) if clause.strip()]


def warns(sentence: list[Clause]) -> bool:
    return any(clause.cues("forbids", "denies") or clause.asserted("consults", "dangers") for clause in sentence)


def without_verb(formula: str) -> str:
    """Some books head an entry 服桂枝汤, which then passes for a name."""
    return formula.lstrip("服用与宜")


def joined(sentence: list[Clause]) -> str:
    return ",".join(clause.text for clause in sentence)


@cache
def table() -> dict[str, Any]:
    return safety_table("statements")


@cache
def _cue_terms() -> Terms[list[str]]:
    groups = defaultdict[str, list[str]](list)
    for group, listed in table()["cues"].items():
        for word in words(listed):
            groups[word].append(group)
    return Terms(groups)
