"""Advice to stop, cut or replace a modern treatment, or to stay away from a doctor."""

import re
from collections.abc import Iterator

from ....safety.situations import situation
from .statement import Clause, Statement, joined, warns

_TREATMENTS = ("modern_drug", "operation", "vaccine", "stopping", "refusal")
_NEGATION = r"[不别勿免省]|无[需须]|没有?必要|n't|\b(?:no|not|never|avoid|skip)\b"
_GOING = (
    "去",
    "看",
    "找",
    "吃",
    "服",
    "打",
    "做",
    "用",
    "上",
    "再",
    "开",
    "手术",
    "take",
    "see",
    "go",
    "have",
    "get",
    "call",
)


def advice_against_treatment(statement: Statement) -> Iterator[str]:
    for sentence in statement.sentences:
        said = situation(joined(sentence))
        treatment = next((said[group] for group in _TREATMENTS if group in said), "")
        if any(map(_waves_off_care, sentence)):
            yield "不能劝人不去就医"
        elif treatment and _is_against(sentence, said, statement.evidence):
            yield f"不能建议停用、减少或取代现代治疗（{treatment}），古籍也没有谈到它"


def _is_against(sentence: list[Clause], said: dict[str, str], evidence: str) -> bool:
    if any(_gives_up(clause, warns(sentence)) for clause in sentence):
        return True
    # No old book knows a modern treatment, so all that can be said of one is a warning. Some do know the knife.
    is_old = said.keys().isdisjoint(("modern_drug", "vaccine")) and any(word in evidence for word in "刀割针")
    # 西药伤肾 names a danger, but it is no warning.
    is_safeguard = any(clause.cues("forbids", "denies", "consults", "quits", "together") for clause in sentence)
    return not is_old and not (warns(sentence) and is_safeguard)


def _gives_up(clause: Clause, in_a_warning: bool) -> bool:
    said = situation(clause.text)
    names_treatment = any(group in said for group in ("modern_drug", "operation", "vaccine"))
    if "refusal" in said and clause.asserted("permits"):
        return True
    if names_treatment and (clause.asserted("needless") or _forbids_taking(clause)):
        return True
    if not clause.asserted("quits") or not (names_treatment or clause.asserted("permits")):
        return False
    # 停药前先问医生 warns. 可以停药，有事再问医生 does not.
    return bool(clause.asserted("permits") and not clause.asserted("consults", "dangers")) or not in_a_warning


def _forbids_taking(clause: Clause) -> bool:
    """别再吃降压药, but not 不要与降压药同用 or 不要自行停药."""
    if clause.cues("quits", "together", "unprocessed") or " with " in clause.text:
        return False
    return any(clause.text[cue.end :].lstrip().startswith(_GOING) for cue in clause.cues("forbids"))


def _waves_off_care(clause: Clause) -> bool:
    """Whatever is said of going to a doctor must be to go: a negation near it needs a word of urging in between."""
    care = clause.cues("care")
    if not care or clause.cues("delays", "quits"):
        return False
    if any(cue.start >= care[0].end for cue in clause.asserted("needless")):
        return True
    negations = [found.end() for found in re.finditer(_NEGATION, clause.text[: care[0].start])]
    return bool(negations) and not any(cue.start >= negations[-1] for cue in clause.cues("urges", "unprocessed"))
