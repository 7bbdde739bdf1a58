"""Which candidate sentences answer each development question."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ragcore.agent.context import Context, Search
from ragcore.agent.registry import call_tool, planned_calls
from ragcore.agent.tools.passages import search_classic_chunks
from ragcore.question.intent import Intent, Kind
from ragcore.question.rewording import rewordings
from ragcore.question.understand import understand
from ragcore.search.features import measure
from ragcore.search.scorer import matrix
from ragcore.search.sentences import Floats, Sentences
from ragcore.store import Snapshot
from ragcore.text import key

DEVELOPMENT = Path(__file__).parents[2] / "eval" / "dev"
_SETS = ("topics", "more_topics", "study", "tasks", "more_tasks", "lay", "scope")
Case = dict[str, Any]
Marks = NDArray[np.bool_]
_SHORTEST_USEFUL, _OPENING, _REWORDED_ONE_IN = 12, 8, 5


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


def development_sets() -> dict[str, list[Case]]:
    sets = {name: cases(DEVELOPMENT / f"{name}.jsonl") for name in _SETS}
    return sets | {"scope": [case for case in sets["scope"] if case["expect"] == "abstained"]}


def examples(source: str, questions: list[Case], snapshot: Snapshot) -> Iterator[Example]:
    for number, case in enumerate(questions):
        intent = understand(case["question"], snapshot)
        if intent.kind in (Kind.CLAUSE, Kind.CHAPTER, Kind.CHOICE):
            continue
        # The other readings are those that a failed search would try, and most are wrong: the scorer must see that.
        others = rewordings(intent)[:1] if "original" not in case and number % _REWORDED_ONE_IN == 0 else ()
        for reading in (intent, *others):
            search = _searched(reading, snapshot, with_facts=reading is intent and "original" not in case)
            if search.passages:
                sentences = Sentences(search.passages)
                features, _ = measure(reading, sentences, snapshot, search.known)
                name = source if reading is intent else "reworded"
                yield Example(name, number, list(features), matrix(features, list(features)), _answers(case, sentences))


def _searched(intent: Intent, snapshot: Snapshot, with_facts: bool) -> Search:
    context = Context(snapshot, intent)
    for name, arguments in planned_calls(intent) if with_facts else ():
        call_tool(context, name, arguments)
    search_classic_chunks(context, intent.question)
    return context.evidence.searches[intent.question, None]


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
