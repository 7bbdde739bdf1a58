"""What the books advise for a season."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ..books import Book
from ..lexicon import read_table
from ..store import Snapshot
from ..text import fold, key, key_offsets
from .explain import Source


class Advice(NamedTuple):
    source: Source
    # Model-written.
    gist: str


@cache
def _seasons() -> dict[str, Any]:
    return read_table("seasons.toml")


def season_named(text: str) -> tuple[str, str] | None:
    """The season, and the text's word for it: 夏 and 三伏."""
    folded = fold(text)
    named = ((season, name) for season, entry in _seasons().items() for name in entry["names"].split())
    return next((found for found in named if found[1] in folded or found[0] == folded), None)


def advice_for(season: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Advice]:
    found = []
    for first, last, gist in _seasons()[season]["advice"]:
        for passage in snapshot.containing(first, books):
            start = passage.key.index(key(first))
            if (end := passage.key.find(key(last), start)) >= 0:
                offsets = key_offsets(passage.text)
                found.append(Advice(Source(passage, (offsets[start], offsets[end + len(last) - 1] + 1)), gist))
                break
    return found
