"""Cutting a quotation out of a passage without changing what it says."""

import re
from collections.abc import Iterable

from msgspec.structs import replace
from rapidfuzz import fuzz

from ..books import Passage
from ..books.damage import looks_damaged
from ..books.formulas import DIRECTIONS, is_directions, is_ingredients
from ..regex import regex
from ..text import Span, fold, key, sentence_spans, statement_spans
from ..text.formula_names import formula_name
from .draft import Claim, Quote

SHORTEST = 14
_PAGE_LINE = range(34, 48)
# A sentence that begins like this leans on the one before it.
_LEANS_BACK = regex(r"此|故|是故|是以|则|宜|当|皆|亦|乃|其|并|即|方用|用|以|不然|否则|.{2,9}主之")
CAUTION = regex(
    r"[忌禁勿]|不可(?:服|用|与|下|汗|针|灸|刺|补|多|久|过|轻|妄)|不宜|非所宜|慎[用服之]|堕胎|孕妇|反.{0,2}杀人"
)
# In a list of remedies, this begins the next one.
_NEW_ITEM = regex(r"[^,。]{2,8}:|又[方曰云]|经[曰云]|《")
_REMEDY_END = regex("(?:[汤丸散饮丹膏煎]|主之)。$")
_PRESCRIBES = regex("主之|[汤丸散饮丹膏]|[服敷涂洗灸刺煮]")
_QUALIFIES = regex(r"但|然[^:]|惟|否则|不然|非也|此说非|.{2,9}主之")


def excerpt(
    passage: Passage, core: Span, room: int, also_in: tuple[Passage, ...] = (), *, forward_only: bool = False
) -> Quote:
    """The whole sentences around `core`, with any that qualify them, and then as much context as `room` allows."""
    text = passage.text
    spans = statement_spans(text)
    folded = [fold(text[start:end]) for start, end in spans]
    inside = [index for index, (start, end) in enumerate(spans) if start < core[1] and end > core[0]] or [0]
    first, last = inside[0], inside[-1]

    def joined(index: int) -> bool:
        """Whether sentence `index` is on the same line as the next."""
        return 0 <= index < len(spans) - 1 and "\n" not in text[spans[index][1] : spans[index + 1][0]]

    def length(start: int, end: int) -> int:
        return spans[end][1] - spans[start][0]

    # A few characters before the sentence are most likely its condition.
    while joined(first - 1) and length(first - 1, last) <= room + 80:
        is_condition = len(folded[first - 1]) <= 9 and not _REMEDY_END.search(folded[first - 1])
        if not (_LEANS_BACK.match(folded[first]) or is_condition):
            break
        first -= 1
    while last + 1 < len(spans) and length(first, last) <= room + 150:
        following = folded[last + 1]
        unfinished = folded[last].endswith(("?", ":")) or (length(first, last) < SHORTEST and joined(last))
        if not (unfinished or (joined(last) and (_QUALIFIES.match(following) or CAUTION.search(following)))):
            break
        last += 1
    while joined(last) and length(first, last + 1) <= room and not (forward_only and _NEW_ITEM.match(folded[last + 1])):
        last += 1
    while not forward_only and joined(first - 1) and length(first - 1, last) <= room:
        first -= 1
    while joined(last) and CAUTION.search(folded[last + 1]) and length(first, last) <= room + 150:
        last += 1
    # A pattern's remedy may stand alone after it, and a long aside should be opened and closed.
    last += joined(last) and len(folded[last + 1]) <= 12 and bool(_REMEDY_END.search(folded[last + 1]))
    while (
        joined(last) and _open_brackets("".join(folded[first : last + 1])) > 0 and length(first, last + 1) <= room + 90
    ):
        last += 1
    while (
        joined(first - 1)
        and _open_brackets("".join(folded[first : last + 1])) < 0
        and length(first - 1, last) <= room + 90
    ):
        first -= 1
    while last + 1 < len(spans) and _is_wrapped(text, spans[last][1]) and length(first, last + 1) <= room + 250:
        last += 1
    while first and _is_wrapped(text, spans[first - 1][1]) and length(first - 1, last) <= room + 250:
        first -= 1
    return Quote(passage, text[spans[first][0] : spans[last][1]], also_in)


def _is_wrapped(text: str, end: int) -> bool:
    """Whether a line of prose ends here in mid-sentence, as in a transcription that keeps the page's lines."""
    line = text[:end].rpartition("\n")[2]
    is_open = text.startswith("\n", end) and (line[-1:].isalpha() or line.endswith(("，", "、")))
    return is_open and len(line) in _PAGE_LINE and "，" in line and not is_ingredients(line)


def _open_brackets(folded: str) -> int:
    return folded.count("(") - folded.count(")")


def opening_of(passage: Passage, room: int, start: int = 0) -> Quote:
    """The passage from `start` on, across its lines, for as many whole sentences as fit."""
    spans = [span for span in sentence_spans(passage.text) if span[1] > start]
    end = max([spans[0][1], *(end for _, end in spans if end - start <= room)])
    tail = excerpt(passage, (end - 1, end), 0).text
    end = max(end, passage.text.find(tail, max(end - len(tail), 0)) + len(tail))
    return Quote(passage, passage.text[start:end].strip())


def with_recipe(quote: Quote, room: int = 190) -> Quote | None:
    """A line that only announces a formula (治咳嗽方。), with its name above and its whole recipe below, or None."""
    passage, text = quote.passage, quote.passage.text
    start = text.index(quote.text)
    end = below = start + len(quote.text)
    if formula_name(passage.entry) and start < 22 and not is_ingredients(text[:start]):
        start = 0
    for line in re.finditer(r"[^\n]+", text[below:]):
        opens = line.start() <= 1 and key(quote.text).endswith("方")
        if not (opens or is_ingredients(line[0].strip()) or is_directions(line[0].strip())):
            break
        end = below + line.end()
    recipe = text[below:end]
    is_whole = end < len(text) or DIRECTIONS.search(recipe) or not is_ingredients(recipe.strip())
    if recipe and is_whole and end - start <= room and not (passage.damaged and looks_damaged(recipe)):
        return replace(quote, text=text[start:end])
    says_something = len(key(quote.text)) >= 24 or (below - start > 8 and _PRESCRIBES.search(fold(text[start:below])))
    return replace(quote, text=text[start:below]) if says_something and not key(quote.text).endswith("方") else None


def repeats(quote: Quote, others: Iterable[Quote]) -> bool:
    mine = key(quote.text)
    return any(fuzz.partial_ratio(mine, key(other.text), score_cutoff=74) for other in others if len(other.text) > 8)


class Page:
    """Claims being gathered, without repeats, until a screenful is reached."""

    def __init__(self, room: int = 520) -> None:
        self.room = room
        self.claims: list[Claim] = []

    @property
    def quotes(self) -> list[Quote]:
        return [quote for claim in self.claims for quote in claim.quotes]

    def _extend_last(self, heading: str, quote: Quote) -> bool:
        """A quotation that overlaps the one before lengthens it, so that no sentence is printed twice."""
        if not self.claims or self.claims[-1].heading != heading:
            return False
        *others, last = self.claims[-1].quotes
        text = quote.passage.text
        (start, end), (later_start, later_end) = sorted(
            (text.find(one.text), text.find(one.text) + len(one.text)) for one in (last, quote)
        )
        if last.passage.row != quote.passage.row or start < 0 or later_start >= end:
            return False
        longer = replace(last, text=text[start : max(end, later_end)])
        self.claims[-1] = replace(self.claims[-1], quotes=(*others, longer))
        self.room -= len(key(longer.text)) - len(key(last.text))
        return True

    def add(self, heading: str, quote: Quote | None, *, always: bool = False) -> bool:
        if quote is None or not (size := len(key(quote.text))):
            return False
        if any(quote.passage.row == other.passage.row and quote.text in other.text for other in self.quotes):
            return False
        if always and self._extend_last(heading, quote):
            return True
        if not always and (repeats(quote, self.quotes) or (self.claims and size > self.room + 40)):
            return False
        # It goes after the last claim under the same heading, so that no heading appears twice.
        same = [index for index, claim in enumerate(self.claims) if claim.heading == heading]
        self.claims.insert(same[-1] + 1 if same else len(self.claims), Claim((quote,), heading=heading))
        self.room -= size
        return True
