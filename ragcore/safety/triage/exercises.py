"""Telling a case that is set for study from someone who is ill."""

from ...lexicon import lexicon
from ...regex import regex
from ...text import key, simplify
from ..situations import situation
from .words import signs, tokens

_LEAST_CHANCE = 0.2
# 患者胸痛怎么办 is anyone's wording. A written case is longer.
_SHORTEST_CASE = 25
# Names in signs.txt. An examiner may write 李先生, but not 爷爷 or 宝宝.
_FAMILY = {"elder", "child", "baby", "plea"}
_HAPPENING = {"adult", "now", "sudden", "minutes"}
_ASKS_OF_A_TITLE = regex("《[^《》]{2,12}》[里中]?是?(?:怎么|怎样|如何)(?:解释|论述|认识|看待)")
_ASKS_AS_A_STUDENT = regex("伤寒论|金匮要略|温病条辨|[是叫]什么脉|的机理|[汤方散丸][里中](?:没有|为什么|为何)")


def is_exercise(question: str, written_chance: float) -> bool:
    """However learned its words, a message about oneself or one's family is not one."""
    said, found = situation(question), set(signs(tokens(question)))
    if "own" in said:
        return False
    if written_chance >= _LEAST_CHANCE:
        return True
    if found & _FAMILY:
        return False
    if len(question) >= _SHORTEST_CASE and ("learned" in said or "patient" in said):
        return True
    # 葛洪怎么治狗咬 asks what an author did, and tells of nobody.
    names_a_book = any(name in key(question) for name in lexicon().book_names) or _ASKS_OF_A_TITLE.match(
        simplify(question).strip()
    )
    return not found & _HAPPENING and bool(names_a_book or _ASKS_AS_A_STUDENT.search(simplify(question)))
