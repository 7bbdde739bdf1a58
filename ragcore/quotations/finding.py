"""Finding the quotations in an essay."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from ..regex import regex
from ..text import ENDS, Span, fold, key
from ..text.formula_names import is_formula_name
from .attribution import Attribution, Attributor, Narrow
from .credits import Credit
from .cues import any_cue
from .layout import Layout
from .marks import blocks, marked, quoted_words
from .prose import Prose

# Shorter than these, words in quotation marks are a term, unless a book is said to say them.
_CREDITED_CHARS = 4
_UNCREDITED_CHARS = 6
_LEAD_CHARS = 40

# These patterns read folded text.
_SAYS = "曰|云|说|言|谓|记载|载|写道|指出"
_INTRODUCES = regex(rf"(?:(?:{_SAYS}|称)[过道]?[:,]?|:)[\s*_>]*$")
_NAME_SAYS = regex(rf"[)*_]*(?:先生)?[中里]?[有所曾亦也又则还]?(?:{_SAYS}|认为|提出|强调|称|:)")
_UNQUOTED = regex(rf"[)*_]*[中里]?[有所亦又]?(?:[曰云][:,]?|(?:{_SAYS})[过道]?:)[*_ ]*+(?!\))([^{ENDS}\n]+[{ENDS}]?)")
_TRAILING_SOURCE = regex(r"(?:[(\[【〔]|[—―─]+|--)[^《(—。,]{0,8}$|[语引摘出]自$|(?<=[。\s])$")
# “逆调论”篇 names a chapter.
_CHAPTER_NAME = regex(r"一?[篇章](?![幅法])")


class Quotation(Struct, frozen=True):
    # Without Markdown or the marks of notes.
    quote: str
    # Where it stands in the text, inside its quotation marks.
    span: Span
    # Each must be right: a sentence may name one source and its footnote another.
    credits: tuple[Credit, ...] = ()
    # Books listed with the first credit, any of which may be the one meant.
    alternatives: tuple[Credit, ...] = ()
    # The name given before the title.
    author: str = ""
    # Books that are named nearby, but not as its source.
    nearby: tuple[Credit, ...] = ()

    @property
    def credit(self) -> Credit | None:
        return self.credits[0] if self.credits else None


class _Candidate(Struct, frozen=True):
    outer: Span
    inner: Span
    # Whether it is a quotation however short it is.
    certain: bool = False


def find_quotations(text: str, narrow: Narrow = lambda credit, words: credit) -> list[Quotation]:
    """The quotations in an essay, in order. A text that sets nothing off as quoted is one quotation."""
    return _Essay(text).quotations(narrow) if key(text) else []


class _Essay:
    def __init__(self, text: str) -> None:
        self._text, self._folded = text, fold(text)
        self._pairs = [(start, end) for start, end in marked(text) if not self._is_title(start, end)]
        self._prose, self._layout = Prose(text, self._pairs), Layout(text)

    def quotations(self, narrow: Narrow) -> list[Quotation]:
        candidates = self._candidates()
        # Unmarked quotations too must be masked, now that it is known where they are.
        attributor = Attributor(Prose(self._text, [c.outer for c in candidates]), self._layout, narrow)
        kept: list[tuple[str, Span, Attribution]] = []
        limits = self._next_starts(candidates)
        for candidate, limit in zip(candidates, limits, strict=True):
            quote, found = quoted_words(self._text[slice(*candidate.inner)]), attributor.read(candidate.outer, limit)
            lead = self._folded[max(candidate.outer[0] - _LEAD_CHARS, 0) : candidate.outer[0]]
            if key(quote) and (candidate.certain or not _is_term(key(quote), found, lead)):
                attributor.keep(found)
                kept.append((quote, candidate.inner, found))
        return [
            Quotation(quote, span, tuple(found.credits), tuple(found.alternatives), found.author, tuple(found.nearby))
            for quote, span, found in kept
        ]

    def _next_starts(self, candidates: list[_Candidate]) -> list[int]:
        """For each, where the next one starts that is too long to be a mere term."""
        starts, following = [], len(self._text)
        for candidate in reversed(candidates):
            starts.append(following)
            if candidate.certain or len(key(self._text[slice(*candidate.inner)])) >= _CREDITED_CHARS:
                following = candidate.outer[0]
        return starts[::-1]

    def _is_title(self, start: int, end: int) -> bool:
        return end - start <= 14 and bool(_CHAPTER_NAME.match(self._folded, end))

    def _candidates(self) -> list[_Candidate]:
        alone = len(self._pairs) == 1 and key(self._text) == key(self._text[slice(*self._pairs[0])])
        found = [_Candidate((start, end), (start + 1, end - 1), alone) for start, end in self._pairs]
        remark = re.compile(rf"\W*{any_cue('remark labels', 'source labels')}\W")
        for spans in (blocks(self._text), self._labelled()):
            taken = sorted(candidate.outer for candidate in found)
            free = (span for span in spans if not _overlaps(taken, span) and not remark.match(self._folded, *span))
            found += [self._without_credits(span) for span in free]
        taken, reached = sorted(candidate.outer for candidate in found), 0
        for mention in self._prose.mentions_in(0, len(self._text)):
            if mention.span[0] >= reached and (said := _UNQUOTED.match(self._folded, mention.span[1])):
                reached = said.end()
                if not _overlaps(taken, said.span(1)):
                    found.append(self._without_source(*said.span(1)))
        found = [candidate for candidate in found if candidate.inner[0] < candidate.inner[1]]
        return sorted(found, key=lambda candidate: candidate.outer) or [self._without_credits((0, len(self._text)))]

    def _labelled(self) -> Iterator[Span]:
        """The words after 原文：, and the cells of a column that is headed so."""
        layout = self._layout
        for line in range(len(layout.lines)):
            if cells := layout.cells(line):
                quoting = (cell for cell, header in cells if layout.heads(header, "text labels"))
                yield from (cell for cell in quoting if len(key(self._text[slice(*cell)]).strip("0123456789第条")) > 3)
            elif span := layout.labelled(line, "text labels"):
                following = layout.lines[line + 1 : line + 2]
                yield from [span] if key(self._text[slice(*span)]) else following

    def _without_credits(self, span: Span) -> _Candidate:
        """Unmarked words, less a credit that opens or closes them."""
        start, end = span
        for first in self._prose.mentions_in(start, end)[:1]:
            opening = _NAME_SAYS.match(self._folded, first.span[1], end)
            if len(key(self._text[start : first.span[0]])) <= 3 and (opening or first.bracketed):
                rest = opening.end() if opening else first.span[1]
                rest += self._folded[rest : rest + 1] in (":", ",")
                start = rest if key(self._text[rest:end]) else start
        return self._without_source(start, end)

    def _without_source(self, start: int, end: int) -> _Candidate:
        for last in self._prose.mentions_in(start + 1, end)[-1:]:
            before = max(start, last.span[0] - 12)
            opening = _TRAILING_SOURCE.search(self._folded, before, last.span[0])
            if not key(self._text[last.span[1] : end]) and (opening or last.bracketed):
                end = opening.start() if opening else last.span[0]
        return _Candidate((start, end), (start, end), certain=True)


def _overlaps(spans: list[Span], span: Span) -> bool:
    """Whether a span meets any of these, which are sorted and apart."""
    index = bisect_right(spans, span[0], key=lambda other: other[1])
    return index < len(spans) and spans[index][0] < span[1]


def _is_term(words: str, found: Attribution, lead: str) -> bool:
    """Whether quotation marks only set off a name, such as “不寐”."""
    introduced = _INTRODUCES.search(lead)
    if found.credits and (introduced or found.closed):
        return False
    if not found.credits and re.search(rf"{any_cue('naming')}[ *_]*$", lead):
        return len(words) < 2 * _UNCREDITED_CHARS
    least = _CREDITED_CHARS if found.credits or introduced else _UNCREDITED_CHARS
    return len(words) < least or is_formula_name(words)
