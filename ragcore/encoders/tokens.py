"""The built-in encoder's byte-pair tokens, without the tokenizers library, whose loading takes 40 ms."""

import json
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from sys import maxsize

from msgspec import Struct

from ..compiled import compiled
from ..regex import regex

FILE = Path(__file__).with_name("builtin") / "tokenizer.json"
UNKNOWN = 0
_WORD = regex(r"[^\W_]+")
_NO_MERGE = maxsize


class _Table(Struct):
    # In the order of their ids, one a line. A merged token's id is also the rank of its merge.
    tokens: str
    # By id: the length of the left one of the two tokens that make it, or 0.
    cuts: bytes


@compiled
def _table() -> _Table:
    model = json.loads(FILE.read_bytes())["model"]
    tokens = sorted(model["vocab"], key=model["vocab"].get)
    cuts = {left + right: len(left) for left, right in model["merges"]}
    return _Table("\n".join(tokens), bytes(cuts.get(token, 0) for token in tokens))


@cache
def token_ids() -> dict[str, int]:
    return dict(zip(_table().tokens.split("\n"), count()))


def tokenize(folded: str) -> list[int]:
    return [token for word in _WORD.findall(folded) for token in _tokens_of(word)]


@lru_cache(maxsize=20_000)
def _tokens_of(word: str) -> list[int]:
    """Joins the neighbours whose merge was learned first, until none can be joined."""
    ids, cuts = token_ids(), _table().cuts

    def rank(left: str, right: str) -> int:
        merged = ids.get(left + right, UNKNOWN)
        return merged if cuts[merged] == len(left) else _NO_MERGE

    parts = list(word)
    ranks = list(map(rank, parts, parts[1:]))
    while (first := min(ranks, default=_NO_MERGE)) != _NO_MERGE:
        at = ranks.index(first)
        parts[at] += parts.pop(at + 1)
        del ranks[at]
        for beside in range(max(at - 1, 0), min(at + 1, len(ranks))):
            ranks[beside] = rank(parts[beside], parts[beside + 1])
    return [ids.get(part, UNKNOWN) for part in parts]
