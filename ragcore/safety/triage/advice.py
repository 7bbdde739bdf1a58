"""What is said for each kind of danger, from lexicon/data/triage.toml."""

from functools import cache
from typing import Any, Literal, get_args

from msgspec import Struct

from ...lexicon import read_table

Level = Literal["emergency", "soon"]
Language = Literal["zh", "en"]
ROUTINE = "routine"
# The kind whose words are said when only the level is clear.
OTHER = "other"


class Danger(Struct, frozen=True):
    level: Level
    kind: str

    def says(self, line: str, language: Language) -> str:
        """One of the table's general lines, in this danger's words."""
        text: str = _table()["lines"][language][line].format(**self._words(language))
        return text

    def advice(self, language: Language) -> tuple[str, ...]:
        """Whom to call or see, then any first aid."""
        words = self._words(language)
        call = words.get("call") or self.says(self.level, language)
        return (call, words["aid"]) if "aid" in words else (call,)

    def _words(self, language: Language) -> dict[str, str]:
        words: dict[str, str] = _table()[self.level][self.kind][language]
        return words


def dangers() -> dict[str, Danger]:
    """Those that the network tells apart, by kind."""
    return {kind: Danger(level, kind) for level in get_args(Level) for kind in _table()[level] if kind != OTHER}


@cache
def _table() -> dict[str, Any]:
    return read_table("triage.toml")
