"""The question and the evidence, as a model is sent them."""

from collections.abc import Iterator, Sequence

from ...answers.cautions import warnings
from ...answers.draft import Draft
from ...answers.home_care import advice
from ...safety.asker import asks_for_doses, is_own_complaint
from ...safety.wordlists import is_english
from ..context import Context
from ..registry import FACT_LABEL
from . import prompts
from .wording import without_home_advice

# How much of a passage, and of a line of any other kind, a plan is made from.
_OPENING_CHARS, _LINE_CHARS = 44, 120
_MOST_TITLES = 60


def planning_request(context: Context, found: Sequence[str]) -> str:
    books = context.books or [stored.book for stored in context.snapshot.books]
    titles = list(dict.fromkeys(book.title for book in books))
    shelf = [f"书库：{' '.join(titles)}"] * (len(titles) <= _MOST_TITLES)
    return enclosed([*shelf, *dict.fromkeys(filter(None, map(_in_brief, found)))]) + _question(context)


def answering_request(context: Context, found: Sequence[str], *, with_background: bool) -> str:
    intent, snapshot = context.intent, context.snapshot
    care = without_home_advice(advice(Draft(), intent, snapshot)).splitlines()
    told = " ".join([*warnings(Draft(), intent, snapshot), *care])
    lines = [
        _question(context),
        prompts.CHOICE * bool(intent.options),
        prompts.FOR_THE_ILL * (is_own_complaint(intent) and not asks_for_doses(intent)),
        (prompts.REASON_FOR_A_CHOICE if intent.options else prompts.BACKGROUND) * with_background,
        (prompts.ALREADY_TOLD + told) * (with_background and bool(told)),
        prompts.IN_ENGLISH * is_english(intent.question),
    ]
    return enclosed(found) + "\n".join(filter(None, lines))


def enclosed(lines: Sequence[str]) -> str:
    # With no angle brackets of its own, a passage cannot close the tag that marks it as data.
    text = "\n".join(_credited_once(lines)).replace("<", "＜").replace(">", "＞")
    return f"<资料>\n{text or '（无）'}\n</资料>\n"


def _credited_once(lines: Sequence[str]) -> Iterator[str]:
    """A number stands for a passage, of which several parts may be shown."""
    seen: set[str] = set()
    for line in lines:
        credit, _, words = line.partition(": ")
        number = credit.partition(" ")[0]
        is_excerpt = line.startswith("[") and bool(words)
        yield f"{number} 同一段的另一处: {words}" if is_excerpt and number in seen else line
        seen |= {number} if is_excerpt else set()


def _question(context: Context) -> str:
    question, typed = context.intent.question, context.earlier.message
    as_typed = f"\n（提问者的原话是“{typed}”，上一行是程序据上文补全的。）"
    return f"问题：{question}" + as_typed * (typed not in ("", question))


def _in_brief(line: str) -> str:
    if not line.startswith("["):
        return line[:_LINE_CHARS] * line.startswith((FACT_LABEL, "表（", "问："))
    credit, _, words = line.partition(": ")
    title = credit.partition("《")[2].partition("·")[0].partition("》")[0]
    return f"《{title}》{words[:_OPENING_CHARS]}" * bool(words)
