"""Chinese text: one spelling for matching, sentences, numerals, and safety in a terminal."""

from .numerals import NUMERAL, to_int
from .plain import printable, squeeze
from .script import LOST_CHARACTER, bigrams, figures, fold, is_traditional, key, key_offsets, simplify
from .sentences import ENDS, Span, sentence_spans, sentences, statement_spans

__all__ = [
    "ENDS",
    "LOST_CHARACTER",
    "NUMERAL",
    "Span",
    "bigrams",
    "figures",
    "fold",
    "is_traditional",
    "key",
    "key_offsets",
    "printable",
    "sentence_spans",
    "sentences",
    "simplify",
    "squeeze",
    "statement_spans",
    "to_int",
]
