"""Fits the case matcher's weights: python -m scripts.cases.train [MORE.jsonl ...] [--ablate]

It needs the default library, and scipy. A further file has {"question": …, "formulas": […]} on each line.
"""

import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from ragcore import Library
from ragcore.extract.indications import Indication
from ragcore.knowledge.cases.candidates import Candidate, from_usage
from ragcore.knowledge.cases.case import Case
from ragcore.knowledge.cases.citing import clauses_of, closest_clauses
from ragcore.knowledge.cases.matching import SHOWN
from ragcore.knowledge.cases.ranking import WEIGHTS, Weights, rank, signs_of_success, usual_name
from ragcore.knowledge.cases.recall import from_books
from ragcore.lexicon.findings import Findings, everyday_name
from ragcore.lexicon.vocabulary import rows
from ragcore.question.understand import understand
from ragcore.store import Snapshot
from ragcore.text import fold

SEED, FOLDS, PENALTY = 7, 4, 0.004
RETOLD_CLAUSES, HALVED_CASES, FEWEST_SIGNS = 150, 200, 5
# Cases that others wrote are harder than our own, and count for more. Few questions retell a clause.
WORTH = {"given": 4.0, "retold": 0.4, "quoted": 0.4}
# Few training cases have a finding against their formula, yet to ignore one is the worst mistake.
AT_MOST = {"opposed": -1.0, "clause opposed": -1.5}
PARTS = {
    "the books' indications": ("clause",),
    "Chroma": ("clause found",),
    "findings": ("signs", "tongue", "who", "formula's", "pattern", "chief", "leading", "picture", "for some", "both"),
    "opposed findings and nature": ("oppos", "clause opposed"),
    "shared characters": ("characters", "pairs"),
    "the encoder": ("meaning",),
}


class Example(NamedTuple):
    origin: str
    case: Case
    right: set[str]
    candidates: list[Candidate]


def written() -> Iterator[tuple[str, str, list[str]]]:
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        yield from ((path.stem, text, formulas.split()) for _, (formulas, text) in rows(path, 2))


def halved() -> Iterator[tuple[str, str, list[str]]]:
    """Some of the written cases with much left unsaid, which teaches that then the common formula is the likelier."""
    chance = random.Random(SEED)
    for _, text, formulas in chance.sample(list(written()), HALVED_CASES):
        first, *rest = text.split("，")
        yield "halved", "，".join([first, *chance.sample(rest, len(rest) // 2)]), formulas


def retold(snapshot: Snapshot) -> Iterator[tuple[str, str, list[str]]]:
    """The books' indications as someone might tell them: in everyday names, or in most of their own phrases."""
    chance = random.Random(SEED)
    every = [found for book in snapshot.books for found in snapshot.facts_in(Indication, book.rows)]
    prescribed = [found for found in every if found.role == "prescribed" and not found.of_points]
    for found in chance.sample([i for i in prescribed if len(i.findings.signs) >= FEWEST_SIGNS], RETOLD_CLAUSES):
        told = chance.sample(found.findings.signs, min(len(found.findings.signs) - 1, 8))
        yield "retold", "，".join(map(everyday_name, told)), list(found.remedies)
    for clause in clauses_of(chance.sample(prescribed, 3 * RETOLD_CLAUSES), snapshot):
        phrases = [part for part in re.findall(r"\w{2,}", fold(clause.text)) if not re.search("[汤丸散饮丹煎膏]", part)]
        if len(phrases) >= FEWEST_SIGNS and len(Case("，".join(phrases)).findings.signs) > 1:
            yield "quoted", "，".join(chance.sample(phrases, min(len(phrases) - 1, 8))), [clause.formula]


def given(paths: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
    for path in map(Path, paths):
        for line in map(json.loads, path.read_text("utf-8").splitlines()):
            yield f"given {path.stem}", line["question"], line["formulas"]


def examples(paths: Sequence[str], snapshot: Snapshot) -> Iterator[Example]:
    @cache
    def is_citable(formula: str) -> bool:
        return any(closest_clauses(formula, Case(""), Findings(), snapshot))

    for origin, text, formulas in (*written(), *halved(), *retold(snapshot), *given(paths)):
        case = Case(text, tuple(t for t in understand(text, snapshot).topics if t.kind == "complaint"))
        candidates = [*(c for c in from_usage(case) if is_citable(c.formula)), *from_books(case, snapshot)]
        yield Example(origin, case, set(map(usual_name, formulas)), candidates)


def fit_rank(training: Sequence[Example], without: Collection[str] = ()) -> Weights:
    """Makes the right formulas' share of each case's candidates as large as it can."""
    usable = [e for e in training if any(usual_name(c.formula) in e.right for c in e.candidates)]
    every = [(number, e, c) for number, e in enumerate(usable) for c in e.candidates]
    names = sorted(n for n in {n for _, _, c in every for n in c.features} if not n.startswith(tuple(without)))
    features = np.array([[c.features.get(name, 0) for name in names] for _, _, c in every])
    owner = np.array([number for number, _, _ in every])
    right = np.array([usual_name(c.formula) in e.right for _, e, c in every])
    counts = np.array([WORTH.get(e.origin.split()[0], 1.0) for e in usable])
    counts /= counts.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        total, won = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = (counts[owner] * odds * (1 / total[owner] - right / won[owner])) @ features
        return counts @ np.log(total / won) + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    bounds = [(None, AT_MOST.get(name)) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, options={"maxiter": 80}).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def hits(example: Example, weights: Weights) -> list[bool]:
    # A way of finding candidates that has no weight is switched off.
    switched_off = [name for name in ("clause", "clause found by meaning") if name not in weights]
    candidates = [c for c in example.candidates if not any(map(c.features.get, switched_off))]
    return [usual_name(ranked.best.formula) in example.right for ranked in rank(candidates, weights)[:SHOWN]]


def fit_confidence(training: Sequence[Example], weights: Weights) -> Weights:
    signs = [signs_of_success(e.case, rank(e.candidates, weights)[:SHOWN]) for e in training]
    model = LogisticRegression(fit_intercept=False).fit(
        [list(own.values()) for own in signs], [any(hits(example, weights)) for example in training]
    )
    return dict(zip(signs[0], model.coef_[0].round(3).tolist(), strict=True))


def cross_validate(every: Sequence[Example], without: Collection[str] = ()) -> str:
    """First and among three, by origin, each case scored by weights that never saw it."""
    results = defaultdict(list)
    for part in range(FOLDS):
        weights = fit_rank([e for number, e in enumerate(every) if number % FOLDS != part], without)
        for example in every[part::FOLDS]:
            results[example.origin].append(hits(example, weights))
    return "  ".join(
        f"{origin} {mean(any(h[:1]) for h in own):.2f}/{mean(map(any, own)):.2f}" for origin, own in results.items()
    )


def main(arguments: Sequence[str]) -> None:
    with Library().store.read() as snapshot:
        every = list(examples([a for a in arguments if a != "--ablate"], snapshot))
    weights = fit_rank(every)
    # Our own cases are too easy to say how sure a match is.
    hardest = [e for e in every if e.origin.startswith("given")] or every
    fitted = {"rank": weights, "fit": fit_confidence(hardest, weights)}
    WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")
    print("everything:", cross_validate(every))
    for part, features in PARTS.items() if "--ablate" in arguments else ():
        print(f"without {part}:", cross_validate(every, features))


if __name__ == "__main__":
    main(sys.argv[1:])
