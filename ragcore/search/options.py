"""Evidence for a multiple-choice question: for its stem, and for each statement beside the stem."""

from collections.abc import Sequence
from itertools import islice

from ..books import Book, Passage
from ..question.book_words import in_book_words
from ..question.intent import Intent
from ..question.options import phrases_of
from ..question.remedies import formulas_in
from ..question.statements import statements_of
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams

_MOST_OF_A_CHAPTER, _MOST_PAIRS, _MOST_FORMULAS = 40, 48, 6
# How much more a statement's words count than the stem's.
_OWN_WORDS = 1.5


def option_evidence(intent: Intent, snapshot: Snapshot, only: Sequence[Book] = ()) -> list[Passage]:
    """The books that the question names come first, but their commentators help, unless `only` shuts them out."""
    words, allowed = snapshot.words, snapshot.numbers(only)
    named = snapshot.numbers(intent.books or [stored.book for stored in snapshot.books if stored.book.is_canon])
    texts = statements_of(intent.stem, intent.options).texts

    def weights(phrases: Sequence[str], weight: float) -> dict[tuple[str, str], float]:
        pairs = sorted({pair for phrase in phrases for pair in bigrams(phrase) or [phrase]})
        rarest = sorted(filter(words.frequency, pairs), key=words.frequency)[:_MOST_PAIRS]
        return {(TEXT, pair): weight for pair in rarest}

    stem = weights(intent.phrases, 1)
    best = words.ranked(stem, named, 6)
    rows = [*best, *words.ranked(stem, allowed, 6), *(row + 1 for row in best[:3])]
    for text in texts:
        own = weights(phrases_of(in_book_words(text)), _OWN_WORDS)
        rows += words.ranked(stem | own, named, 5) + words.ranked(stem | own, allowed, 4) + words.ranked(own, named, 2)
    chapter = [row for section in intent.sections for row in section.rows]
    rows += chapter * (len(chapter) <= _MOST_OF_A_CHAPTER)
    for _, _, formula in islice(formulas_in(" ".join([intent.stem, *texts]), snapshot), _MOST_FORMULAS):
        entries = sorted(snapshot.entries(formula.terms), key=lambda entry: entry.book not in intent.books)
        rows += (row for entry in entries[:2] for row in (entry.row, entry.row + 1))
    found = snapshot.passages(dict.fromkeys(rows))
    for clause in intent.clauses[:_MOST_OF_A_CHAPTER]:
        found += snapshot.clauses(clause.book, clause.number, clause.number)
    return [passage for passage in found if not only or passage.book in only]
