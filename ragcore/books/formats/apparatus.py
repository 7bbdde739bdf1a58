"""Taking the apparatus out of the text: note marks, notes, page marks and pictures. It serves every format."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...regex import regex
from ...text import LOST_CHARACTER, key, squeeze, to_int
from .blocks import HAN, LINKED_MARK, MARGINS, MARKS, PICTURE, PICTURES, RAISED_DIGITS, UNMARKED, Block, Omitted

_NUMBER = r"\d{1,3}(?:[,，\-–]\d{1,3})*|[一二三四五六七八九十〇○]{1,4}"
# Each shape is a named group. A note answers to a mark of the same shape and number.
_SHAPES = [
    LINKED_MARK,
    rf"⁽?(?P<raised>[{RAISED_DIGITS}]+(?:[,˒⁻][{RAISED_DIGITS}]+)*)⁾?",
    rf"(?<=[{HAN}])(?P<lowered>[₀-₉]+)(?=\d)",
    r"(?P<circled>[①-⒇㉑-㉟㊱-㊿❶-➓㈠-㈩㊀-㊉])",
    rf"[\[〔［〖【（(][注註校] ?(?P<named>{_NUMBER})[\]〕］〗】）)]",
    rf"[\[〔［〖](?P<square>{_NUMBER})[\]〕］〗]",
    rf"【(?P<thick>{_NUMBER})】",
    rf"[（(](?P<round>{_NUMBER})[）)]",
]
_MARK = regex(rf"(?=[^\u3400-\u9fff，。])(?:{'|'.join(_SHAPES)})")
_NOTES_HEADING = (
    r"[【〔\[]?(?:[注註][释釋解文]?|校[注註记記勘]|校勘[记記]|[脚腳尾][注註]|(?i:(?:foot|end)?notes))[】〕\]]?"
)
_NOTES_OPEN = regex(rf"{_NOTES_HEADING}[：:]? ?")
_BARE_NUMBER = regex(r"(\d{1,3})[.．、 ]")
_PAGE_MARK = regex(
    r"<pb[: ][^<>]{0,80}>|[\[〔［【{<](?:第 ?\d{1,4} ?[页頁]"
    r"|(?:[Pp]age|[Pp]\.?|[页頁]) ?\d{1,4}[ab]?|\d{1,4}[ab])[\]〕］】}>]"
)
_PICTURED_CHARACTERS = regex(rf"(?<=[{HAN}]){PICTURE}+|{PICTURE}+(?=[{HAN}])|(?<=[，、：；“]){PICTURE}+(?=[，、；。”])")
_UNREADABLE = regex("[\ue000-\uf8ff\ufffd〓\U000f0000-\U0010ffff]")
_UNIT = regex(" ?[两兩钱錢分斤升合枚铢銖个個片克g]")
_LATIN_UNIT = regex(r"(?<![A-Za-z])(?:[cdkm]?m|[A-Z][a-z]|[a-fh-z])\Z")
_LEMMA = regex(r"(\w{1,8})\W{0,3}\Z")


class _Anchor(Struct, frozen=True):
    """Where a mark stood: in which block, and after which words."""

    index: int
    lemma: str


def separate(blocks: list[Block], omitted: Omitted) -> list[Block]:
    """The blocks without their apparatus. Each note goes to the block that held its mark."""
    blocks = [replace(block, text=text) for block in blocks if (text := _without_fillers(block.text, omitted))]
    openings = [_opening(block.text) for block in blocks]
    defined = {_label(opening) for opening in openings if opening}
    kept: list[Block] = []
    notes: defaultdict[int, list[str]] = defaultdict(list)
    anchors: dict[str, _Anchor] = {}
    waiting: set[str] = set()
    among_notes = False
    for block, opening in zip(blocks, openings, strict=True):
        if found := list(_notes_in(block.text, opening, waiting, among_notes)):
            if kept and _NOTES_OPEN.fullmatch(kept[-1].text) and len(kept) - 1 not in notes:
                kept[-1] = replace(kept[-1], text="", level=UNMARKED)
            for label, text in found:
                anchor = anchors.get(label) or _Anchor(max(len(kept) - 1, 0), "")
                notes[anchor.index].append(_with_lemma(_without_marks(text, set())[0], anchor.lemma))
                waiting.discard(label)
        else:
            text, marks = _without_marks(block.text, defined)
            for label, lemma in marks:
                omitted[MARKS] += label not in defined
                anchors[label] = _Anchor(len(kept), lemma)
                waiting.add(label)
            kept.append(replace(block, text=text) if marks else block)
        among_notes = bool(found or _NOTES_OPEN.fullmatch(block.text))
    kept = kept or [Block("")]
    return [replace(block, notes=tuple(notes[index])) if index in notes else block for index, block in enumerate(kept)]


def linked(text: str, labels: dict[str, str]) -> str:
    """The text with its marks written as links, for a reader that knows which notes they point to."""
    for match in reversed(list(_marks(text, set()))):
        if link := labels.get(_number(match)):
            text = text[: match.start()] + link + text[match.end() :]
    return text


def mark_numbers(text: str) -> set[str]:
    return {_number(match) for match in _marks(text, set())}


def opening_number(text: str) -> tuple[str, str] | None:
    """For a line that opens with a mark, as a note does: the mark's number, and the rest."""
    opening = _opening(text)
    return (_number(opening), text[opening.end() :].strip()) if opening else None


def _without_fillers(text: str, omitted: Omitted) -> str:
    """Page marks go, and a character that is a picture or has no standard code becomes □."""
    text, pages = _PAGE_MARK.subn("", text)
    omitted[MARGINS] += pages
    if PICTURE in text:
        text = _PICTURED_CHARACTERS.sub(lambda run: LOST_CHARACTER * len(run[0]), text)
        omitted[PICTURES] += text.count(PICTURE)
    return squeeze(_UNREADABLE.sub(LOST_CHARACTER, text).replace(PICTURE, " "))


def _opening(text: str) -> re.Match[str] | None:
    heading = _NOTES_OPEN.match(text)
    return _MARK.match(text) or (heading and _MARK.match(text, heading.end())) or None


def _number(mark: re.Match[str]) -> str:
    written = mark[mark.lastgroup or 0]
    if mark.lastgroup == "circled":
        return str(int(unicodedata.numeric(written)))
    return written if written.isascii() else ",".join(map(_arabic, re.split("[,，˒⁻–]", written)))


def _arabic(numeral: str) -> str:
    if re.fullmatch("[一二三四五六七八九十〇○]+", numeral):
        return str(to_int(numeral))
    return unicodedata.normalize("NFKC", numeral)


def _label(mark: re.Match[str]) -> str:
    # A raised number is answered by one in square brackets as often as by a raised one.
    shape = mark.lastgroup if mark.lastgroup in ("linked", "circled", "thick", "round") else "square"
    return f"{shape} {_number(mark)}"


def _notes_in(
    text: str, opening: re.Match[str] | None, waiting: set[str], among_notes: bool
) -> Iterator[tuple[str, str]]:
    """The notes that a block consists of, each with its label; none if it is the book's own text."""
    if opening and opening["linked"] and text.startswith(":", opening.end()):
        yield _label(opening), text[opening.end() + 1 :]
    elif opening and _label(opening) in waiting:
        starts = [opening, *(mark for mark in _MARK.finditer(text, opening.end()) if _label(mark) in waiting)]
        for start, end in zip(starts, [*(mark.start() for mark in starts[1:]), len(text)], strict=True):
            yield _label(start), text[start.end() : end]
    elif among_notes and (number := _BARE_NUMBER.match(text)) and f"square {number[1]}" in waiting:
        yield f"square {number[1]}", text[number.end() :]


def _with_lemma(text: str, lemma: str) -> str:
    """A note has lost its number, so it names the words that it is about."""
    text = text.strip(" .．、：:") + ("." if text.rstrip().endswith(".") else "")
    return text if not (lemma and text) or key(lemma)[-1:] in key(text)[: len(lemma) + 1] else f"〔{lemma}〕{text}"


def _without_marks(text: str, defined: set[str]) -> tuple[str, list[tuple[str, str]]]:
    """The text, and each mark's label with the words before it."""
    pieces, marks, start, lemma = [], [], 0, ""
    for mark in _marks(text, defined):
        pieces.append(text[start : mark.start()])
        lemma = words[1] if (words := _LEMMA.search(pieces[-1][-11:])) else lemma
        marks.append((_label(mark), lemma))
        start = mark.end()
    return (squeeze("".join(pieces) + text[start:]) if marks else text), marks


def _marks(text: str, defined: set[str]) -> Iterator[re.Match[str]]:
    """The same shapes also number the items of a list (治法：①解表②清里), and those stay."""
    is_list: dict[str | None, bool] = {}
    for mark in _MARK.finditer(text):
        before = text[max(mark.start() - 2, 0) : mark.start()].strip()[-1:]
        opens_list = before in "：:" and mark.end() < len(text)
        if mark["linked"] or (not is_list.setdefault(mark.lastgroup, opens_list) and _is_mark(mark, before, defined)):
            yield mark


def _is_mark(mark: re.Match[str], before: str, defined: set[str]) -> bool:
    after, has_note = mark.string[mark.end() : mark.end() + 2], _label(mark) in defined
    match mark.lastgroup:
        case "raised":
            # Not the 2 of m² or 10², nor the top of a fraction.
            is_exponent = before.isdigit() and not (_UNIT.match(after) or has_note)
            is_exponent = is_exponent or bool(_LATIN_UNIT.search(mark.string, max(mark.start() - 3, 0), mark.start()))
            return not (is_exponent or before == "⁻" or after[:1] in ("/", "⁄"))
        case "circled":
            return has_note or before.isalnum() or before in "）)”》" or not after
        case "round":
            return has_note and bool(before) and before not in "，；,;"
        case "square" | "thick":
            # In 桂枝〔三〕两, an editor supplies the dose.
            return has_note or before.isnumeric() or not _UNIT.match(after)
    return True
