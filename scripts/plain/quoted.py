"""What is to be rendered of the later books: the sentences that answers really quote, the most useful first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ragcore.books.formulas import is_ingredients
from ragcore.lexicon.renderings import renderings_in, without_asides
from ragcore.text import key, statement_spans

from .units import SHORTEST, Unit, unit_of

# A verse that its author goes on to explain needs no rendering of its own.
_EXPLAINED_VERSE = re.compile(r"【方歌】[^【]*(?=【注】)")
# Not beside a comma, where the words on either side would be parts of a sentence.
_GAP = re.compile(r"(?<![，,])……(?![，,])")


def quoted_units(answers: Iterable[dict[str, Any]]) -> list[list[Unit]]:
    """The sentences that lack a rendering, a list for each quotation, since one is best rendered whole.

    Those come first that are shown most often and highest up, for their length.
    """
    worth, cited = defaultdict[str, float](float), dict[str, dict[str, Any]]()
    for citation in (citation for answer in answers for citation in answer.get("citations", ())):
        worth[citation["quote"]] += 1 / citation["n"]
        cited[citation["quote"]] = citation
    left = {quote: list(_unrendered(citation)) for quote, citation in cited.items()}
    order = sorted(left, key=lambda quote: sum(len(unit.text) for unit in left[quote]) / worth[quote])
    once = {unit.label: quote for quote in reversed(order) for unit in left[quote]}
    return [units for quote in order if (units := [unit for unit in left[quote] if once[unit.label] == quote])]


def _unrendered(citation: dict[str, Any]) -> Iterator[Unit]:
    quote, place = citation["quote"], citation["section"].rpartition("·")[2] or citation["book"]
    edges = [0, *(edge for found in renderings_in(quote) for edge in (found.start, found.end)), len(quote)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for stretch in _EXPLAINED_VERSE.split(without_asides(quote)[start:end]):
            yield from (unit_of(citation["book"], place, sentence) for sentence in _sentences(stretch))


def _sentences(text: str) -> list[str]:
    """One that is too short to be told from others goes with the next, or else with the one before."""
    found = [""]
    for start, end in statement_spans(text):
        for piece in _GAP.split(text[start:end]):
            found[-1] += piece
            if len(key(found[-1])) >= SHORTEST and not found[-1].rstrip().endswith(("，", ",")):
                found.append("")
            else:
                found[-1] += "……" * (not piece.endswith("。"))
    rest = found.pop()
    found[-1:] = [found[-1] + rest] if found else []
    return [sentence.strip("。，… \n") + "。" for sentence in found if not is_ingredients(sentence.strip())]
