"""Cutting a book into passages along its own structure."""

from base64 import b32encode
from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import groupby

from ..regex import regex
from ..text import fold, key
from ..text.formula_names import FORMULA_SUFFIXES, formula_name
from ..text.script import has_lost_character
from ..text.sentences import full_stop_spans, open_negation
from . import headings
from .damage import looks_damaged
from .formulas import DIRECTIONS, is_directions, is_ingredients
from .losses import loss_marker
from .model import Book, Paragraph, Passage

USUAL_CHARS = 220
# A clause, or a formula from its name to its directions, may run this long before it is cut.
WHOLE_CHARS = 520

_NAME = rf"([^\W\d]{{1,13}}?[{FORMULA_SUFFIXES}])"
_FORMULA_FIRST = regex(rf"(?:《.{{1,6}}》|又方:|方剂:)?{_NAME}(?:方?\(.*?\))?(?:方?[,。: ]?(?:[治主疗]|$)|方[,。: ])")
_FORMULA_LAST = regex(rf"(?:.*[,。宜服用与])?{_NAME}(?:主之)?方[。:]?$")
_POINT = regex(r"(\w{2,4}?)者?，(?:一名|[在当]|\w{1,3}也).*刺入")
_INSIDE_NUMBER = regex(r"(?<=\d)[.,](?=\d)")
_UNPUNCTUATED = regex(r"[\w○□（） ]+")
_STYLE = regex(r"^.{2,8}[剂法](?=.{3})")


def cut(book: Book, paragraphs: list[Paragraph], correct: Callable[[str], str] = str) -> list[Passage]:
    """The book's passages. `correct` applies its errata."""
    passages: list[Passage] = []
    repeats: Counter[tuple[tuple[str, ...], str]] = Counter()
    with_losses = loss_marker(book.collection, paragraphs)
    for raw_section, members in groupby(paragraphs, lambda paragraph: paragraph.section):
        # The brackets let an erratum name a whole heading.
        section = tuple(correct(f"〈{heading}〉")[1:-1] for heading in raw_section)
        front_matter = headings.is_front_matter(section)
        section_clause = headings.numbered_clause(section)
        for name, run in _entries(section, list(members)):
            for index, piece in enumerate(_pack(run, whole=bool(formula_name(name)))):
                corrected = correct(piece.text)
                text = with_losses(corrected)
                repeats[raw_section, piece.text] += 1
                passages.append(
                    Passage(
                        id=_passage_id(book, piece, repeats[raw_section, piece.text]),
                        book=book,
                        section=section,
                        text=text,
                        clause=piece.clause or section_clause,
                        page=piece.page,
                        entry="" if index or front_matter else key(correct(name)),
                        front_matter=front_matter,
                        damaged=has_lost_character(text) or (bool(book.collection) and looks_damaged(text)),
                        uncorrected=with_losses(piece.text) if corrected != piece.text else None,
                    )
                )
    return passages


def _passage_id(book: Book, piece: Paragraph, repeat: int) -> str:
    # From the uncorrected text, so that a new erratum does not break saved citations.
    identity = "\0".join([book.title, book.edition, *piece.section, piece.text, str(repeat)])
    return b32encode(blake2b(identity.encode(), digest_size=10).digest()).decode()[:10].lower()


def _entries(section: tuple[str, ...], paragraphs: list[Paragraph]) -> Iterator[tuple[str, list[Paragraph]]]:
    """Runs of paragraphs that belong together, each with the name of what it describes, if any."""
    heading = headings.subject(section[-1]) if section else ""
    name, run = formula_name(heading) or heading, list[Paragraph]()
    for index, paragraph in enumerate(paragraphs):
        opened = _entry_name(paragraph, paragraphs[index + 1 : index + 3])
        if run and (opened is not None or paragraph.clause != run[-1].clause):
            # A few words before the first entry (a source, another name) are no passage of their own.
            if len(run) == index and paragraph.clause == run[-1].clause and sum(len(p.text) for p in run) < 16:
                opened = None
            else:
                yield name, run
                name, run = "", []
        if opened and (index or formula_name(opened) or _POINT.match(paragraph.text) or not name):
            name = opened
        run.append(paragraph)
    yield name, run


def _entry_name(paragraph: Paragraph, following: list[Paragraph]) -> str | None:
    """The name of the entry that the paragraph opens: "" for a nameless one, None if it opens nothing."""
    if paragraph.lead is not None:
        lead = headings.subject(paragraph.lead)
        return formula_name(_STYLE.sub("", lead)) or lead
    if "刺入" in paragraph.text and (point := _POINT.match(paragraph.text)):
        return point[1]
    if len(paragraph.text) < 200 and following and is_ingredients(following[0].text):
        text = fold(paragraph.text)
        named = _FORMULA_FIRST.match(text) or _FORMULA_LAST.match(text)
        if named and not is_ingredients(paragraph.text):
            return formula_name(named[1])
    return None


def _pack(run: list[Paragraph], whole: bool) -> Iterator[Paragraph]:
    """Joins short paragraphs and divides long ones, never parting ingredients from their directions."""
    room = WHOLE_CHARS if run[0].clause else USUAL_CHARS
    pieces = [piece for paragraph in run for piece in _divide(paragraph, room)]
    lists = [is_ingredients(piece.text) for piece in pieces]
    # What a formula treats comes before its ingredients, and stays with them.
    last_bound = lists.index(True) if whole and any(lists) else -1
    current = pieces[0]
    for index, piece in enumerate(pieces[1:], 1):
        bound = (
            index <= last_bound
            or lists[index]
            or (lists[index - 1] and is_directions(piece.text))
            or (whole and is_directions(piece.text))
            or len(current.text) < 16
        )
        # What follows a formula's directions is usually the next clause, which should not seem to belong to it.
        finished = 0 <= last_bound < index and DIRECTIONS.search(pieces[index - 1].text) and "主之" in piece.text
        if not finished and len(current.text) + len(piece.text) <= (WHOLE_CHARS if bound else USUAL_CHARS):
            current = current.with_text(f"{current.text}\n{piece.text}")
        else:
            yield current
            current = piece
    yield current


def _divide(paragraph: Paragraph, room: int) -> Iterator[Paragraph]:
    """Pieces of about equal length, cut between sentences where there are any."""
    text = paragraph.text
    if len(text) <= room * 1.25 or (len(text) <= WHOLE_CHARS and is_ingredients(text)):
        yield paragraph
        return
    size = len(text) / -(-len(text) // room)
    start = previous = 0
    for end in _cut_points(text):
        if previous > start and (previous + end) / 2 - start > size:
            yield paragraph.with_text(text[start:previous].strip())
            start = previous
        previous = end
    yield paragraph.with_text(text[start:].strip())


def _cut_points(text: str) -> Iterator[int]:
    for start, end in full_stop_spans(text):
        while end - start > USUAL_CHARS * 1.25:
            start += _pause(text[start : start + USUAL_CHARS + 1])
            yield start
        yield end


def _pause(window: str) -> int:
    """Where to cut a sentence that is too long, before the window's last character: not in a number, nor after 不."""
    unbroken = _INSIDE_NUMBER.sub("0", window)
    if (pause := max(unbroken.rfind(mark, 0, -1) for mark in "；;，,. ")) > USUAL_CHARS // 3:
        return pause + 1
    if not _UNPUNCTUATED.fullmatch(window):
        head = unbroken[:-1].rstrip("0123456789")
    elif (pause := window.rfind("○", 0, -1)) > USUAL_CHARS // 3:
        return pause
    else:
        head = window[:-1].rstrip("一二三四五六七八九十百半")
    head = head[: len(head) - len(open_negation(head))]
    return len(head) if len(head) > USUAL_CHARS // 3 else USUAL_CHARS
