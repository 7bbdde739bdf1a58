"""Fit the scorer on the development questions. Needs the `models` extra and the default library.

    python -m scripts.ranking.train [PARAPHRASES.jsonl] [--validate]

The shipped weights also saw the development half of the `paraphrase` set, which is not distributed here.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file

from ragcore import Library
from ragcore.search.scorer import WEIGHTS

from .labels import Example, cases, development_sets, examples
from .networks import Networks

NETWORKS, HIDDEN, EPOCHS, BATCH = 3, 32, 10, 32
LEARNING_RATE, DECAY, DROPOUT = 0.01, 0.05, 0.05
# Labels are not exhaustive, so a question whose answer was not recalled only hints that there is none.
UNANSWERED_WEIGHT = 0.3
SAMPLED_ONE_IN, LEFT_OUT_ONE_IN = 10, 4


def fit(training: Sequence[Example]) -> dict[str, Any]:
    values = np.concatenate([example.values[::SAMPLED_ONE_IN] for example in training])
    networks = Networks(values, NETWORKS, HIDDEN)

    def loss(batch: list[int]) -> Any:
        chosen = [training[index] for index in batch]
        inputs = [networks.scaled(example.values) * _kept(example) for example in chosen]
        scores = networks(torch.cat(inputs)).split([len(own) for own in inputs])
        return sum(map(_loss, scores, chosen))

    networks.fit(loss, len(training), EPOCHS, BATCH, LEARNING_RATE, DECAY)
    return networks.averaged()


def _kept(example: Example) -> Any:
    return torch.rand(example.values.shape[1]) > DROPOUT


def _loss(scores: Any, example: Example) -> Any:
    """For each network, a softmax over the sentences and "no answer", whose score is 0."""
    total = torch.nn.functional.softplus(scores.logsumexp(0)).sum()
    found = [marks for marks in example.answers if marks.any()]
    if not found:
        return UNANSWERED_WEIGHT * total
    return total - sum(scores[marks].logsumexp(0).sum() for marks in found) / len(found)


def validate(training: list[Example]) -> None:
    """How often a needed sentence is recalled, first, and among five, on questions left out of the fitting."""
    weights = fit([example for example in training if example.question % LEFT_OUT_ONE_IN])
    results = defaultdict(list)
    for example in (example for example in training if not example.question % LEFT_OUT_ONE_IN):
        order = np.argsort(-np.tanh(example.values @ weights["hidden"] + weights["bias"]) @ weights["output"])
        row = [np.mean([marks[order[:top]].any() for marks in example.answers]) for top in (None, 1, 5)]
        results[example.source].append(row)
    for source, rows in results.items():
        print(source, len(rows), np.mean(rows, axis=0).round(3))


def main(paraphrases: Path | None, validating: bool) -> None:
    sets = development_sets()
    sets |= {"paraphrase": cases(paraphrases)} if paraphrases else {}
    with Library(offline=True).open(with_vectors=True) as snapshot:
        training = [example for name, own in sets.items() for example in examples(name, own, snapshot)]
    if validating:
        validate(training)
    save_file(fit(training), WEIGHTS, {"features": "\t".join(training[0].names)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paraphrases", nargs="?", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    main(arguments.paraphrases, arguments.validate)
