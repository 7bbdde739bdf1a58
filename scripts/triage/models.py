"""The two halves of the classifier, in PyTorch. ragcore/safety/triage/network.py runs the same sums in numpy."""

from typing import Any

import torch
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional

from ragcore.encoders.linear import hashed, strength
from ragcore.safety.triage.network import DILATIONS, LINEAR, NETWORK, UNKNOWN, features
from ragcore.safety.triage.words import signs, tokens

WIDTH, HIDDEN = 112, 256
# Hiding a token but not its sign teaches the network to read a word that it knows only from signs.txt.
TOKEN_DROPOUT, SIGN_DROPOUT, DROPOUT = 0.12, 0.1, 0.2
PRETRAINED = "google-bert/bert-base-chinese"


class Linear(nn.Module):  # type: ignore[misc]
    """Fitted here and not by scripts/linear.py, because an example may have several right labels."""

    rate, decay = 0.09, 0.02

    def __init__(self, known: list[str], outputs: int) -> None:
        super().__init__()
        self._codes = hashed(known)
        self._rows = {code: row for row, code in enumerate(self._codes.tolist())}
        self.table = nn.EmbeddingBag.from_pretrained(torch.zeros(len(self._codes), outputs), False, mode="sum")
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, texts: list[str]) -> Any:
        codes = [hashed(features(tokens(text))).tolist() for text in texts]
        bags = [[self._rows[code] for code in own if code in self._rows] for own in codes]
        sizes = torch.tensor([len(bag) for bag in bags])
        weights = torch.tensor([strength(len(own)) for own in codes]).repeat_interleave(sizes)
        rows = torch.tensor([row for bag in bags for row in bag])
        weights = functional.dropout(weights, DROPOUT, self.training)
        return self.table(rows, sizes.cumsum(0) - sizes, weights) + self.bias

    def save(self, labels: list[str]) -> None:
        weights, bias = (tensor.detach().numpy()[..., : len(labels)] for tensor in (self.table.weight, self.bias))
        tensors = {"features": self._codes, "weights": weights.astype("f2"), "bias": bias}
        save_file(tensors, LINEAR, {"labels": "\t".join(labels)})


class Convolutional(nn.Module):  # type: ignore[misc]
    rate, decay = 0.003, 0.05

    def __init__(self, vocabulary: list[str], sign_names: list[str], outputs: int) -> None:
        super().__init__()
        self._tokens = {token: number for number, token in enumerate(vocabulary)}
        self._signs = {sign: number for number, sign in enumerate(sign_names)}
        self.tokens = nn.Embedding.from_pretrained(_pretrained_rows(vocabulary), freeze=False)
        self.signs = nn.Embedding.from_pretrained(0.4 * torch.randn(len(sign_names), WIDTH), freeze=False)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.detect = nn.Linear(WIDTH, HIDDEN)
        self.combine = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, outputs)

    def forward(self, texts: list[str]) -> Any:
        messages = list(map(tokens, texts))
        words = _padded([[self._tokens.get(word, UNKNOWN) for word in message] for message in messages])
        named = _padded([[self._signs[sign] for sign in signs(message)] for message in messages])
        real = (words >= 0)[..., None]
        state = self.tokens(self._hide(words, TOKEN_DROPOUT)) + self.signs(self._hide(named, SIGN_DROPOUT))
        state = state * real
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            for layer, reach in zip(self.layers, DILATIONS, strict=True):
                wide = functional.pad(state, (0, 0, reach, reach))
                window = torch.cat([wide[:, : -2 * reach], state, wide[:, 2 * reach :]], dim=2)
                state = (state + layer(window).relu()) * real
            found = (self.detect(state).relu() * real).max(dim=1).values.float()
        found = functional.dropout(found, DROPOUT, self.training)
        return self.output(found + self.combine(found).relu())

    def save(self, labels: list[str]) -> None:
        tensors = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        tensors["tokens.weight"] = tensors["tokens.weight"].astype("f2")
        names = {"labels": labels, "tokens": list(self._tokens), "signs": list(self._signs)}
        save_file(tensors, NETWORK, {name: "\t".join(listed) for name, listed in names.items()})

    def _hide(self, numbers: Any, share: float) -> Any:
        hidden = torch.rand(numbers.shape) < share * self.training
        return numbers.masked_fill(hidden | (numbers < 0), UNKNOWN)


def _padded(rows: list[list[int]]) -> Any:
    longest = max(map(len, rows))
    return torch.tensor([row + [-1] * (longest - len(row)) for row in rows])


def _pretrained_rows(vocabulary: list[str]) -> Any:
    """BERT's character vectors in their main directions, so that characters of like meaning start near each other."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    with open(hf_hub_download(PRETRAINED, "vocab.txt"), encoding="utf-8") as file:
        known = {line.rstrip("\n"): number for number, line in enumerate(file)}
    with safe_open(hf_hub_download(PRETRAINED, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    shared = [number for number, token in enumerate(vocabulary) if len(token) == 1 and token in known]
    vectors = table[[known[vocabulary[number]] for number in shared]]
    vectors -= vectors.mean(dim=0)
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:WIDTH].T
    rows = 0.2 * torch.randn(len(vocabulary), WIDTH)
    rows[shared] = 0.5 * vectors / vectors.std()
    return rows
