"""The hard words of a text, each with the sense that fits its sentence. The format is in docs/plain.md."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..text import fold, key
from ..text.formula_names import formula_spans
from .entries import DATA
from .matcher import Term, Terms

# How likely a reader with middle-school Chinese is to stumble. A name is no obstacle, but may be asked about.
NAME, LITERARY, TECHNICAL, HARD = 0, 1, 2, 3
# The gloss of a word that means what it does today. It only keeps its characters from being glossed one by one.
_ORDINARY = "-"
# How far from a word a cue may stand.
_CUE_REACH = 10
# A term of this length is a phrase, whose own hard words are glossed as well.
_PHRASE = 3
# What stands farther from the end of a formula's name may be the verb before it.
_LONGEST_NAME = 5


class Gloss(NamedTuple):
    # As the text writes it.
    term: str
    reading: str
    gloss: str
    level: int

    def __str__(self) -> str:
        return f"{self.term}（{self.reading}）：{self.gloss}" if self.reading else f"{self.term}：{self.gloss}"

    def to_json(self) -> dict[str, str | int]:
        return self._asdict()


class Sense(NamedTuple):
    reading: str
    gloss: str
    level: int
    # Folded. `~` stands for the word itself; a cue without it may be anywhere near.
    cues: list[str]

    def fits(self, before: str, after: str) -> bool:
        parted = (cue.partition("~") for cue in self.cues)
        return any(
            before.endswith(left) and after.startswith(right) if word else left in before or left in after
            for left, word, right in parted
        )


# A line is parsed only when its word is met, since nearly every answer loads them all.
_Line = tuple[int, str]


@cache
def _terms() -> Terms[list[_Line]]:
    spellings, lines, level = [], [], HARD
    for path in sorted((DATA / "glossary").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            written, _, rest = line.partition(" ")
            if written.startswith("["):
                level = int(written[1])
            elif rest and written != "#":
                spellings.append(written)
                lines.append((level, rest))
    by_term = defaultdict(list)
    for folded, entry in zip(fold(" ".join(spellings)).split(" "), lines, strict=True):
        for term in folded.split("/"):
            by_term[term].append(entry)
    return Terms(dict(by_term))


def _sense(level: int, rest: str) -> Sense:
    words, _, cues = rest.partition(" {")
    reading, _, gloss = words.partition(" ") if words[0].islower() else ("", "", words.strip())
    return Sense(reading, gloss, level, fold(cues.rstrip("} ")).split())


def words() -> list[str]:
    """Every word of the glossary, folded."""
    return list(_terms().meanings)


def glossed_words() -> list[str]:
    return list(_terms().meanings)


def senses_of(word: str) -> list[Gloss]:
    """Every sense of a word that stands alone, the usual one first."""
    senses = sorted((_sense(*line) for line in _terms().meanings.get(key(word), ())), key=lambda s: bool(s.cues))
    found = (_gloss(word, sense) for sense in senses if sense.gloss != _ORDINARY)
    return list(dict.fromkeys(found))


def glosses_in(text: str) -> list[Gloss]:
    """In the order of the text, each once. The longest word at each place wins."""
    found = (_gloss(text[start:end], sense) for start, end, sense in _words_in(fold(text)))
    return list(dict.fromkeys(gloss for gloss in found if gloss.gloss != _ORDINARY))


def _words_in(folded: str) -> Iterator[Term[Sense]]:
    outer: Term[Sense] | None = None
    covered = 0
    # 益气聪明汤 says nothing of hearing and sight.
    in_a_name = {at for start, end in formula_spans(folded) for at in range(max(start, end - _LONGEST_NAME), end)}
    for start, end, lines in sorted(_terms().find_all(folded), key=lambda term: (term.start, -term.end)):
        if start < covered or not (sense := _fitting(lines, folded, start, end)):
            continue
        if start in in_a_name and sense.level != NAME and not sense.cues:
            continue
        if outer and start < outer.end:
            # Inside a phrase, only a word that is hard in itself.
            if end <= outer.end and sense.level >= TECHNICAL:
                covered = end
                yield Term(start, end, sense)
            continue
        outer = Term(start, end, sense)
        is_phrase = end - start >= _PHRASE and sense.level != NAME and sense.gloss != _ORDINARY
        covered = start if is_phrase else end
        yield outer


def _fitting(lines: list[_Line], folded: str, start: int, end: int) -> Sense | None:
    """The first sense whose cue is there, or else the one that needs none."""
    before, after = folded[max(start - _CUE_REACH, 0) : start], folded[end : end + _CUE_REACH]
    senses = [_sense(*line) for line in lines]
    # A cue that touches the word is surer than one that is merely near it.
    cued = sorted((s for s in senses if s.fits(before, after)), key=lambda sense: "~" not in sense.cues[0])
    return next(iter(cued or (sense for sense in senses if not sense.cues)), None)


def _gloss(term: str, sense: Sense) -> Gloss:
    return Gloss(term, sense.reading or _rare_readings(term), sense.gloss, sense.level)


def _rare_readings(term: str) -> str:
    """How the rare characters of a longer word are read: 哕 yuě for 干哕."""
    readings = {}
    for character in term if len(term) > 1 else "":
        for level, rest in _terms().meanings.get(fold(character), ()):
            sense = _sense(level, rest)
            if level == HARD and sense.reading and not sense.cues:
                readings[character] = f"{character} {sense.reading}"
    return "，".join(readings.values())
