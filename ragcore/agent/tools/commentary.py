"""The tools that gather what later books make of a clause: their comments, and their readings."""

from typing import Any

from ...answers.draft import Draft
from ...lexicon.physicians import physicians_in, usual_name
from ...question.intent import Intent, Kind
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import clause_named, formulas_named, intent_of, own_words, question_if

# How a question asks for a kind of remark, and what such remarks say.
_FAULTS = "当作 当是 传写 错简 之误 错误 互易 字解"
_SAID_AS = {
    "校勘": _FAULTS,
    "校订": _FAULTS,
    "错字": _FAULTS,
    "批评": "误 非 谬 妄 擅 未",
    "反对": "误 非 谬",
    "驳": "误 非 谬",
}
_ASKING = ("各家", "注家", "历代", "医家", "注解", "注释", "解释", "条文", "看法", "评价", "不同", *_SAID_AS)


def _commented(intent: Intent) -> dict[str, Any] | None:
    """What a named man makes of a saying or a formula is a question about his commentary, however it is put."""
    by_name = intent.kind in (Kind.MEANING, Kind.RATIONALE, Kind.CLAUSE) and any(
        known.year > 300 and not (intent.kind == Kind.RATIONALE and intent.books)
        for known in physicians_in(intent.question)
    )
    return {"question": intent.question} if intent.kind == Kind.COMMENTARY or by_name else None


@tool("commentators", _commented)
def commentators(context: Context, question: str) -> Draft:
    """列出历代注家对一条条文、一句经文或一首方的注解，各署其名和年代。
    question 里写条文（“伤寒论第12条”）、原句或方名，可加注家的名字和想问的词。"""
    from ...answers.commentary import lay_out_opinions, lay_out_remarks
    from ...knowledge.commentary import remarks_by, remarks_on, remarks_on_formula
    from ...knowledge.stretches import Wanted

    intent, snapshot = intent_of(question, context), context.snapshot
    named = [known for known in physicians_in(question) if known.year > 300]
    later = [book for book in intent.books if not book.is_canon]
    asked = list(dict.fromkeys([*(known.name for known in named), *(usual_name(book.author) for book in later)]))
    words = own_words(intent, without=[*_ASKING, *(name for known in named for name in known.names)])
    cues = " ".join(said for asking, said in _SAID_AS.items() if asking in key(question)).split()
    clause, saying = clause_named(intent, context)
    formula = next(iter(formulas_named(intent, context)), None)
    if clause:
        wanted = Wanted([*words, *cues], snapshot)
        remarks = remarks_on(clause, snapshot, context.books, saying)
        subject = clause.passage.address if clause.passage.clause else f"“{saying}”出自{clause.passage.address}"
        return lay_out_remarks(subject, clause, remarks, wanted, asked)
    if formula:
        remarks = remarks_on_formula(formula.terms, snapshot, context.books)
        return lay_out_remarks(formula.name, None, remarks, Wanted(own_words(intent, [formula]), snapshot), asked)
    themes = [name for known in named[1:] for name in known.names] or [word for word in words if len(word) > 1]
    themes = [part for theme in themes for part in _longest_known(theme, context)]
    if not (asked and (themes or cues)):
        return Draft()
    remarks = remarks_by(asked[0], themes or cues, snapshot, context.books)
    subject = named[1].name if named[1:] else f"“{(themes or cues)[0]}”"
    return lay_out_opinions(asked[0], subject, remarks, Wanted([*themes, *cues], snapshot))


@tool("variantReadings", question_if(Kind.VARIANTS))
def variant_readings(context: Context, question: str) -> Draft:
    """把一条条文或一句经文在各书中的不同文字并列，附注家的校语。question 里写条文（“伤寒论第176条”）或原句。"""
    from ...answers.commentary import lay_out_variants
    from ...knowledge.commentary import remarks_on
    from ...knowledge.witnesses import quotations_of

    clause, _ = clause_named(intent_of(question, context), context)
    if not clause:
        return commentators(context, question)
    quotations = quotations_of(clause.text, clause.book, context.snapshot, context.books)
    return lay_out_variants(clause, quotations, remarks_on(clause, context.snapshot, context.books))


def _longest_known(word: str, context: Context) -> list[str]:
    """The end of a phrase that the books know: of 有错简, 错简."""
    ends = (word[start:] for start in range(max(len(word) - 4, 0), len(word) - 1))
    known = [end for end in ends if end[0] not in "有是为" and next(context.snapshot.containing(end), None)]
    return known[:1]
