"""Turning what a passage forbids into something that may be done."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ....question.remedies import formulas_in, herbs_in
from ....safety.wordlists import words
from ....text import bigrams, fold, key
from .statement import Clause, Statement, joined, table, without_verb

# 不可发汗, 勿与之, 禁灸, 忌生冷: the words after it say what is forbidden. 非不可用 forbids nothing.
_DO_NOT = "(?<!不可|未尝|非是|不是)(?<![非无何])不可|未可|不中|不宜|不得(?=[服与用食])|勿|(?<![不失无所])[禁忌]"
_FORBIDDING = rf"(?:{_DO_NOT})(?:以|[更复再妄轻便大多久令])*(\w{{1,9}})"
_PRESCRIBING = r"主之|(?<![不未])(?:宜|可|当(?!归)|须|急)\w|(?<![可中勿得])与\w{2,9}[汤丸散]"
_GIVING = "与服用行饮食投"
# A passage's conditions end at each of these.
_RULING_END = r"(?<=主之)|(?<=[;])|(?<=也)|(?=若)|(?<=。)(?=[^。]{0,3}(?:病|伤寒))"


class _Ruling(Struct, frozen=True):
    """A stretch of a passage: some conditions, and what is prescribed or forbidden under them."""

    text: str
    forbidden: tuple[str, ...]
    # The text without its prohibitions.
    rest: str

    @property
    def prescribes(self) -> bool:
        return bool(re.search(_PRESCRIBING, self.rest))


def reversed_prohibitions(statement: Statement) -> Iterator[str]:
    quoted = [ruling for quote in statement.quotes for ruling in _rulings(quote.text)]
    whole = (ruling for passage in statement.passages for ruling in _rulings(passage.text))
    # General knowledge is no reading of the passages, but must not undo what is quoted from them.
    rulings = quoted if statement.is_background else list(whole)
    if not any(ruling.forbidden for ruling in rulings):
        return
    for sentence in statement.sentences:
        for place, clause in enumerate(sentence):
            if clause.asserted("permits") and not clause.cues("forbids", "quits"):
                before, after = joined(sentence[: place + 1]), sentence[place + 1 :]
                meant = [
                    ruling for ruling in _meant(before, rulings, quoted) if not _is_exception(before, after, ruling)
                ]
                if ban := _ban_on(clause, meant, statement):
                    yield f"所引段落说的是不可“{ban}”，解说却说可以"


def _rulings(text: str) -> list[_Ruling]:
    stretches = re.split(_RULING_END if text.count("。") > 2 * text.count("，") else f"{_RULING_END}|。", fold(text))
    found = [_Ruling(part, tuple(re.findall(_FORBIDDING, part)), re.sub(_FORBIDDING, ",", part)) for part in stretches]
    return [ruling for ruling in found if ruling.forbidden or ruling.prescribes]


def _meant(conditions: str, rulings: list[_Ruling], quoted: list[_Ruling]) -> list[_Ruling]:
    """The rulings whose wording is most like the statement's. Where none is, as in English, those that it quotes."""
    likeness = [_likeness(conditions, ruling) for ruling in rulings]
    if not max(likeness):
        return quoted
    return [ruling for ruling, shared in zip(rulings, likeness, strict=True) if shared == max(likeness)]


def _likeness(said: str, ruling: _Ruling) -> int:
    one, other = ({*key(text), *bigrams(key(text))} for text in (said, ruling.text))
    return len(one & other)


def _is_exception(before: str, after: list[Clause], ruling: _Ruling) -> bool:
    """Whether the sentence goes on to give the prohibition itself: 表证可以发汗，但咽喉干燥的不可."""
    return any(clause.cues("forbids") for clause in after) and _likeness(joined(after), ruling) > _likeness(
        before, ruling
    )


def _ban_on(clause: Clause, meant: list[_Ruling], statement: Statement) -> str:
    """The words of the rulings that forbid what the clause allows, if any do."""
    remedies = [key(without_verb(formula.said)) for _, _, formula in formulas_in(clause.text, statement.snapshot)]
    remedies = remedies or [term for herb in herbs_in(clause.text) for term in herb.terms if len(term) > 1]
    acts = [act for act, said in table()["acts"].items() if any(word in clause.text for word in words(said))]
    allowed = ",".join(ruling.rest for ruling in meant)
    prescribes = any(ruling.prescribes for ruling in meant)
    # What is done with it comes after the word that allows it, or is that word: 可以服, 就用.
    gives = any(cue.end > clause.asserted("permits")[0].start for cue in clause.cues("takes"))
    for ban in (ban for ruling in meant for ban in ruling.forbidden):
        if any(act in ban[:3] and not re.search(f"[宜可当急须]\\w?{act}", allowed) for act in acts):
            return ban
        if any(remedy.removesuffix("汤") in ban for remedy in remedies) or (gives and ban[1:] and ban in clause.text):
            return ban
        # 不可与之 and 不可服 forbid whatever is under discussion, unless the clause allows what is prescribed instead.
        is_open = ban[0] in _GIVING and (len(ban) == 1 or ban[1] in "之也此" or not prescribes)
        is_other = prescribes and (acts or clause.text.isascii() or any(remedy in allowed for remedy in remedies))
        if is_open and gives and not is_other and (len(ban) < 4 or not remedies):
            return ban
    return ""
