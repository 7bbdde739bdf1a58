"""An answer about a formula: its drugs, doses and directions, and what it is for."""

import re
from collections.abc import Iterator, Sequence

from ..books import Passage
from ..books.damage import looks_damaged
from ..books.formulas import DIRECTIONS, DOSE
from ..knowledge.entries import Formula
from ..knowledge.lookup import prescription, prohibition
from ..notes import Note
from ..question.intent import Intent, Kind, Topic
from ..search.rank import Hit
from ..text import fold, key, sentence_spans
from .draft import Quote
from .excerpts import CAUTION, Page, excerpt, opening_of

_VERSE = re.compile(r".{0,12}\n(?:\w{7}[ \n]?){4,}?(?=治)")
_REMARK = re.compile("[此本]方?[专主]?治")
RECIPE, USES, CAUTIONS = "组成与用法", "主治", "禁忌"


def write_formula(intent: Intent, topic: Topic, versions: list[Formula], hits: Sequence[Hit], page: Page) -> list[Note]:
    """`versions` are the books' copies of one formula, its best source first."""
    formula = versions[0]
    recipe = _recipe(formula, versions)
    recipe_first = intent.kind in (Kind.COMPOSITION, Kind.DIRECTIONS)
    heading = RECIPE if formula.sound else "残缺的药味（不是全方）"
    cautions = list(_cautions(topic, formula, hits, with_directions=Kind.CAUTION in intent.asks))
    if recipe_first:
        for quote in recipe:
            page.add(heading, quote, always=True)
    elif Kind.CAUTION in intent.asks:
        for quote in cautions[:5]:
            page.add(CAUTIONS, quote, always=True)
    uses = indications(topic, formula, hits)
    for quote in uses[: 1 if recipe_first else 3]:
        page.add(USES, quote)
    if not recipe_first:
        # A later book's summary is often plainer than the source's clause.
        later = sorted(versions[1:], key=lambda version: version.book.title != "医方集解")
        for version in later[:3]:
            summary = _own_indication(version, 110)
            if summary and len(summary.text) > 20 and not looks_damaged(summary.text) and len(page.claims) < 2:
                page.add(USES, summary)
    for quote in cautions[:2]:
        page.add(CAUTIONS, quote)
    if not recipe_first:
        for quote in recipe:
            page.add(heading, quote, always=True)
    title, notes = f"《{formula.book.title}》", []
    if not formula.sound:
        notes.append(Note("damaged", f"{title}录入本中此方的药味有脱漏，不是完整的方子，不可照此配药。"))
    about_pregnancy = any(re.search("孕|妊|胎", quote.text) for quote in page.quotes)
    if ("pregnant" in intent.who and not about_pregnancy) or (Kind.CAUTION in intent.asks and not cautions):
        asked = "孕妇能否使用" if "pregnant" in intent.who else "禁忌"
        notes.append(Note("not_stated", f"在{title}此方条下没有找到{asked}；没有找到，不等于安全。"))
    return notes


def indications(topic: Topic, formula: Formula, hits: Sequence[Hit]) -> list[Quote]:
    """What the source says the formula is for: in its entry, or in the clauses that prescribe it."""
    prescribes = prescription(topic)
    found = [quote] if (quote := _own_indication(formula, 200)) else []
    start = formula.passages[0].row
    own = [hit for hit in hits if hit.passage.book == formula.book]
    # The clause that the recipe follows is the chief one.
    for hit in sorted(own, key=lambda hit: (hit.passage.row != start - 1, "主之" not in hit.passage.key, -hit.score)):
        text = hit.passage.text
        for span in sentence_spans(text):
            if prescribes.search(fold(text[span[0] : span[1]])) and not text.startswith("方用") and len(text) > 12:
                found.append(excerpt(hit.passage, span, 130 if hit.passage.clause else 90))
                break
    return found or _described_nearby(formula, [hit for hit in own if hit.named])


def _described_nearby(formula: Formula, named: Sequence[Hit]) -> list[Quote]:
    """A remark after the recipe (此治……之方也), or else the condition that its section opens with."""
    passages = sorted((hit.passage for hit in named), key=lambda passage: passage.row)
    own = [passage for passage in passages if passage.section == formula.recipe.section]
    for passage in (passage for passage in own if passage.row >= formula.recipe.row):
        if remark := _REMARK.search(passage.text, formula.ingredients[1] * (passage is formula.recipe)):
            return [excerpt(passage, remark.span(), 170, forward_only=True)]
    return [opening_of(passage, 150) for passage in own[:1] if passage.row < formula.passages[0].row]


def _own_indication(formula: Formula, room: int) -> Quote | None:
    first = formula.passages[0]
    end = formula.ingredients[0] if first is formula.recipe else len(first.text)
    said = key(re.sub("（.*?）|^方用", "", first.text[:end]))
    if len(said) < len(first.entry) + (3 if "治" in said else 9):
        return None
    # A mnemonic verse may stand between the name and what it treats.
    start = verse.end() if (verse := _VERSE.match(first.text, 0, end)) else 0
    if end - start > room:
        return opening_of(first, room, start)
    return Quote(first, first.text[start:end].strip()) if key(first.text[start:end]) else None


def _recipe(formula: Formula, versions: list[Formula]) -> list[Quote]:
    """The list and its directions, never shortened: the prohibitions come last."""
    passage, (start, end) = formula.recipe, formula.ingredients
    if start <= 24 and not _own_indication(formula, 200):
        # The title line above the list.
        start = 0
    line_end = _directions_end(passage, end)
    others = tuple({v.book: v.recipe for v in versions[1:] if v.book != formula.book}.values())
    quotes = [Quote(passage, passage.text[start:line_end].strip(), others)]
    following = formula.passages[-1]
    if following is not passage and DIRECTIONS.match(following.text):
        quotes.append(Quote(following, following.text.partition("\n")[0]))
    return quotes


def _directions_end(passage: Passage, list_end: int) -> int:
    """The end of the lines after a list of drugs that say how to make and take them."""
    end, first = list_end, True
    for line in re.finditer(r"[^\n]+", passage.text[list_end:]):
        if len(key(line[0])) and not (first or DIRECTIONS.match(line[0]) or (DOSE.search(line[0]) and "服" in line[0])):
            break
        end, first = list_end + line.end(), first and not key(line[0])
    return end


def _cautions(topic: Topic, formula: Formula, hits: Sequence[Hit], with_directions: bool) -> Iterator[Quote]:
    """Warnings in its entry, in the clauses that prescribe it, and in those that forbid it."""
    forbids, prescribes = prohibition(topic), prescription(topic)
    own = {passage.row for passage in formula.passages}
    for passage in sorted((h.passage for h in hits if h.named and h.passage.book == formula.book), key=lambda p: p.row):
        folded = fold(passage.text)
        used = prescribes.search(folded)
        for start, end in sentence_spans(passage.text):
            in_entry = passage.row in own and (
                with_directions or passage.row != formula.recipe.row or end <= formula.ingredients[0]
            )
            after_use = used and used.end() <= start <= used.end() + 2
            if forbids.search(folded[start:end]) or ((in_entry or after_use) and CAUTION.search(folded, start, end)):
                yield excerpt(passage, (used.start() if used and after_use else start, end), 40)
