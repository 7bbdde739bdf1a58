"""The word lists of conversation.toml."""

import tomllib
from functools import cache
from typing import Any

from ..lexicon.entries import DATA
from ..lexicon.matcher import Terms


@cache
def families() -> list[Terms[None]]:
    return [Terms(dict.fromkeys(members.split())) for members in _table()["families"]]


@cache
def periods() -> Terms[str]:
    """Each name with its years."""
    return _listed("periods")


@cache
def people() -> Terms[str]:
    return _listed("people")


@cache
def sets() -> Terms[str]:
    """Each name with the set's members."""
    return Terms({name: members for names, members in _table()["sets"].items() for name in names.split()})


def _listed(part: str) -> Terms[str]:
    return Terms({word: meaning for meaning, words in _table()[part].items() for word in words.split()})


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "conversation.toml").read_text("utf-8"))
