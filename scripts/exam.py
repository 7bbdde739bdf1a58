"""Fits the weights for multiple-choice questions: python -m scripts.exam QUESTIONS.jsonl [--ablate]

Each line is {"question": "the stem and its options", "answer": "B"}. It needs the default library, and scipy.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize

from ragcore import Library
from ragcore.agent.gates.exam import bearing_on_options
from ragcore.knowledge.choice.clauses import Floats
from ragcore.knowledge.choice.deciding import WEIGHTS, Weights, features, is_grounded, likeliest
from ragcore.knowledge.choice.measures import Measured, measure
from ragcore.knowledge.lookup import passages_named
from ragcore.question.statements import Statements, statements_of
from ragcore.question.understand import understand
from ragcore.search.pipeline import gather
from ragcore.search.rank import unranked

SEED, FOLDS, PENALTY = 0, 10, 1.0
# The share of chosen options that are to be right, on questions left out of the fit.
PRECISION = 0.92
# Each by how the names of its measures begin.
PARTS = {
    "recipes": ("recipe", "just its drugs", "stray drug"),
    "contradictions": ("opposite", "denial", "rival fits", "other fits", "worst fit", "mean fit"),
    "openings": ("in the opening", "own words under opening"),
    "splices": ("spliced", "weakest phrase", "phrases in context"),
}


class Example(NamedTuple):
    statements: Statements
    measured: Measured
    answer: int

    def matrix(self, names: Sequence[str]) -> Floats:
        columns = features(self.statements, self.measured)
        return np.column_stack([columns[name] for name in names])


def read_examples(lines: Sequence[str]) -> Iterator[Example]:
    """Those that reach the weighing, with the evidence that `ask` would have."""
    with Library().open(with_vectors=True) as snapshot:
        for case in map(json.loads, lines):
            intent = understand(case["question"], snapshot, [])
            if not intent.options or intent.missing_books:
                continue
            named = passages_named(intent, snapshot)
            hits = unranked(gather(intent, named, snapshot), {passage.row for passage in named})
            if passages := [hit.passage for hit in bearing_on_options(intent, hits)]:
                statements = statements_of(intent.stem, intent.options)
                answer = [option.letter for option in intent.options].index(case["answer"])
                yield Example(statements, measure(intent, statements, passages, snapshot), answer)


def fit(examples: Sequence[Example], names: Sequence[str]) -> Floats:
    """Conditional logit over the sets of statements that the options stand for."""
    sums, questions, rights = [], [], []
    for number, example in enumerate(examples):
        matrix = example.matrix(names)
        for option, meanings in enumerate(example.statements.meanings):
            sums += [matrix[list(picked)].sum(axis=0) for picked in meanings]
            questions += [number] * len(meanings)
            rights += [option == example.answer] * len(meanings)
    rows, question, right = np.array(sums), np.array(questions), np.array(rights)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(rows @ weights)
        of_all, of_right = np.bincount(question, odds), np.bincount(question, odds * right)
        slope = (odds / of_all[question] - odds * right / of_right[question]) @ rows
        return np.log(of_all / of_right).sum() + PENALTY * weights @ weights / 2, slope + PENALTY * weights

    fitted: Floats = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return fitted


def cross_validate(examples: Sequence[Example], names: Sequence[str], asked: int, title: str) -> float:
    """Prints the figures, and returns the least probability at which choices reach PRECISION."""
    outcomes = []
    for fold in range(FOLDS):
        weights = fit([example for number, example in enumerate(examples) if number % FOLDS != fold], names)
        for example in examples[fold::FOLDS]:
            best, picked, probability = likeliest(example.statements, example.matrix(names) @ weights)
            grounded = is_grounded(example.statements, example.measured, picked)
            outcomes.append((probability * grounded, best == example.answer))
    outcomes.sort(reverse=True)
    rights = np.cumsum([right for _, right in outcomes])
    last = np.flatnonzero(rights >= PRECISION * np.arange(1, len(rights) + 1))[-1]
    print(f"{title}: right {rights[last] / asked:.3f} at {PRECISION}; {rights[-1] / asked:.3f} if it always chose")
    return round(float(outcomes[last][0]), 3)


def main(questions: str, *flags: str) -> None:
    lines = Path(questions).read_text("utf-8").splitlines()
    examples = list(read_examples(lines))
    random.Random(SEED).shuffle(examples)
    names = list(features(examples[0].statements, examples[0].measured))
    sure = cross_validate(examples, names, len(lines), "everything")
    for part, beginnings in PARTS.items() if "--ablate" in flags else ():
        kept = [name for name in names if not name.startswith(beginnings)]
        cross_validate(examples, kept, len(lines), f"without {part}")
    weights = Weights(dict(zip(names, fit(examples, names).round(3).tolist(), strict=True)), sure)
    WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
