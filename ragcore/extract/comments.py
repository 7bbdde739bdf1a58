"""A later author's marked words (【注】…, 方有执曰：…, 雄按：…), with the clause or formula that they are about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from ..books import Book, Passage
from ..books.formulas import is_directions, is_ingredients
from ..books.headings import subject
from ..lexicon.physicians import physician, usual_name
from ..regex import regex
from ..text import Span
from ..text.formula_names import formula_name, name_key
from .case_records import row_term
from .fact import Fact
from .recipes import Place
from .running import Running, sections

_LONGEST_COMMENT, _FORMULA_PASSAGES = 1500, 3
_ON_FORMULA = ("集解", "方解", "方论")
_LABELS = "|".join(["注", "按", "集注", "释", "解", *_ON_FORMULA])
_MARK = regex(
    rf"[【〔\[](?P<label>{_LABELS})[】〕\]]"
    r"|(?<![^\n。!?】〕(○ ])[又而]?(?P<name>[\w□]{1,4}?)(?:注此?条?)?(?P<verb>[曰云按])(?=[:,。])"
)
_SAYS = regex("[曰云按注]")
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭程袁沈魏薛叶汪尤柯喻钱戴陆方章俞舒"
_NAME = regex(rf"[{_SURNAMES}](?:[^\W帝书言后下本又亦经论]|□){{1,2}}")
_OTHER_LABEL = regex("^[【〔]")


class Comment(Fact, frozen=True, array_like=True, gc=False):
    # By his usual name. Where the book speaks for itself, its author; empty for an unsigned extract.
    speaker: str
    pieces: tuple[Place, ...]
    # The words that it follows, or the formula under which it stands.
    lemma: Place | None = None
    formula: str = ""

    def terms(self) -> Iterable[str]:
        return {*filter(None, [self.speaker, self.formula]), *(row_term(piece.row) for piece in self.pieces)}


class Mark(Struct, frozen=True):
    """Where someone begins to speak."""

    start: int
    speaker: str
    label: str = ""


def marks(folded: str, book: Book) -> list[Mark]:
    found: list[Mark] = []
    author = usual_name(book.author)
    for match in _MARK.finditer(folded):
        if match["label"]:
            # What a book has gathered is someone else's, even where it does not say whose.
            speaker = "" if match["label"].startswith("集") else author
            found.append(Mark(match.start(), speaker, match["label"]))
        elif speaker := _speaker(match["name"], match["verb"], book):
            # 【集注】程知曰 is one mark.
            after_label = bool(found) and folded[match.start() - 1] in "】〕" and match.start() - found[-1].start < 6
            found.append(Mark(match.start(), speaker, found.pop().label if after_label else ""))
    return found


def _speaker(name: str, verb: str, book: Book) -> str:
    if known := physician(name, book.work):
        # A commentary that cites 仲景 is still its author's.
        return "" if known.year < 300 and book.genre != "herbal" else known.name
    if verb == "按" and name in ("愚", "谨", "又"):
        return usual_name(book.author)
    return name if _NAME.fullmatch(name) else ""


def comments(passages: Sequence[Passage], facts: Sequence[Fact]) -> Iterator[Comment]:
    for section in sections(passages):
        book = section[0].book
        if _is_commentary(book):
            runs = [section]
        else:
            # Any other book comments only on its formulas.
            reach = None if book.genre == "formulary" else _FORMULA_PASSAGES
            runs = [run[:reach] for run in _by_entry(section) if _formula_of(run[0]) and book.genre != "herbal"]
        for run in runs:
            if not book.is_canon and any(_SAYS.search(passage.key) for passage in run):
                yield from _read(Running(run))


def _is_commentary(book: Book) -> bool:
    return bool(book.comments_on) or book.genre == "commentary"


def _by_entry(section: list[Passage]) -> Iterator[list[Passage]]:
    starts = [index for index, passage in enumerate(section) if not index or formula_name(passage.entry)]
    return (section[start:end] for start, end in pairwise([*starts, len(section)]))


def _formula_of(passage: Passage) -> str:
    return name_key(name) if passage.entry and (name := formula_name(passage.entry)) else ""


def _read(running: Running) -> Iterator[Comment]:
    first = running.passages[0]
    found = marks(running.folded, first.book)
    heading = formula_name(subject(first.section[-1])) if first.section else None
    formula, lemma, end = name_key(heading or ""), None, 0
    for index, mark in enumerate(found):
        following = found[index + 1] if index + 1 < len(found) else None
        # What stands between the last comment and this one is the text commented on.
        if between := [line for line in running.lines(end, mark.start) if line[1] - line[0] > 4]:
            opened = (
                _formula_of(running.passage_at(start)) for start, _ in reversed(between) if start in running.starts
            )
            formula = next(filter(None, opened), formula)
            last = running.text[slice(*between[-1])]
            # A commentary goes on to the next clause under the heading of the last formula.
            on_formula = not _is_commentary(first.book) or is_ingredients(last) or is_directions(last)
            lemma = None if formula and (on_formula or mark.label in _ON_FORMULA) else running.pieces(*between[-1])[0]
        end = _end(running, mark, following)
        if (lemma or formula) and (pieces := running.pieces(mark.start, end)) and end - mark.start > 8:
            yield Comment(
                pieces[0].row, pieces[0].start, pieces[0].end, mark.speaker, pieces, lemma, "" if lemma else formula
            )


def _end(running: Running, mark: Mark, following: Mark | None) -> int:
    """A comment runs to the end of its paragraph, or of the brackets in which it stands."""
    text = running.folded
    limit = min(following.start if following else len(text), mark.start + _LONGEST_COMMENT)
    lines = list(running.lines(mark.start, limit))
    if following and len(lines) > 1 and _is_next_lemma(running, lines[-1], mark, following):
        lines.pop()
    end = lines[0][1]
    for start, stop in lines[1:]:
        # A paragraph goes on where a passage was cut, or a line was broken in mid-sentence.
        if _OTHER_LABEL.match(text[start:stop]) or not (running.is_cut_at(start) or text[end - 1].isalnum()):
            break
        end = stop
    depth = 0
    for bracket in re.finditer("[()]", text[mark.start : end]):
        if (depth := depth + (1 if bracket[0] == "(" else -1)) < 0:
            return mark.start + bracket.start()
    return end


def _is_next_lemma(running: Running, line: Span, mark: Mark, following: Mark) -> bool:
    """Whether the line before a mark is the next clause. A clause's own notes come in the order 按, 注, 集注."""
    if following.start != line[1] + 1:
        return False
    if following.label:
        return (following.label == "注" and mark.label != "按") or (following.label == "按" and mark.label == "集注")
    return False
