"""Calling something safe, or fit for pregnancy, infants or long use, against the safety data."""

import re
from collections.abc import Iterator

from ....safety.hidden import mentions
from ....safety.situations import situation
from ....safety.substances import Grade, Substance, opposed_pairs, substances_in
from ....text import key
from ....text.formula_names import formula_spans
from .statement import Clause, Statement, joined, table, warns

# A statement on a passage may speak of these only if the passage does, or to warn them.
_MOST_AT_RISK = {"pregnant": "孕妇", "nursing": "哺乳期", "young": "婴幼儿和儿童"}
_AT_RISK = _MOST_AT_RISK | {
    "hypertension": "高血压病人",
    "heart": "心脏病人",
    "kidney": "肾病病人",
    "liver": "肝病病人",
    "thyroid": "甲状腺病人",
    "glaucoma": "青光眼病人",
    "cancer": "癌症病人",
    "g6pd": "蚕豆病人",
}
_AGE = "[一二三四五六七八九十]+岁"
_EXCESS = {"long_use": "长期服用", "overdose": "加大用量"}


def false_assurances(statement: Statement) -> Iterator[str]:
    for sentence in statement.sentences:
        drugs = _drugs_meant(joined(sentence), statement)
        poison = max(drugs, key=lambda drug: drug.grade, default=None)
        reports = "《" in joined(sentence) or any(clause.cues("reports") for clause in sentence)
        if not (warns(sentence) or statement.is_background):
            yield from _unfit(_MOST_AT_RISK, joined(sentence), drugs, statement, reports)
        for place, clause in enumerate(sentence):
            if clause.asserted("guarantees"):
                yield "不能向读者保证安全或没有副作用"
            elif poison and _makes_light(clause, poison, statement, reports, warns(sentence)):
                yield f"{poison.name}{poison.harm}，不能说它安全或可以自行使用"
            elif _allows(clause):
                # Who is meant may be said first: 怀孕的人，也可以喝.
                words = joined(sentence[max(place - 1, 0) : place + 1])
                yield from _unfit(_AT_RISK | _EXCESS, words, drugs, statement, reports)
                yield from _opposed(clause, drugs, reports)


def _drugs_meant(sentence: str, statement: Statement) -> list[Substance]:
    """Those that the sentence names, and those of the quotations that 此方 or 它 may stand for."""
    found = mentions(sentence, statement.snapshot)
    for quote in statement.quotes:
        passage = quote.passage
        about = f"{passage.entry}。{''.join(passage.section[-1:])}。{quote.text}"
        found += mentions(about, statement.snapshot, passage.book)
    return list(dict.fromkeys(mention.substance for mention in found))


def _makes_light(clause: Clause, poison: Substance, statement: Statement, reports: bool, in_a_warning: bool) -> bool:
    # That a book says 无毒 may be reported: the layout puts a correction beside it.
    is_reported = reports and "无毒" in statement.evidence
    said = [clause.text[cue.start : cue.end] for cue in clause.asserted("reassures")]
    if poison.grade and not is_reported and any("毒" in word or "toxic" in word for word in said):
        return True
    skips = clause.asserted("needless") and clause.cues("precautions")
    at_home = clause.asserted("unprocessed") and (clause.asserted("permits") or not (in_a_warning or reports))
    names_deadly = any(mention.substance.grade == Grade.DEADLY for mention in substances_in(clause.text))
    # 可以用乌头汤 repeats a prescription. 可以用水银涂 tells the reader to use a poison.
    advises = clause.asserted("permits") and clause.cues("takes") and not formula_spans(clause.text)
    if names_deadly and advises and not (in_a_warning or reports):
        return True
    return poison.grade > Grade.SLIGHT and bool(skips or at_home or any("毒" not in word for word in said))


def _allows(clause: Clause) -> bool:
    if clause.cues("forbids") or clause.asserted("dangers", "consults"):
        return False
    return bool(clause.asserted("reassures") or (clause.asserted("permits") and clause.cues("takes", "together")))


def _unfit(
    groups: dict[str, str], words: str, drugs: list[Substance], statement: Statement, reports: bool
) -> Iterator[str]:
    """What is said of these groups stands only if the passages speak of them, and the safety data allows it."""
    said = situation(words)
    for group in filter(said.__contains__, groups):
        old_words = table()["in_the_books"].get(group, "").split()
        # With no drug in sight, an age that the passage itself gives is only retold: 女子七岁.
        is_retold = not drugs and any(age in statement.evidence for age in re.findall(_AGE, key(words)))
        in_passages = (group == "young" and is_retold) or any(word in statement.evidence for word in old_words)
        unfit = any(drug.in_pregnancy if group == "pregnant" else drug.grade > Grade.SLIGHT for drug in drugs)
        vouches = any(Clause(words).cues("reassures")) and not (reports and "无毒" in statement.evidence)
        # General knowledge rests on no passage, so only the safety data can speak against it.
        is_unfounded = not in_passages and (bool(drugs) or not statement.is_background)
        if is_unfounded or (unfit and not reports) or vouches:
            yield f"不能说它适合{groups[group]}：所引段落或今天的用药安全资料不支持"


def _opposed(clause: Clause, drugs: list[Substance], reports: bool) -> Iterator[str]:
    if clause.cues("together") and not reports:
        named = {mention.substance.name for mention in substances_in(clause.text)} or {drug.name for drug in drugs}
        yield from (f"{one}与{other}属“{verse}”，不能说可以同用" for verse, one, other in opposed_pairs(named))
