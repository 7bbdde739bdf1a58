"""Fit the scorer on the development questions. Needs the `models` extra and the default library.

    python -m scripts.ranking.train [PARAPHRASES.jsonl] [--validate]

The shipped weights also saw the development half of the `paraphrase` set, which is not distributed here.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file

from ragcore import Library
from ragcore.search.scorer import WEIGHTS

from .labels import DEVELOPMENT, Example, cases, examples

# Several small networks are trained apart and then averaged, which steadies them on so few questions.
SEEDS, HIDDEN, EPOCHS, BATCH = range(4), 16, 14, 16
LEARNING_RATE, DECAY, DROPOUT = 0.01, 0.05, 0.08
# Labels are not exhaustive, so a question whose answer was not recalled only hints that there is none.
UNANSWERED_WEIGHT = 0.3
FOLDS = 3
SETS = ("topics", "study", "tasks", "more_tasks", "lay", "scope")


def fit(training: Sequence[Example]) -> dict[str, Any]:
    values = np.concatenate([example.values for example in training])
    centre, spread = values.mean(axis=0), values.std(axis=0) + 0.1
    inputs = [torch.from_numpy((example.values - centre) / spread) for example in training]
    networks = [_train(inputs, training, seed) for seed in SEEDS]
    hidden = np.concatenate([network[0].weight.detach().numpy() for network in networks]).T / spread[:, None]
    bias = np.concatenate([network[0].bias.detach().numpy() for network in networks]) - centre @ hidden
    output = np.concatenate([network[2].weight.detach().numpy()[0] for network in networks]) / len(SEEDS)
    offset = np.array([mean(network[2].bias.item() for network in networks)], np.float32)
    return {"hidden": np.ascontiguousarray(hidden), "bias": bias, "output": output, "offset": offset}


def _train(inputs: list[Any], training: Sequence[Example], seed: int) -> Any:
    torch.manual_seed(seed)
    width = inputs[0].shape[1]
    network = torch.nn.Sequential(torch.nn.Linear(width, HIDDEN), torch.nn.Tanh(), torch.nn.Linear(HIDDEN, 1))
    torch.nn.init.constant_(network[2].bias, -6.0)
    optimizer = torch.optim.AdamW([p for p in network.parameters() if p.ndim == 2], LEARNING_RATE, weight_decay=DECAY)
    optimizer.add_param_group({"params": [p for p in network.parameters() if p.ndim == 1], "weight_decay": 0})
    steps = EPOCHS * -(-len(inputs) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(inputs)).split(BATCH):
            optimizer.zero_grad()
            for index in batch.tolist():
                kept = torch.rand(width) > DROPOUT
                _loss(network(inputs[index] * kept)[:, 0], training[index]).backward()
            optimizer.step()
            schedule.step()
    return network


def _loss(scores: Any, example: Example) -> Any:
    """A softmax over the sentences and "no answer", whose score is 0."""
    total = torch.logaddexp(scores.logsumexp(0), torch.zeros(()))
    found = [marks for marks in example.answers if marks.any()]
    if not found:
        return UNANSWERED_WEIGHT * total
    return sum(total - scores[marks].logsumexp(0) for marks in found) / len(found)


def validate(training: list[Example]) -> None:
    """How often a needed sentence is recalled, first, and among five, on questions left out of the fitting."""
    results = defaultdict(list)
    for fold in range(FOLDS):
        weights = fit([example for example in training if example.question % FOLDS != fold])
        for example in (example for example in training if example.question % FOLDS == fold):
            order = np.argsort(-np.tanh(example.values @ weights["hidden"] + weights["bias"]) @ weights["output"])
            results[example.source].append([example.answers[0][order[:top]].any() for top in (None, 1, 5)])
    for source, rows in results.items():
        print(source, len(rows), np.mean(rows, axis=0).round(3))


def main(paraphrases: Path | None, validating: bool) -> None:
    sets = {name: cases(DEVELOPMENT / f"{name}.jsonl") for name in SETS}
    sets["scope"] = [case for case in sets["scope"] if case["expect"] == "abstained"]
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
