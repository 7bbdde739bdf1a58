"""Reading a multiple-choice question, and gathering evidence for its stem and for each option."""

import re
from collections.abc import Sequence
from itertools import islice

from ..books import Book, Passage
from ..lexicon import lexicon
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams, key
from .intent import Intent, Kind
from .options import ExamQuestion, phrases_of
from .references import find_references
from .remedies import formulas_in, herbs_in

# The examiner's own words, which say nothing of the subject.
_FORMULAIC = re.compile(
    r"[依根]据|^依照?|下列|以下|有关|关于|所[述言载]|记载|[叙描论]述|内容|[何哪那]一?[者项个种些条味]|[为如]何|什么"
    r"|正确|错误|最?不?适[当宜合]|不?(?:是|属于|包[括含])|组成|药物|症状|表现|病机|治疗|的|何"
)
_MOST_OF_A_CHAPTER, _MOST_PAIRS = 16, 48


def exam_intent(question: str, exam: ExamQuestion, snapshot: Snapshot, books: Sequence[Book]) -> Intent:
    found = find_references(exam.stem.replace(" ", ""), snapshot, books)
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


def option_evidence(intent: Intent, snapshot: Snapshot, only: Sequence[Book] = ()) -> list[Passage]:
    """The books that the question names come first, but their commentators help, unless `only` shuts them out."""
    if not intent.options:
        return []
    words, allowed = snapshot.words, snapshot.numbers(only)
    named = snapshot.numbers(intent.books or [stored.book for stored in snapshot.books if stored.book.is_canon])

    def weights(phrases: Sequence[str]) -> dict[tuple[str, str], float]:
        pairs = sorted({pair for phrase in phrases for pair in bigrams(phrase) or [phrase]})
        return {(TEXT, pair): 1.0 for pair in sorted(filter(words.frequency, pairs), key=words.frequency)[:_MOST_PAIRS]}

    stem = weights(intent.phrases)
    best = words.ranked(stem, named, 6)
    rows = [*best, *words.ranked(stem, allowed, 6), *(row + 1 for row in best[:3])]
    for option in intent.options:
        both = stem | dict.fromkeys(weights([key(option.text)]), 1.5)
        rows += words.ranked(both, named, 5) + words.ranked(both, allowed, 4)
    chapter = [row for section in intent.sections for row in section.rows]
    rows += chapter * (len(chapter) <= _MOST_OF_A_CHAPTER)
    for _, _, formula in islice(formulas_in(intent.stem, snapshot), 3):
        entries = sorted(snapshot.entries(formula.terms), key=lambda entry: entry.book not in intent.books)
        rows += (row for entry in entries[:2] for row in (entry.row, entry.row + 1))
    found = snapshot.passages(dict.fromkeys(rows))
    for clause in intent.clauses[:_MOST_OF_A_CHAPTER]:
        found += snapshot.clauses(clause.book, clause.number, clause.number)
    return [passage for passage in found if not only or passage.book in only]
