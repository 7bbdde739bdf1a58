"""A book's entry on a herb or a point, with where it gives each thing that a reader may ask."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Literal

from ..books import Passage
from ..books.headings import subject
from ..lexicon import lexicon
from ..lexicon.channels import channel_names, point_names
from ..regex import regex
from ..text import Span, fold, sentence_spans
from ..text.formula_names import is_formula_name
from .fact import Fact
from .recipes import Place
from .running import Running, sections

# How far into an entry its taste or its location is looked for, and how much of it counts as its uses.
_OPENING, _LONGEST_USES = 160, 1200

_ON_DRUGS = regex("本草|药[物性品]|食治")
_FLAVOUR, _NATURE = "(?:[微大极]?[甘苦辛酸咸淡涩][、,。而兼带香]?){1,4}", "[性气]?[俱微大]?[寒热温凉平冷]"
_TASTE = regex(
    rf"(?<=[味】]){_FLAVOUR}(?:{_NATURE}){{0,2}}|(?<![^\W生])(?:{_FLAVOUR}(?:{_NATURE}){{1,2}}|{_NATURE},?味{_FLAVOUR})"
)
_TOXICITY = regex("[有无][大小微]?毒|[大小微]毒")
_LABEL = regex("【(..)】")
_WARNS = regex(
    r"[者人证症].{0,3}(?:[忌禁勿慎]|不宜|不可[服用食针灸刺])|[忌禁][用服之针灸刺]|禁不可|(?:孕妇|妊[娠妇]).{0,8}[忌禁勿不]|堕胎"
    r"|(?:^|[,。;、])[反畏恶忌][^者则疮创肿毒寒风血肉气胃张折闻心人食见]|不可[灸刺针久多]|[久多][服食].{0,4}[伤损杀]"
)
_ON_POINTS = regex("[针灸穴]|明堂")
_LOCATES = regex("[寸陷]|宛宛|爪甲|[骨筋指趾]间|脐中|之端|椎|取之|得之|[旁傍].分|所发|之会")
_NEEDLES = regex("[针刺灸].{0,4}[分壮]")
_POINT_OPENING = regex(r"(?:^|(?<=[,。])(?=\w{2,3}在))([^\W\d]{2,5}?)(?=[二一]?穴|者?[在,:( ]|一名)", re.M)
_POINT_USES = regex(r"(?<![^\n。 ,])主|(?<![^\n。 ])治")
# The books call both 手三里 and 足三里 plain 三里; where it is said to lie tells them apart.
_REGIONS = {
    "手": "曲池|肘",
    "足": "膝|足[小大]|股|气冲",
    "头": "发|耳|完骨",
    "腹": "脐|幽门|脘",
    "腰": "椎",
    "膝": "阳陵|犊鼻",
}


class Entry(Fact, frozen=True, array_like=True, gc=False):
    kind: Literal["herb", "point"]
    # Its usual name, and the key of the book's own.
    name: str
    written: str
    last_row: int
    # The words that give a herb's taste, or a point's location.
    nature: tuple[Place, ...] = ()
    uses: tuple[Place, ...] = ()
    cautions: tuple[Place, ...] = ()
    # The compiler's own reasoning, where it has a label.
    discussion: tuple[Place, ...] = ()
    taste: str = ""
    toxicity: str = ""
    channel: str = ""

    def terms(self) -> Iterable[str]:
        return {self.name, self.written}


def entries(passages: Sequence[Passage], facts: Sequence[Fact]) -> Iterator[Entry]:
    for section in sections(passages):
        genre, heading = section[0].book.genre, fold(section[0].heading)
        if genre == "herbal" or _ON_DRUGS.search(heading):
            yield from _herbs(section)
        elif genre == "acupuncture" or _ON_POINTS.search(heading):
            yield from _points(Running(section), heading)


@cache
def _usual_herbs() -> dict[str, str]:
    herbs = lexicon().herbs
    return {term: herb.name for herb in reversed(herbs) for term in herb.terms} | {h.terms[0]: h.name for h in herbs}


def _herbs(section: list[Passage]) -> Iterator[Entry]:
    """A herb with a heading takes its whole section, in which a part of the plant may have an entry of its own."""
    head = subject(section[0].section[-1]).removesuffix("解") if section[0].section else ""
    whole = _herb(head, section) if head and section[0].entry.startswith(head) and not _is_group(section) else None
    if whole:
        yield whole
    starts = [index for index, passage in enumerate(section) if passage.entry and (index or not whole)]
    for start, end in pairwise([*starts, len(section)]):
        written = section[start].entry
        if written == head and (first := re.match(r"\w+", fold(section[start].text))):
            # The first herb of a group stands right under the group's heading.
            written = first[0]
        if whole:
            names = (head + written, head[:-1] + written, written * (len(written) > 1))
            written = next((name for name in names if _usual_herbs().get(name, whole.name) != whole.name), "")
        if written and (entry := _herb(written, section[start:end])):
            yield entry


def _is_group(section: list[Passage]) -> bool:
    return subject(section[0].section[-1]).endswith(("部", "类", "品"))


def _herb(written: str, passages: list[Passage]) -> Entry | None:
    known = written in _usual_herbs()
    if len(written) > 8 or (not known and is_formula_name(written)):
        return None
    running = Running(passages)
    marks = [*_LABEL.finditer(running.text)]
    parts: dict[str, Span] = {}
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(running.text)], strict=False):
        parts.setdefault(fold(mark[1]), (mark.start(), end))
    labelled = "主治" in parts
    start, end = parts.get("气味", (0, 0)) if labelled else (0, len(running.text))
    # An essay on a well-known drug may come to its taste late.
    opening = fold(running.text[start : min(end, start + _OPENING * (4 if known else 1))])
    taste = _TASTE.search(opening)
    if not (labelled or taste or (known and passages[0].book.genre == "herbal" and len(running.text) > 30)):
        return None
    nature = _sentence_at(running, start, start + taste.start()) if taste else (0, 0)
    toxicity = _TOXICITY.search(opening, 0, taste.end() + 12) if taste else None
    uses = parts["主治"] if labelled else (nature[0] if nature[0] > _OPENING // 2 else 0, end)
    discussion = parts.get("发明", (0, 0))
    warned = [(start, end), discussion] if labelled else [(0, min(end, 3 * _LONGEST_USES))]
    return Entry(
        passages[0].row, 0, len(passages[0].text), "herb", _usual_herbs().get(written, written), written,
        passages[-1].row, running.pieces(*nature), _cut(running, uses),
        tuple(piece for span in warned for piece in _cautions(running, *span)), running.pieces(*discussion),
        taste[0].strip("、,。而").replace(",", "，") if taste else "", toxicity[0] if toxicity else "",
    )  # fmt: skip


def _points(running: Running, heading: str) -> Iterator[Entry]:
    text = running.folded
    known = point_names().meanings
    openings = [
        m for m in _POINT_OPENING.finditer(text) if m[1] in known or m[1] == running.passage_at(m.start()).entry
    ]
    for opening, end in zip(openings, [*(m.start() for m in openings[1:]), len(text)], strict=False):
        start, written = opening.start(), opening[1]
        line_end = next(running.lines(start, end))[1]
        located = _LOCATES.search(text, opening.end(), min(start + _OPENING // 2, line_end))
        if not located or not (written in known or _NEEDLES.search(text, start, line_end)):
            continue
        # An entry runs on below its own line if the book sets it off, or if the next one follows soon.
        runs_on = running.passage_at(start).entry == written or end - start < _LONGEST_USES // 3
        end = min(end, start + _LONGEST_USES) if runs_on else line_end
        uses = _POINT_USES.search(text, located.end(), end)
        named = channel_names(False).find(heading) or channel_names(False).find(text[start:line_end])
        first = running.pieces(start, end)[0]
        yield Entry(
            first.row, first.start, first.end, "point", _usual_point(written, text[start : start + 40]), written,
            running.passage_at(end - 1).row, running.pieces(start, min(line_end, uses.start() if uses else end)),
            running.pieces(uses.start(), end) if uses else (), tuple(_cautions(running, start, end)),
            channel=named[0].meaning.name if named else "",
        )  # fmt: skip


def _usual_point(written: str, opening: str) -> str:
    points = [concept for concept in lexicon().remedies_by_name.get(written, ()) if concept.kind == "point"]
    placed = [point for point in points if re.search(_REGIONS.get(point.name[0], "^$"), opening)]
    return next((point.name for point in (placed if len(points) > 1 and placed else points)), written)


def _cut(running: Running, span: Span) -> tuple[Place, ...]:
    start, end = span
    if end - start > _LONGEST_USES:
        end = running.text.rfind("。", start, start + _LONGEST_USES) + 1 or start + _LONGEST_USES
    return running.pieces(start, end)


def _sentence_at(running: Running, since: int, offset: int) -> Span:
    spans = ((since + start, since + end) for start, end in sentence_spans(running.text[since : offset + _OPENING]))
    return next((span for span in spans if span[1] > offset), (offset, offset))


def _cautions(running: Running, start: int, end: int) -> Iterator[Place]:
    text = running.text[start:end]
    folded = fold(text)
    if _WARNS.search(folded):
        for first, last in sentence_spans(text):
            if _WARNS.search(folded[first:last]):
                yield from running.pieces(start + first, start + last)
