"""Reading a multiple-choice question."""

from collections.abc import Sequence

from ..books import Book
from ..lexicon import lexicon
from ..regex import regex
from ..store import Snapshot
from ..text import key
from .intent import Intent, Kind
from .options import ExamQuestion, phrases_of
from .references import find_references
from .remedies import formulas_in, herbs_in
from .statements import statements_of

# The examiner's own words, which say nothing of the subject.
_FORMULAIC = regex(
    r"[依根]据|^依照?|下列|以下|有关|关于|所[述言载]|记载|[叙描论]述|内容|[何哪那]一?[者项个种些条味]|[为如]何|什么"
    r"|正确|错误|最?不?适[当宜合]|不?(?:是|属于|包[括含])|组成|药物|症状|表现|病机|治疗|的|何"
)


def exam_intent(question: str, exam: ExamQuestion, snapshot: Snapshot, books: Sequence[Book]) -> Intent:
    found = find_references(statements_of(exam.stem, exam.options).lead.replace(" ", ""), snapshot, books)
    return Intent(
        question,
        Kind.CHOICE,
        phrases=tuple(phrases_of(_FORMULAIC.sub(" ", found.rest))),
        books=tuple(books or found.books or dict.fromkeys(section.book for section in found.sections[:1])),
        sections=tuple(found.sections),
        clauses=found.clauses,
        missing_books=tuple(found.missing),
        classical=bool(found.books or found.sections) or _in_classical_terms(exam, snapshot),
        options=exam.options,
        stem=exam.stem,
    )


def _in_classical_terms(exam: ExamQuestion, snapshot: Snapshot) -> bool:
    known, texts = lexicon(), [key(option.text) for option in exam.options]
    return (
        any(word in key(exam.stem) for word in known.words["classical"])
        or bool(herbs_in(exam.stem))
        or any(formulas_in(" ".join([exam.stem, *texts]), snapshot))
        or sum(text in known.subjects_by_name for text in texts) > 1
    )
