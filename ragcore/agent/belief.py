"""How much of the scorer's belief an answer's quotations hold."""

from collections.abc import Sequence
from math import exp

from rapidfuzz import fuzz

from ..answers.draft import Quote
from ..search.rank import Hit, shares
from ..text import key

# A passage with a smaller share is not worth comparing. In hundredths, how alike two wordings of a sentence are.
_NEGLIGIBLE, _SAME_WORDING, _SHORTEST_REPEAT = 0.003, 85, 8


def belief_in(quotes: Sequence[Quote], hits: Sequence[Hit]) -> float:
    pairs = zip(shares(hits), hits, strict=True)
    return sum(share * part_shown(hit, quotes) for share, hit in pairs if share > _NEGLIGIBLE)


def part_shown(hit: Hit, quotes: Sequence[Quote]) -> float:
    """How much of what a passage was found for is quoted, from it or from a book that repeats it."""
    shown = " ".join(key(quote.text) for quote in quotes)
    if len(hit.wording) >= _SHORTEST_REPEAT and fuzz.partial_ratio(hit.wording, shown, score_cutoff=_SAME_WORDING):
        return 1.0
    own = [key(quote.text) for quote in quotes if quote.passage.row == hit.passage.row]
    odds = [(key(hit.passage.text[slice(*span)]), exp(score)) for span, score in hit.sentences] if own else []
    quoted = sum(each for words, each in odds if any(words in text or text in words for text in own))
    return quoted and quoted / sum(each for _, each in odds)
