"""Train the built-in encoder. Needs the `models` extra, and TCM_MIRROR where the download host is unreachable.

python -m scripts.encoder.train classical-modern-pairs.tar.xz ragcore/encoders/builtin
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers
from torch.nn import functional

from ragcore.encoders.static import STORED_DIMENSIONS
from ragcore.lexicon import lexicon
from ragcore.text import fold
from scripts.default_books import default_passages

from . import labelled, pairs

SEED = 7
WORDS, DIMENSIONS = 34_500, 256
BATCH, NEIGHBOURS = 1024, 16
LEARNING_RATE, SCALE = 0.06, 16.0
# The cosine that "no concept" has with every text.
NEUTRAL = 0.2
# How often an epoch goes through each of the small sets.
MEDICAL_REPEATS, LABELLED_REPEATS, ASKED_REPEATS = 6, 2, 2

Item = TypeVar("Item")
Tokens = np.ndarray
Step = Callable[[], Any]


def train_tokenizer(texts: list[str], labels: list[str]) -> Any:
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[^\p{L}\p{N}]+"), "removed")
    trainer = trainers.BpeTrainer(
        vocab_size=WORDS, special_tokens=["[UNK]"], max_token_length=4, limit_alphabet=8000, show_progress=False
    )
    tokenizer.train_from_iterator(map(fold, texts), trainer)
    # Labels get rows too. No merge leads to them, so no text does.
    saved = json.loads(tokenizer.to_str())
    vocabulary = saved["model"]["vocab"]
    vocabulary |= {label: number for number, label in enumerate(labels, len(vocabulary))}
    return Tokenizer.from_str(json.dumps(saved))


class Model:
    """A word's vector is its characters' plus one of its own, so that rare words and other cuts still match."""

    def __init__(self, tokenizer: Any, labels: list[str]) -> None:
        self._tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        words = sorted(vocabulary, key=vocabulary.get)
        self._parts = [np.array([vocabulary[w], *(vocabulary[c] for c in w if 1 < len(w) <= 4)]) for w in words]
        starts_random = torch.tensor([float(len(word) == 1 or word.startswith("#")) for word in words])
        self.weights = (torch.randn(len(words), DIMENSIONS) * starts_random[:, None]).requires_grad_()
        self._first_label = vocabulary[labels[0]]

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        encodings = self._tokenizer.encode_batch_fast(list(map(fold, texts)), add_special_tokens=False)
        return [np.array(encoding.ids or [0], np.int32) for encoding in encodings]

    def table(self, tokens: Sequence[int]) -> Any:
        return _sums(self.weights, [self._parts[token] for token in tokens])

    def embed(self, texts: Sequence[Tokens], dropout: float = 0.0) -> Any:
        distinct, places = np.unique(np.concatenate(texts), return_inverse=True)
        kept = (torch.rand(len(places)) >= dropout).float() if dropout else None
        return _sums(self.table(distinct.tolist()), texts, places, kept)

    def pair_loss(self, batch: list[tuple[Tokens, Tokens]]) -> Any:
        vectors = self.embed(list(chain(*batch)))
        left, right = vectors[::2], vectors[1::2]
        targets = torch.tensor([hash(tuple(pair[1].tolist())) for pair in batch])
        same = (targets[:, None] == targets).fill_diagonal_(False)
        short = _contrast(left[:, :STORED_DIMENSIONS], right[:, :STORED_DIMENSIONS], same)
        return _contrast(left, right, same) + 0.3 * short

    def concept_loss(self, batch: list[tuple[Tokens, int]]) -> Any:
        """The answer after the last label stands for no concept."""
        cosines = self._cosines([tokens for tokens, _ in batch])
        logits = SCALE * functional.pad(cosines, (0, 1), value=NEUTRAL)
        return functional.cross_entropy(logits, torch.tensor([answer for _, answer in batch]))

    def _cosines(self, texts: list[Tokens]) -> Any:
        vectors = self.embed(texts, dropout=0.2)
        return functional.normalize(vectors) @ functional.normalize(self.weights[self._first_label :]).T


def _sums(table: Any, bags: Sequence[Tokens], indices: Any = None, weights: Any = None) -> Any:
    indices = np.concatenate(bags) if indices is None else indices
    offsets = np.cumsum([0, *map(len, bags[:-1])])
    return functional.embedding_bag(
        torch.from_numpy(indices), table, torch.from_numpy(offsets), mode="sum", per_sample_weights=weights
    )


def _contrast(left: Any, right: Any, same: Any) -> Any:
    scores = (SCALE * functional.normalize(left) @ functional.normalize(right).T).masked_fill(same, -1e4)
    answers = torch.arange(len(left))
    return functional.cross_entropy(scores, answers) + functional.cross_entropy(scores.T, answers)


def steps(loss: Callable[[list[Item]], Any], items: list[Item], run: int, rng: random.Random) -> Iterator[Step]:
    """Batches made of runs of neighbouring items. Neighbouring sentences are the hard negatives."""
    runs = [items[start : start + run] for start in range(0, len(items), run)]
    rng.shuffle(runs)
    shuffled = list(chain(*runs))
    return (partial(loss, shuffled[start : start + BATCH]) for start in range(0, len(shuffled), BATCH))


def fit(model: Model, plan: list[Step]) -> None:
    optimizer = torch.optim.AdamW([model.weights], LEARNING_RATE, weight_decay=0.01, fused=True)
    for number, step in enumerate(plan):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 * (1 - number / len(plan)))
        optimizer.zero_grad()
        loss = step()
        loss.backward()
        optimizer.step()
        if number % 200 == 0:
            print(f"step {number}/{len(plan)}: loss {loss.item():.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--epochs", type=int, default=3)
    arguments = parser.parse_args()
    rng = random.Random(SEED)
    torch.manual_seed(SEED)

    passages, chatter = default_passages(), labelled.Chatter(rng)
    medical, general = pairs.translations(arguments.archive)
    structure, terms = list(pairs.structure(passages, rng)), list(pairs.lexicon_terms(passages, rng))
    asked = [*pairs.questions(passages), *pairs.renderings(passages)]
    print(*map(len, (medical, general, structure, terms, asked)))
    labels = [concept.label for concept in (*lexicon().complaints, *lexicon().doctrines)]
    modern = [pair[0] for pair in [*medical * 10, *asked * 4, *terms * 4, *general[::3]]]
    classical = [*(pair[1] for pair in general[::10]), *(passage.text for passage in passages[::3])]
    tokenizer = train_tokenizer([*modern, *classical], labels)
    model = Model(tokenizer, labels)

    def tokenized(texts: list[pairs.Pair]) -> list[tuple[Tokens, Tokens]]:
        tokens = model.tokenize(list(chain(*texts)))
        return list(zip(tokens[::2], tokens[1::2], strict=True))

    def with_answers(items: list[tuple[str, Item]]) -> list[tuple[Tokens, Item]]:
        return list(zip(model.tokenize([text for text, _ in items]), (answer for _, answer in items), strict=True))

    groups = [(tokenized(general), NEIGHBOURS), (tokenized(structure), NEIGHBOURS), (tokenized(terms), 1)]
    groups += [(tokenized(medical), NEIGHBOURS)] * MEDICAL_REPEATS
    # The scorer sums a sentence by its characters.
    spelt = [(question, " ".join(answer)) for question, answer in asked]
    groups += [(tokenized(own), NEIGHBOURS) for own in (asked, spelt, [*pairs.with_passages(asked, passages)])]
    groups += groups[-3:] * (ASKED_REPEATS - 1)
    numbers: dict[str | None, int] = {label: number for number, label in enumerate([*labels, None])}
    plan: list[Step] = []
    for _ in range(arguments.epochs):
        epoch = [step for items, run in groups for step in steps(model.pair_loss, items, run, rng)]
        for _ in range(LABELLED_REPEATS):
            described = [(text, numbers[label]) for text, label in labelled.concepts(rng, chatter)]
            epoch += steps(model.concept_loss, with_answers(described), 1, rng)
        plan += rng.sample(epoch, len(epoch))
    fit(model, plan)

    table = model.table(range(tokenizer.get_vocab_size())).detach().half()
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, embedding_weights=table)], device="cpu").save(
        str(arguments.output), create_model_card=False
    )
    tokenizer.save(str(arguments.output / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
