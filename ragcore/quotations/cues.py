"""The cue words of cues.txt, as pieces of patterns over folded text."""

import re
from functools import cache
from pathlib import Path

from ..text import fold


@cache
def _table() -> dict[str, list[str]]:
    lines = fold(Path(__file__).with_name("cues.txt").read_text("utf-8")).splitlines()
    return {kind: rest.split() for kind, _, rest in (line.partition(":") for line in lines if line[:1] != "#")}


def cue_words(kind: str) -> list[str]:
    return _table()[kind]


def any_cue(*kinds: str) -> str:
    """A pattern for one word of these kinds, the longest first."""
    words = sorted({word for kind in kinds for word in cue_words(kind)}, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, words))})"


def has_cue(text: str, kind: str) -> bool:
    return any(word in text for word in cue_words(kind))


def is_only(words: str, *kinds: str) -> bool:
    """Whether a key is nothing but cue words of these kinds."""
    return not _pattern(kinds).sub("", words)


@cache
def _pattern(kinds: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(any_cue(*kinds))
