"""Cues: descriptions such as `半夜/凌晨+醒+睡不着`, which match when a word of each group stands near the others."""

from collections import defaultdict
from collections.abc import Iterable

from ..regex import regex
from ..text import fold

Cue = tuple[list[str], ...]
NEAR = 28
_LONGEST_WORD = 8
_SAME_WORD = str.maketrans("疼", "痛")
_NEGATED = regex(r"(?<![是会能])不$|没有?$|无$|未$")


def normalize(text: str) -> str:
    """The form in which everyday wordings are compared. Offsets are unchanged."""
    return fold(text).translate(_SAME_WORD)


def parse_cues(text: str) -> list[Cue]:
    return [tuple(group.split("/") for group in cue.split("+")) for cue in normalize(text).split()]


class Wording:
    """A text, prepared for testing many cues against it. A negated word (不痒) counts as absent."""

    def __init__(self, text: str) -> None:
        text = normalize(text)
        self._places: dict[str, list[int]] = defaultdict(list)
        for start in range(len(text)):
            if not _NEGATED.search(text, max(start - 2, 0), start):
                for end in range(start + 1, min(start + _LONGEST_WORD, len(text)) + 1):
                    self._places[text[start:end]].append(start)
        self.words = set(self._places)

    def has(self, words: Iterable[str]) -> bool:
        return not self.words.isdisjoint(words)

    def match(self, cue: Cue) -> list[tuple[int, int]] | None:
        """Where the cue's words stand, the longest and nearest of each group, or None."""
        for group in cue:
            if self.words.isdisjoint(group):
                return None
        found = [[(at, at + len(word)) for word in group for at in self._places.get(word, ())[:20]] for group in cue]
        matches = []
        for anchor in found[0]:
            spans = [anchor]
            for places in found[1:]:
                free = [s for s in places if abs(s[0] - anchor[0]) <= NEAR and all(_apart(s, taken) for taken in spans)]
                if not free:
                    break
                spans.append(min(free, key=lambda span: abs(span[0] - anchor[0]) - 4 * (span[1] - span[0])))
            else:
                matches.append(spans)
        return max(matches, key=_tightness, default=None)


def _apart(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[1] <= other[0] or other[1] <= one[0]


def _tightness(spans: list[tuple[int, int]]) -> int:
    return 5 * sum(end - start for start, end in spans) - (max(spans)[1] - min(spans)[0])
