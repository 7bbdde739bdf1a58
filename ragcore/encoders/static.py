"""The built-in encoder: a sentence-transformers StaticEmbedding, read without that library."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from ..text import fold
from . import BUILTIN
from .tensors import mapped
from .tokens import FILE, UNKNOWN, token_ids, tokenize

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from . import Vectors

FOLDER = Path(__file__).with_name("builtin")
# The leading dimensions are trained to stand alone. They are enough for recall, and halve what Chroma must load.
STORED_DIMENSIONS = 128
# In characters.
_WORTH_THE_LIBRARY = 10_000


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class StaticEncoder:
    name = BUILTIN

    def __init__(self) -> None:
        self._halves = mapped(FOLDER / "model.safetensors")[0]["embedding.weight"]
        # Widening half floats is slow, so each row is widened once, when it is first needed.
        self._table: Vectors = np.empty(self._halves.shape, np.float32)
        self._widened = np.zeros(len(self._halves), bool)
        self.version = f"{crc32(self._halves[::100].tobytes()):08x}"

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The same tokens as `tokenize` gives. It is slow to load and quick to run, so it is for whole books."""
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(FILE))

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        folded = list(map(fold, texts))
        if sum(map(len, folded)) < _WORTH_THE_LIBRARY:
            return list(map(tokenize, folded))
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(folded, add_special_tokens=False)]

    def rows(self, tokens: Sequence[int] | np.ndarray) -> Vectors:
        ids = np.asarray(tokens, np.intp)
        fresh = ids[~self._widened[ids]]
        if len(fresh):
            self._table[fresh] = self._halves[fresh]
            self._widened[fresh] = True
        return self._table[ids]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """The mean of each text's token vectors, as sentence-transformers gives for the folded text."""
        vectors = np.zeros((len(texts), self._table.shape[1]), np.float32)
        for vector, tokens in zip(vectors, self.tokens(texts), strict=True):
            if tokens:
                vector[:] = self.rows(tokens).sum(axis=0) / len(tokens)
        return vectors

    def characters(self, characters: Iterable[str]) -> Vectors:
        ids = token_ids()
        return self.rows([ids.get(character, UNKNOWN) for character in characters])

    def sum_characters(self, keys: Sequence[str]) -> Vectors:
        """Classical words are mostly single characters, so a classical text needs no tokenizer."""
        return np.array([self.characters(text).sum(axis=0) for text in keys])

    def knows(self, word: str) -> bool:
        return word in token_ids()

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return unit(self.encode(texts)[:, :STORED_DIMENSIONS])

    def embed_query(self, text: str) -> Vectors:
        vector: Vectors = self.embed_passages([text])[0]
        return vector


@cache
def builtin() -> StaticEncoder:
    return StaticEncoder()
