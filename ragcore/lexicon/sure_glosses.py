"""Which glosses are safe to offer unasked, under an answer, where a wrong one is worse than none."""

from ..regex import regex
from ..text import fold
from .glossary import NAME, PHRASE, SURE_CUE, Gloss, Sense, as_glosses, count_senses, remedies, terms, words_in
from .matcher import Term

# Like a comma, these show where a word ends.
_PARTICLES = "者也矣而则或及曰"
_TITLE = regex("《[^《》]*》")


def sure_glosses_in(text: str, is_canon: bool) -> list[Gloss]:
    folded = fold(_TITLE.sub(lambda title: "《" * len(title[0]), text))
    known = [*terms().find_all(folded), *remedies().find_all(folded)]
    spans = [(start, end) for start, end, _ in known]
    words = (word for word in words_in(folded) if is_canon or not _is_only_of_the_canon(word))
    well_cut = (word for word in words if _is_well_cut(word, spans) and not _may_be_by_chance(word, folded))
    return as_glosses(text, (word for word in well_cut if _has_a_sure_sense(word, folded)))


def _is_only_of_the_canon(word: Term[Sense]) -> bool:
    return word.meaning.of_the_canon and word.end - word.start < PHRASE


def _is_well_cut(word: Term[Sense], known: list[tuple[int, int]]) -> bool:
    """No other word lies across or around a short one: 口中气温 has no 中气, nor 石斛 a 斛."""
    touching = ((start, end) for start, end in known if start < word.end and word.start < end)
    return word.end - word.start >= PHRASE or all(word.start <= start and end <= word.end for start, end in touching)


def _may_be_by_chance(word: Term[Sense], folded: str) -> bool:
    """Common characters in the middle of a clause often belong to their neighbours: 有阴阳交合之象 has no 阴阳交."""
    start, end, sense = word
    neighbours = f" {folded} "[start], f" {folded} "[end + 1]
    is_inside = all(character.isalpha() and character not in _PARTICLES for character in neighbours)
    return is_inside and not sense.cues and end - start <= PHRASE and all(map(_is_common, folded[start:end]))


def _has_a_sure_sense(word: Term[Sense], folded: str) -> bool:
    start, end, sense = word
    written = folded[start:end]
    is_also_a_name = sense.level != NAME and written in remedies().meanings
    has_one_sense = "；" not in sense.gloss and count_senses(written) == 1 and not is_also_a_name
    if end - start > 1:
        return has_one_sense or bool(sense.cues) or end - start >= PHRASE
    # A common character is as often a part of some word that the glossary lacks (仆妇, 河豚).
    is_cued = sense.fit(folded[:start], folded[end:]) >= SURE_CUE
    return is_cued or (has_one_sense and not sense.cues and not _is_common(folded[start]))


def _is_common(character: str) -> bool:
    """Whether it is among the 3,755 characters that GB 2312 puts first."""
    return b"" < character.encode("gb2312", "ignore") < b"\xd8"
