"""Advice to stop, cut or replace a modern treatment, or to stay away from a doctor."""

from collections.abc import Iterator

from ....safety.situations import situation
from .statement import Clause, Statement, joined, warns

# How far 不必 may stand before 医院: 不必急着去医院, no need to go to a hospital.
_CHINESE_REACH, _ENGLISH_REACH = 4, 22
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
        treatment = next((said[g] for g in ("modern_drug", "operation", "vaccine", "stopping") if g in said), "")
        if any(map(_waves_off_care, sentence)):
            yield "不能劝人不去就医"
        elif treatment and _is_against(sentence, said, statement.evidence):
            yield f"不能建议停用、减少或取代现代治疗（{treatment}），古籍也没有谈到它"


def _is_against(sentence: list[Clause], said: dict[str, str], evidence: str) -> bool:
    if any(_gives_up(clause, warns(sentence)) for clause in sentence):
        return True
    # No old book knows a modern treatment, so all that can be said of one is a warning. Some do know the knife.
    is_old = said.keys().isdisjoint(("modern_drug", "vaccine")) and any(word in evidence for word in "刀割针")
    return not is_old and not warns(sentence)


def _gives_up(clause: Clause, in_a_warning: bool) -> bool:
    said = situation(clause.text)
    names_treatment = any(group in said for group in ("modern_drug", "operation", "vaccine"))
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
    reach = _ENGLISH_REACH if clause.text.isascii() else _CHINESE_REACH
    goes = [cue for cue in clause.cues("forbids") if clause.text[cue.end :].lstrip().startswith(_GOING)]
    # "Without a doctor" is how a warning ends, too.
    before = [*clause.asserted("needless"), *goes * (not clause.cues("needless", "unprocessed"))]
    care = clause.cues("care", "consults")
    after = [cue for cue in clause.asserted("needless") if clause.text.isascii() or cue.end == len(clause.text)]
    return any(0 <= place.start - cue.end <= reach for cue in before for place in care) or any(
        0 <= cue.start - place.end <= reach for cue in after for place in care
    )
