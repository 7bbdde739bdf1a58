"""The treatments that a question says were already given."""

import re

from ..text import fold
from .intent import Intent, Kind

# How a question or a book says that each was done, and the finding under which its clauses are filed.
GIVEN = {
    "发汗": ("发[其完过了]?汗|[误妄][汗表]|汗[之后]|汗吐?下|下后复?汗|误用[解发]?[表散]|[攻解发]表后", "汗后"),
    "攻下": ("[误大攻汗妄先]下|汗吐下|[复反]复?泻下|下[之后而]|下法|妄攻", "下后"),
    "涌吐": ("误吐|吐之|汗吐|吐下后|催吐|涌吐", "吐后"),
    "火疗": ("[烧温]针|火[劫逆]|被火|误灸", ""),
    "病愈": ("大病[初差瘥愈]|病[好愈]了?[以之]?后|病初愈|[差瘥愈]后|劳复", "病后"),
}


def asks_what_next(intent: Intent) -> bool:
    """A formula that is said to have failed counts, whatever the question's kind."""
    if intent.kind == Kind.NEXT_STEP:
        return True
    formulas = (re.escape(fold(topic.said)) for topic in intent.topics if topic.kind == "formula")
    return any(re.search(f"{name}.{{0,3}}(?:不[愈效解止差瘥]|无效)", fold(intent.question)) for name in formulas)


def methods_given(question: str) -> list[str]:
    return [method for method, (said, _) in GIVEN.items() if re.search(said, fold(question))]
