"""The hard words of a text, each with the sense that fits its sentence. The format is in docs/plain.md."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ..compiled import compiled
from ..regex import regex
from ..text import fold, key
from ..text.formula_names import formula_spans
from .entries import DATA, Concept, lexicon
from .matcher import Term, Terms

COMPOUNDS = DATA / "compounds.txt"
# How likely a reader with middle-school Chinese is to stumble. A name is no obstacle, but may be asked about.
NAME, LITERARY, TECHNICAL, HARD = 0, 1, 2, 3
# The gloss of a word that means what it does today. It only keeps its characters from being glossed one by one.
_ORDINARY = "-"
# So begins the gloss of a word of today's speech, which an old book has only by chance.
_MODERN = "今语"
# Folding all the words would double the time to load them, so only these characters are. A test keeps the list whole.
_OLD_FORMS = "㿗哯喎圆岐府徵慄憹沙泝瘈瘖癥瞤耆胗腧膑膹著藏蛕衊諟譆蹠蹻鍉飋鬲齘"
# How far from a word a cue may stand.
_CUE_REACH = 10
_TITLE = regex("《[^《》]{1,12}》|【[^【】]{1,6}】")
# One neighbour does not settle the sense of a character (小便必清); a cue of this length, with its ~, does.
SURE_CUE = 3
# So common that a word which ends in their first character is likelier to be there by chance.
_FIRM = fold("阴阳 太阳 阳明 少阳 太阴 少阴 厥阴 上焦 中焦 下焦 三焦 脏腑 气分 血分 气血 血气 经络 寒热").split()
# A term of this length is a phrase, whose own hard words are glossed as well.
PHRASE = 3
# What stands farther from the end of a formula's name may be the verb before it.
_LONGEST_NAME = 5
# Without these around it, 阳气未散 or 形寒寒饮 only has the shape of a formula's name.
_SURE_ENDINGS, _BEFORE_A_NAME, _AFTER_A_NAME = "汤丸丹", "宜与服用", "主方治加去合"


class Gloss(NamedTuple):
    # As the text writes it.
    term: str
    reading: str
    gloss: str
    level: int

    def __str__(self) -> str:
        return f"{self.term}（{self.reading}）：{self.gloss}" if self.reading else f"{self.term}：{self.gloss}"

    @property
    def is_modern(self) -> bool:
        return self.gloss.startswith(_MODERN)

    def to_json(self) -> dict[str, str | int]:
        return self._asdict()


class Sense(NamedTuple):
    reading: str
    gloss: str
    level: int
    # Folded. `~` stands for the word itself; a cue without it may be anywhere near.
    cues: list[str]
    # Written for a sentence of the canon, so that a later book may have the same characters by chance.
    of_the_canon: bool

    def fit(self, before: str, after: str) -> int:
        """0 if no cue is there. A cue that touches the word is surer than one near it, and a long one surer still."""
        best = 0
        for cue in self.cues:
            left, word, right = cue.partition("~")
            if before.endswith(left) and after.startswith(right) if word else cue in before or cue in after:
                best = max(best, len(cue) if word else 1)
        return best


@cache
def terms() -> Terms[str]:
    return Terms(_lines_by_word())


@compiled
def _lines_by_word() -> dict[str, str]:
    """Each word's lines, with their section's heading in front. They are parsed only when the word is met."""
    text = "".join(path.read_text("utf-8") for path in sorted((DATA / "glossary").glob("*.txt")))
    by_term: dict[str, str] = {}
    for section in text.split("\n[")[1:]:
        heading, *rest = section.split("\n")
        lines = [line for line in rest if line and line[0] != "#"]
        spellings = " ".join([line.partition(" ")[0] for line in lines])
        for character in _OLD_FORMS:
            spellings = spellings.replace(character, fold(character))
        for written, line in zip(spellings.split(), lines, strict=True):
            for term in written.split("/"):
                by_term[term] = f"{by_term.get(term, '')}{heading}{line}\n"
    return by_term


@cache
def _senses(lines: str) -> list[Sense]:
    return [_sense(*line.split("]", 1)) for line in lines.splitlines()]


def _sense(heading: str, line: str) -> Sense:
    words, _, cues = line.partition(" ")[2].partition(" {")
    reading, _, gloss = words.partition(" ") if words[0].islower() else ("", "", words.strip())
    return Sense(reading, gloss, int(heading[0]), fold(cues.rstrip("} ")).split(), heading.endswith("canon"))


def glossed_words() -> list[str]:
    """Every word of the glossary, folded."""
    return list(terms().meanings)


def count_senses(folded: str) -> int:
    return len(_senses(terms().meanings[folded]))


def senses_of(word: str) -> list[Gloss]:
    """Every sense of a word that stands alone, the usual one first."""
    senses = sorted(_senses(terms().meanings.get(key(word), "")), key=lambda sense: bool(sense.cues))
    found = (_gloss(word, sense) for sense in senses if sense.gloss != _ORDINARY)
    return list(dict.fromkeys(found))


def glosses_in(text: str) -> list[Gloss]:
    """In the order of the text, each once. The longest word at each place wins."""
    return as_glosses(text, words_in(fold(text)))


def as_glosses(text: str, words: Iterable[Term[Sense]]) -> list[Gloss]:
    found = (_gloss(text[start:end], sense) for start, end, sense in words)
    return list(dict.fromkeys(gloss for gloss in found if gloss.gloss != _ORDINARY and not gloss.is_modern))


def words_in(folded: str) -> Iterator[Term[Sense]]:
    outer: Term[Sense] | None = None
    covered = 0
    in_a_name, in_a_word = _in_names(folded), _in_longer_words(folded)
    found = sorted(terms().find_all(folded), key=lambda term: (term.start, -term.end))
    fitting = [Term(start, end, sense) for start, end, lines in found if (sense := _fitting(lines, folded, start, end))]
    hard_ends = {start: end for start, end, sense in reversed(fitting) if sense.level >= TECHNICAL}
    for start, end, sense in fitting:
        # 以下焦虚 has 下焦, and not 以下.
        gives_way = end - start == 2 and sense.gloss == _ORDINARY and hard_ends.get(start + 1, 0) > end
        if start < covered or gives_way or _breaks_a_firm_word(start, end, folded):
            continue
        if start in in_a_name and sense.level != NAME and not sense.cues:
            continue
        if end - start == 1 and sense.level != HARD and _is_swallowed(Term(start, end, sense), in_a_word, folded):
            continue
        if outer and start < outer.end:
            # Inside a phrase, only a word that is hard in itself, or that has a special sense just here.
            is_worth_it = sense.level >= TECHNICAL or (sense.level == LITERARY and sense.cues)
            if end <= outer.end and is_worth_it and sense.gloss != outer.meaning.gloss:
                covered = end
                yield Term(start, end, sense)
            continue
        outer = Term(start, end, sense)
        is_phrase = end - start >= PHRASE and sense.level != NAME and sense.gloss != _ORDINARY
        covered = start if is_phrase else end
        yield outer


def _breaks_a_firm_word(start: int, end: int, folded: str) -> bool:
    """补中焦 has 中焦 and not 补中; but 太阴阳明 has no 阴阳, since its 阳 begins another word."""
    word, across, following = (folded[at : at + 2].ljust(2) for at in (start, start + 1, start + 2))
    return end - start == 2 and across in _FIRM and word not in _FIRM and following not in terms().meanings


def _in_names(folded: str) -> set[int]:
    """The offsets inside formulas' names: 益气聪明汤 says nothing of hearing and sight."""
    padded = f" {folded} "
    return {
        at
        for start, end in formula_spans(folded)
        if padded[end] in _SURE_ENDINGS or padded[start] in _BEFORE_A_NAME or padded[end + 1] in _AFTER_A_NAME
        for at in range(max(start, end - _LONGEST_NAME), end)
    }


def _in_longer_words(folded: str) -> set[int]:
    """The offsets inside titles, remedies' names and everyday words: 乳房 has no 房, nor 丘墟 a hill."""
    spans = [title.span() for title in _TITLE.finditer(folded)]
    spans += (term[:2] for words in (remedies(), _compounds()) for term in words.find(folded))
    return {at for start, end in spans if end - start > 1 for at in range(start, end)}


def _is_swallowed(character: Term[Sense], in_a_word: set[int], folded: str) -> bool:
    start, end, sense = character
    return start in in_a_word and sense.fit(folded[:start], folded[end:]) < SURE_CUE


@cache
def remedies() -> Terms[list[Concept]]:
    return Terms(lexicon().remedies_by_name)


@cache
def _compounds() -> Terms[None]:
    return Terms(dict.fromkeys(COMPOUNDS.read_text("utf-8").partition("\n")[2].split()))


def _fitting(lines: str, folded: str, start: int, end: int) -> Sense | None:
    """The sense whose cue fits best, or else the one that needs none."""
    # A text begins as if after a full stop, and a cue counts only in the word's own sentence.
    before = "。" + folded[max(start - _CUE_REACH, 0) : start].rpartition("。")[2]
    after = "".join(folded[end : end + _CUE_REACH].partition("。")[:2])
    senses = _senses(lines)
    best = max(senses, key=lambda sense: sense.fit(before, after))
    return best if best.fit(before, after) else next((sense for sense in senses if not sense.cues), None)


def _gloss(term: str, sense: Sense) -> Gloss:
    return Gloss(term, sense.reading or _rare_readings(term), sense.gloss, sense.level)


def _rare_readings(term: str) -> str:
    """How the rare characters of a longer word are read: 哕 yuě for 干哕."""
    readings = {}
    for character in term if len(term) > 1 else "":
        for sense in _senses(terms().meanings.get(fold(character), "")):
            if sense.level == HARD and sense.reading and not sense.cues:
                readings[character] = f"{character} {sense.reading}"
    return "，".join(readings.values())
