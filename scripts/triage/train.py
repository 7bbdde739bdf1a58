"""Train the triage classifier. Needs the `models` extra, and TCM_MIRROR where the download host is unreachable.

python -m scripts.triage.train
"""

import random
import re
from collections import Counter
from typing import Any

import torch
from torch.nn import functional

from ragcore.safety.triage.network import features
from ragcore.safety.triage.words import NO_SIGN, sign_words, tokens
from scripts.default_books import default_passages

from . import data, models

SEED = 7
BATCH = 96
LINEAR_EPOCHS, NETWORK_EPOCHS = 6, 15
# As many as keep the linear model's file under 4 MB.
FEATURES = 32_000
_CLAUSE = re.compile(r"[^。\n]{8,70}。")


def clauses() -> list[str]:
    """Sentences of the books. The oldest are quoted most, so all of theirs are taken."""
    passages = default_passages()
    chosen = [passage for number, passage in enumerate(passages) if passage.book.is_canon or number % 20 == 0]
    return [clause for passage in chosen for clause in _CLAUSE.findall(passage.text)]


def vocabulary(mixer: data.Mixer) -> list[str]:
    """The unknown token, then every other that is met more than once an epoch."""
    counts = Counter(token for _ in range(2) for example in mixer.epoch() for token in tokens(example.text))
    return ["?", *sorted(token for token, count in counts.items() if count > 2)]


def common_features(mixer: data.Mixer) -> list[str]:
    counts = Counter(found for example in mixer.epoch() for found in sorted(features(tokens(example.text))))
    return [feature for feature, _ in counts.most_common(FEATURES)]


def sign_names() -> list[str]:
    return [NO_SIGN, *sorted(set(sign_words().meanings.values()))]


def fit(model: Any, mixer: data.Mixer, epochs: int, rng: random.Random) -> None:
    labels = data.labels()
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=model.decay, fused=True)
    model.train()
    for epoch in range(epochs):
        # Messages of like length share a batch, so that little of it is padding.
        examples = sorted(mixer.epoch(), key=lambda example: len(example.text) + 8 * rng.random())
        batches = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
        rng.shuffle(batches)
        total = 0.0
        for number, batch in enumerate(batches):
            done = (epoch + number / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = model.rate * min(30 * done + 0.01, 1.5 * (1 - done), 1)
            optimizer.zero_grad()
            loss = _loss(model([example.text for example in batch]), batch, labels)
            loss.backward()
            optimizer.step()
            total += loss.item()
        print(f"{type(model).__name__}, epoch {epoch + 1}: loss {total / len(batches):.3f}", flush=True)
    model.eval()


def _loss(scores: Any, batch: list[data.Example], labels: list[str]) -> Any:
    """The chance of all of an example's labels together is what counts. The last score is for `written`."""
    wrong = torch.tensor([[label not in example.labels for label in labels] for example in batch])
    right = scores[:, :-1].log_softmax(dim=1).masked_fill(wrong, -1e4).logsumexp(dim=1)
    written = torch.tensor([float(example.written) for example in batch])
    return functional.binary_cross_entropy_with_logits(scores[:, -1], written) - right.mean()


def main() -> None:
    rng, labels = random.Random(SEED), data.labels()
    torch.manual_seed(SEED)
    mixer = data.Mixer([example for example in data.written_examples() if not example.is_set_aside], clauses(), rng)
    linear = models.Linear(common_features(mixer), len(labels) + 1)
    network = models.Convolutional(vocabulary(mixer), sign_names(), len(labels) + 1)
    for model, epochs in ((linear, LINEAR_EPOCHS), (network, NETWORK_EPOCHS)):
        fit(model, mixer, epochs, rng)
        model.save(labels)


if __name__ == "__main__":
    main()
