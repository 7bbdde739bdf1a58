"""Fit the weights that choose a question's complaint or doctrine. Needs the `models` extra and the default library.

python -m scripts.complaints.subjects

Run it after the encoder is trained. The encoder must not learn these questions, or its judgement would be overrated.
"""

import json
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer

from ragcore import Library
from ragcore.lexicon import lexicon
from ragcore.question.subjects import WEIGHTS, match_subjects
from ragcore.question.topics import Named
from ragcore.question.understand import read, understand
from ragcore.store import Snapshot

SEED, NAMED, PENALTY, FOLDS = 7, 120, 0.1, 5
_NAMING = (
    "我爸{}好几年了，跑了好多地方都没用，有什么方子",
    "最近加班多，{}又犯了，平时该注意啥",
    "去年搬家以后就一直{}，古人有没有办法",
    "{}反反复复，是哪里出了问题",
    "邻居阿姨说她{}，想帮她问问中医怎么调",
    "一到换季就{}，烦死了",
)
_BANDS = (0, 0.4, 0.6, 0.8, 0.95, 1.01)


class Choice(NamedTuple):
    """A question's candidates. The first has no features, and stands for no subject."""

    features: Any
    is_right: Any


def questions() -> Iterator[tuple[list[str], str]]:
    """The written ones, which mostly describe their complaint, and some that name it."""
    for path in sorted(Path(__file__).parent.glob("*questions.txt")):
        for line in path.read_text("utf-8").splitlines()[1:]:
            names, question = line.split(" ", 1)
            yield names.split("/"), question
    rng, known = random.Random(SEED), lexicon()
    for complaint in rng.sample([c for c in known.complaints if not c.who], NAMED):
        name = rng.choice([*complaint.names, *complaint.modern])
        yield [concept.name for concept in known.subjects_by_name[name]], rng.choice(_NAMING).format(name)


def choices(snapshot: Snapshot) -> Iterator[Choice]:
    for names, question in questions():
        kind, (sentence, references) = understand(question, snapshot).kind, read(question, snapshot)
        beside_remedy = bool(Named(sentence, references, snapshot).remedies)
        matches = match_subjects(sentence)
        right = [match.concept.name in names for match in matches]
        if len(matches) > 1:
            features = [match.features(kind, beside_remedy) for match in matches]
            yield Choice([{}, *features], np.array([not any(right), *right]))


def fit(examples: Sequence[Choice]) -> Any:
    """Makes the right candidates together as likely as it can."""

    def loss(weights: Any) -> tuple[float, Any]:
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for features, is_right in examples:
            odds = softmax(features @ weights)
            right = odds @ is_right
            total -= np.log(right)
            slope += (odds - odds * is_right / right) @ features
        return total, slope

    return minimize(loss, np.zeros(examples[0].features.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x


def report(examples: list[Choice]) -> None:
    """On questions that were left out of the fit."""
    outcomes = []
    for fold in range(FOLDS):
        weights = fit([example for number, example in enumerate(examples) if number % FOLDS != fold])
        for features, is_right in examples[fold::FOLDS]:
            odds = softmax(features @ weights)
            best = 1 + odds[1:].argmax()
            outcomes.append((odds[best], is_right[best], is_right[odds.argmax()]))
    odds, right, chosen = np.array(outcomes).T
    print(f"{len(examples)} questions: {chosen.mean():.3f} get the right subject, or rightly none")
    for low, high in pairwise(_BANDS):
        band = (low <= odds) & (odds < high)
        print(f"odds from {low}: {band.sum()} questions, {right[band].mean():.2f} right")


def main() -> None:
    with Library(offline=True).open() as snapshot:
        found = list(choices(snapshot))
    columns = DictVectorizer(sparse=False).fit([row for choice in found for row in choice.features])
    examples = [Choice(columns.transform(features), is_right) for features, is_right in found]
    report(examples)
    fitted = dict(zip(columns.feature_names_, fit(examples).round(2).tolist(), strict=True))
    WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
