"""Which candidate sentences answer each development question."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ragcore.knowledge.lookup import passages_named
from ragcore.question.intent import Kind
from ragcore.question.rewording import rewordings
from ragcore.question.understand import understand
from ragcore.search.features import measure
from ragcore.search.pipeline import gather
from ragcore.search.scorer import matrix
from ragcore.search.sentences import Floats, Sentences
from ragcore.store import Snapshot
from ragcore.text import key

DEVELOPMENT = Path(__file__).parents[2] / "eval" / "dev"
Case = dict[str, Any]
Marks = NDArray[np.bool_]
_SHORTEST_USEFUL, _OPENING = 12, 8


@dataclass(frozen=True)
class Example:
    source: str
    question: int
    names: list[str]
    values: Floats
    # For each fact that the answer needs, the sentences that hold it. A fact that none holds has none marked.
    answers: list[Marks]


def cases(path: Path) -> list[Case]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def examples(source: str, questions: list[Case], snapshot: Snapshot) -> Iterator[Example]:
    for number, case in enumerate(questions):
        intent = understand(case["question"], snapshot)
        if intent.kind in (Kind.CLAUSE, Kind.CHAPTER, Kind.CHOICE):
            continue
        # The other readings are those that a failed search would try, and most are wrong: the scorer must see that.
        for reading in (intent, *(rewordings(intent)[:1] if "needs" in case or "expect" in case else ())):
            named = passages_named(reading, snapshot)
            if passages := gather(reading, named, snapshot):
                sentences = Sentences(passages)
                features, _ = measure(reading, sentences, snapshot, {passage.row for passage in named})
                name = source if reading is intent else f"{source}, reworded"
                yield Example(name, number, list(features), matrix(features, list(features)), _answers(case, sentences))


def _answers(case: Case, sentences: Sentences) -> list[Marks]:
    if "needs" in case:
        allowed = [not case["books"] or passage.book.title in case["books"] for passage in sentences.passages]
        return [_holding(fact, sentences) & np.array(allowed)[sentences.owner] for fact in case["needs"]]
    if "original" in case:
        is_canon = np.array([passage.book.is_canon for passage in sentences.passages])[sentences.owner]
        return [_holding([key(case["original"])[:_OPENING], key(case["original"])[-_OPENING:]], sentences) & is_canon]
    if "phrases" in case:
        headed = [any(key(name) in key(p.heading) for name in case["sections"]) for p in sentences.passages]
        named = _holding(case["phrases"], sentences) & (sentences.lengths >= _SHORTEST_USEFUL)
        # Best is a sentence that names the complaint in the section given to it.
        return [named, named & np.array(headed)[sentences.owner]][: 1 + any(headed)]
    return [np.zeros(len(sentences), bool)]


def _holding(wordings: list[str], sentences: Sentences) -> Marks:
    marks = np.zeros(len(sentences), bool)
    for wording in map(key, wordings):
        at = -1
        while (at := sentences.text.find(wording, at + 1)) >= 0:
            marks[sentences.sentence_at[at]] = True
    return marks
