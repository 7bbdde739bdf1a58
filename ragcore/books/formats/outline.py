"""From any format's blocks of text to a Document: its title page, its nested headings, its clauses, its notes."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...regex import regex
from ...text import squeeze
from ...text.sentences import open_negation
from ..headings import NOTES
from ..model import Document, Paragraph
from . import apparatus, captions
from .blocks import BODY, MARGINS, UNMARKED, Block, Omitted, told
from .clauses import number_clauses
from .inference import HEADING_CHARS, with_headings
from .margins import margin_lines

_TITLE_PAGE = 8
# A heading that says something, as when lecture notes put each clause in one.
_SAYING = regex(r"(.{1,30}?)([：:，。；]).{4,}[，。；].*")
# Chart entries that are whole as they stand: 过敏史：无.
_WHOLE_ANSWER = regex(r"[：: ].{1,3}$|[禁忌]$|^.{0,4}$")


def build(
    blocks: Iterable[Block],
    title: str = "",
    author: str = "",
    dynasty: str = "",
    omitted: Omitted | None = None,
    doubts: Iterable[str] = (),
) -> Document:
    """`title`, `author` and `dynasty` are what the file declares; its opening lines supply the rest."""
    omitted = Omitted(omitted)
    written = [replace(block, text=text) for block in blocks if (text := squeeze(block.text))]
    margins = margin_lines([block.text for block in written])
    omitted[MARGINS] += len(margins)
    separated = apparatus.separate([block for index, block in enumerate(written) if index not in margins], omitted)
    everything = list(_with_negations_joined(part for block in separated for part in _heading_and_text(block)))
    about = {"title": captions.bare_title(squeeze(title)), "author": squeeze(author), "dynasty": squeeze(dynasty)}
    if "dynasty" in (byline := captions.credits(about["author"])):
        about |= {"author": byline["author"], "dynasty": about["dynasty"] or byline["dynasty"]}
    worded = [block for block in everything if block.text]
    body = _without_title_page(worded, about) or worded
    # The notes of the title page, and of a line that held nothing but a mark.
    loose = [block for block in worded[:_TITLE_PAGE] if block not in body[:_TITLE_PAGE]]
    loose += (block for block in everything if not block.text)
    paragraphs = list(number_clauses(list(_nest(with_headings(body)))))
    paragraphs += (Paragraph((NOTES,), note) for block in loose for note in block.notes if note)
    return Document(paragraphs, **about, doubts=[*doubts, *told(omitted)], lines=[block.text for block in written])


def _heading_and_text(block: Block) -> Iterator[Block]:
    """A heading that is a sentence is text, under a heading of its first words."""
    saying = block.level > UNMARKED and "。" in block.text[:HEADING_CHARS] and _SAYING.fullmatch(block.text)
    if saying:
        is_label = saying[2] in "：:"
        yield Block(saying[1], block.level, block.page)
        yield replace(block, text=block.text[saying.end(2) :].strip() if is_label else block.text, level=BODY)
    else:
        yield replace(block, level=BODY) if len(block.text) > HEADING_CHARS else block


def _with_negations_joined(blocks: Iterable[Block]) -> Iterator[Block]:
    """Whatever the file's lines are, none ends between 不 and what it denies."""
    run: list[Block] = []
    for block in blocks:
        if run and not (_hangs(run[-1]) and block.level <= UNMARKED and block.text[:1].isalpha()):
            yield _joined(run)
            run = []
        run.append(block)
    if run:
        yield _joined(run)


def _hangs(block: Block) -> bool:
    return block.level <= UNMARKED and bool(open_negation(block.text)) and not _WHOLE_ANSWER.search(block.text[-5:])


def _joined(run: list[Block]) -> Block:
    if len(run) == 1:
        return run[0]
    notes = tuple(note for block in run for note in block.notes)
    return Block("".join(block.text for block in run), BODY, run[0].page, notes)


def _without_title_page(blocks: list[Block], about: dict[str, str]) -> list[Block]:
    """Moves the opening lines' title and byline into `about`. A line that disagrees with it stays text."""
    kept: list[Block] = []
    for index, block in enumerate(blocks[:_TITLE_PAGE]):
        found = captions.credits(block.text)
        if not found and index == 0 and _opens_with_title(blocks, about["title"]):
            found = captions.title_line(block.text) or {"title": captions.bare_title(block.text)}
        if block.text in (about["title"], about["author"]) and block.level in (UNMARKED, 1) and len(blocks) > index + 1:
            continue
        if found and all(about[name] in ("", value) for name, value in found.items()):
            about.update(found)
        elif captions.could_be_title(block.text) and block.level <= UNMARKED:
            kept.append(block)
        else:
            return kept + blocks[index:]
    return kept + blocks[_TITLE_PAGE:]


def _opens_with_title(blocks: list[Block], declared: str) -> bool:
    first, rest = blocks[0], blocks[1:]
    if captions.title_line(first.text):
        return True
    if declared:
        return captions.bare_title(first.text) == declared
    if first.level == BODY or not rest or captions.heading_depth(first.text):
        return False
    if captions.credits(rest[0].text) and captions.could_be_title(first.text):
        return True
    named = captions.sounds_like_title(first.text)
    if first.level > UNMARKED:
        levels = [block.level for block in rest if block.level > UNMARKED]
        return min(levels, default=captions.INFERRED) > first.level and (first.level == 1 or named)
    before_heading = rest[0].level > UNMARKED or captions.heading_depth(rest[0].text)
    return captions.could_be_title(first.text) and bool(before_heading or named)


def _nest(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """Puts each paragraph under its headings, and the notes after the text that they belong to.

    A heading with nothing under it becomes text under its parent.
    """
    above: list[Block] = []
    section: tuple[str, ...] = ()
    notes: list[Paragraph] = []
    empty = False
    for block in blocks:
        if block.level <= UNMARKED:
            yield Paragraph(section, block.text, page=block.page)
            empty = False
        else:
            staying = [heading for heading in above if _holds(heading, block)]
            if empty and above[-1] not in staying:
                yield Paragraph(section[:-1], above[-1].text, page=above[-1].page)
            yield from notes
            above, notes = [*staying, block], []
            section, empty = tuple(heading.text for heading in above), True
        notes += (Paragraph((*section, NOTES), note, page=block.page) for note in block.notes if note)
    if empty:
        yield Paragraph(section[:-1], above[-1].text, page=above[-1].page)
    yield from notes


def _holds(heading: Block, later: Block) -> bool:
    # A preface or contents list closes every open heading, yet holds none.
    return heading.level < later.level and heading.level != captions.inferred_level(captions.ASIDE)
