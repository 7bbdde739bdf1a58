"""The relevance gate for a multiple-choice question, whose evidence may bear on one option and not on the stem."""

from collections.abc import Sequence

from ...question.intent import Intent
from ...question.options import phrases_of
from ...question.statements import statements_of
from ...search.rank import Hit
from ...text import bigrams

# A passage speaks of a stem or an option when it has this share of its character pairs, and no fewer than these.
_SHARE, _FEWEST = 0.5, 3


def bearing_on_options(intent: Intent, hits: Sequence[Hit]) -> list[Hit]:
    stem = _pairs(intent.phrases)
    options = [_pairs(phrases_of(text)) for text in statements_of(intent.stem, intent.options).texts]
    wanted = stem.union(*options)
    shared = [{pair for pair in wanted if pair in hit.passage.key} for hit in hits]
    # A short option (鲤鱼, 北京) is in some book whatever the question is about, so it shows nothing by itself.
    spoken_of = any(
        len(pairs & found) >= max(_SHARE * len(pairs), _FEWEST) for pairs in (stem, *options) for found in shared
    )
    if not spoken_of and not intent.classical:
        return []
    return [hit for hit, found in zip(hits, shared, strict=True) if found or hit.named]


def _pairs(phrases: Sequence[str]) -> set[str]:
    return {pair for phrase in phrases for pair in bigrams(phrase)}
