"""Keeping a lay reader's answer to one screen, by setting aside the quotations that do not fit."""

from collections.abc import Iterable, Sequence
from math import ceil

from msgspec.structs import replace

from .answer import Block, Citation
from .draft import Quote
from .summaries import sources

_LINES = 30
# Chinese characters in an indented line of 80 columns.
_WIDTH = 39
# The hard words, a blank line, the list of what was set aside, and the footer.
_CLOSING_LINES = 6
# Beyond so many, a quotation that the reader cannot read is not worth its lines.
_ENOUGH = 2


def fitted(blocks: Sequence[Block], rendered: set[int], needed: Iterable[int] = ()) -> list[Block]:
    """The first quotation and those `needed` always stay. Of the others, the `rendered` get the room first."""
    under = _quotations_under(blocks)
    numbers = list(dict.fromkeys(block.n for block in blocks if block.n))
    kept = {*numbers[:1], *needed}

    def staying(kept: set[int]) -> list[bool]:
        return [not quotations or bool(quotations & kept) for quotations in under]

    for number in sorted(numbers[1:], key=lambda number: number not in rendered):
        shown = (block for block, stays in zip(blocks, staying(kept | {number}), strict=True) if stays)
        # Each quotation's address takes a line too.
        fits = _lines(shown) + len(kept) + 1 <= _LINES - _CLOSING_LINES
        if fits and (number in rendered or len(kept) < _ENOUGH):
            kept.add(number)
    return [replace(block, aside=not stays) for block, stays in zip(blocks, staying(kept), strict=True)]


def true_to_the_summary(blocks: Sequence[Block], citations: Sequence[Citation], summary: str) -> list[Block]:
    """No book is promised and then set aside: a list of sources loses it, and any other mention brings it back."""
    quotes = [Quote(citation.passage, citation.quote) for citation in citations]
    kept = {block.n for block in blocks if block.n and not block.aside}
    promised, shown = sources(quotes), sources([quotes[number - 1] for number in sorted(kept)])
    told = summary.replace(promised, shown) if promised and shown else summary
    books = {quotes[number - 1].passage.book for number in kept}
    for number in (block.n for block in blocks if block.n):
        if (book := quotes[number - 1].passage.book) not in books and f"《{book.title}》" in told:
            books.add(book)
            kept.add(number)
    return [
        replace(block, text=told if block.text == summary else block.text, aside=block.aside and not under & kept)
        for block, under in zip(blocks, _quotations_under(blocks), strict=True)
    ]


def _quotations_under(blocks: Sequence[Block]) -> list[set[int]]:
    """For each block, the quotations without which it has no point: none for the summary, several for a heading."""
    found, of_heading = list[set[int]](), set[int]()
    for block in blocks:
        if block.kind == "heading":
            found.append(of_heading := set())
        elif block.n:
            of_heading.add(block.n)
            found.append({block.n})
        else:
            found.append(found[-1] if block.kind == "remark" and found else set())
    return found


def _lines(blocks: Iterable[Block]) -> int:
    total = 0
    for block in blocks:
        rows = str(block).split("\n")
        total += len(rows) if block.kind == "table" else sum(ceil(len(row) / _WIDTH) for row in rows)
        total += block.kind in ("heading", "table")
    return total
