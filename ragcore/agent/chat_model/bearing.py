"""The sentences of a passage that a model's statement draws on, so that the reader is shown them all."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...answers.draft import Quote
from ...answers.excerpts import excerpt
from ...books import Passage
from ...regex import regex
from ...text import Span, bigrams, key, sentence_spans
from ...text.formula_names import formula_spans

# By how many pairs of characters a sentence must be nearer to a clause than the quotations are.
_LEAD = 2
_NAME_CHARS, _CREDIT_CHARS = 40, 8
_OF_A_FORMULA = regex("治|主治|疗|此[方汤丸散]|本方")
_TITLE = regex("《[^《》]*》")


def nearest(words: str, passage: Passage) -> tuple[Span, int]:
    """The sentence that is worded most like these words, and how many pairs of characters they share."""
    shared = ((span, _shared(words, passage.text[slice(*span)])) for span in sentence_spans(passage.text))
    return max(shared, key=lambda pair: pair[1], default=((0, 1), 0))


def left_out(statement: str, quotes: Sequence[Quote]) -> Iterator[Quote]:
    """A model often explains a whole passage and quotes a line of it."""
    # An entry's name is in its address, and needs no sentence to show it.
    shown = " ".join(f"{quote.passage.entry} {quote.text}" for quote in quotes)
    cited = list({quote.passage.row: quote for quote in quotes}.values())
    for clause in re.split("[，；。：]", _TITLE.sub("", statement)) if cited else ():
        found = ((quote, *nearest(clause, quote.passage)) for quote in cited)
        quote, span, shared = max(found, key=lambda candidate: candidate[2])
        if shared >= _shared(clause, shown) + _LEAD:
            added = replace(excerpt(quote.passage, span, 0, quote.also_in), about=quote.about)
            shown += added.text
            yield added


def with_its_name(quote: Quote) -> Quote:
    """A line on what "it" treats, with the short sentence before it that names the formula."""
    text = quote.passage.text
    start = text.find(quote.text)
    before = [span for span in sentence_spans(text) if span[1] <= start][-1:]
    if not before or not _OF_A_FORMULA.match(key(quote.text)) or start - before[0][0] > _NAME_CHARS:
        return quote
    naming = text[before[0][0] : start]
    # The end of the entry above may name a formula too, but not as its first words.
    names_it = any(at <= _CREDIT_CHARS for at, _ in formula_spans(naming)) and "主之" not in naming
    return replace(quote, text=naming + quote.text) if names_it else quote


def _shared(one: str, other: str) -> int:
    return len(set(bigrams(key(one))).intersection(bigrams(key(other))))
