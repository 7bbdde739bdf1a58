"""An edition's bracketed remarks, which a quotation may leave out."""

from ..books.editorial import editorial_spans
from ..regex import regex
from ..text import Span, fold
from ..text.doses import doses
from .cuts import is_negation

_BRACKETED = regex(r"\([^()\n]{1,300}\)")
# A commentator may name a dose, and his words are still no part of the prescription.
_COMMENT = regex(r"[《云曰注按]")
_PREPARED = regex(r"^[炙炮熬洗切擘碎炒煨烧研煅去]|^生(?:用|$)")
# What the one who quotes puts in, to explain a word or give its sound.
_GLOSS = regex(r"\([^()\n]{1,60}\)|〔[^〔〕\n]{1,60}〕|\[[^\[\]\n]{1,60}\]")


def asides(text: str) -> list[Span]:
    """Where they stand, brackets included: （一作冷）, but not （三两，去皮）."""
    whole = [match.span() for match in _BRACKETED.finditer(fold(text)) if _is_aside(match[0][1:-1])]
    edited = (span for span in editorial_spans(text) if not any(a < span[1] and span[0] < b for a, b in whole))
    return sorted([*whole, *edited])


def glosses(quote: str) -> list[Span]:
    """What may be the remarks of the one who quotes: 发陈（指推陈出新）."""
    return [match.span() for match in _GLOSS.finditer(fold(quote)) if _is_aside(match[0][1:-1])]


def _is_aside(words: str) -> bool:
    # A dose, or how a herb is prepared, is part of the prescription even when it is printed in brackets.
    return bool(_COMMENT.search(words)) or not (doses(words) or _PREPARED.search(words) or is_negation(words))
