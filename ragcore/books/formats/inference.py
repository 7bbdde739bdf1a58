"""Headings that a file does not mark, told by their wording and their place."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...text import key
from ...text.formula_names import formula_name
from ...text.sentences import ends_sentence
from ..formulas import is_ingredients
from . import captions
from .blocks import UNMARKED, Block
from .records import role
from .wrapping import PUNCTUATION

# Every passage repeats its headings, so a paragraph in a heading's style stays a paragraph.
HEADING_CHARS = 80
_PROSE_CHARS = 12
_SIGNATURE_CHARS = 30


def with_headings(blocks: list[Block]) -> Iterator[Block]:
    is_marked = sum(UNMARKED < block.level < captions.INFERRED for block in blocks) > 1
    contents = _contents_list(blocks)
    depths = {
        index: depth
        for index, block in enumerate(blocks)
        if block.level == UNMARKED and index not in contents and (depth := captions.heading_depth(block.text))
    }
    # 一、发热 is a heading only if it is not one of a list, and not the only one.
    items = {index for index, depth in depths.items() if depth == captions.ITEM}
    listed = {index for index in items if index - 1 in items or index + 1 in items}
    ignored = listed if len(items - listed) > 1 else items
    if not is_marked:
        depths |= {index: depth for index, depth in _bare_names(blocks, depths).items() if index not in contents}
    # Where the file marks headings, an unmarked volume line would wrongly stand inside the last of them.
    shallowest = captions.VOLUME + 1 if is_marked else 1
    for index, block in enumerate(blocks):
        is_heading = depths.get(index, 0) >= shallowest and index not in ignored
        yield replace(block, level=captions.inferred_level(depths[index])) if is_heading else block


def _bare_names(blocks: list[Block], known: dict[int, int]) -> dict[int, int]:
    """A few words with no punctuation, such as 咳嗽, between the end of one text and the start of the next."""
    names = {
        index
        for index, block in enumerate(blocks)
        if block.level == UNMARKED and index not in known and captions.could_name_chapter(block.text)
    }

    def closes(index: int) -> bool:
        if index < 0 or index in known or blocks[index].level > UNMARKED:
            return True
        text = blocks[index].text
        is_signature = len(text) < _SIGNATURE_CHARS and index not in names and not PUNCTUATION.search(text)
        if is_signature and index and ends_sentence(blocks[index - 1].text):
            return True
        return ends_sentence(text) or text.endswith("）") or is_ingredients(text)

    def opens(index: int) -> bool:
        text = blocks[index].text if index < len(blocks) and index not in known else ""
        return bool(PUNCTUATION.search(text)) and len(text) >= _PROSE_CHARS

    found: dict[int, int] = {}
    for index in sorted(names):
        # A formula's name opens an entry, and a label such as 组成 is part of one.
        if not closes(index - 1) or formula_name(blocks[index].text) or role(blocks[index].text):
            continue
        if opens(index + 1):
            found[index] = captions.BARE
        elif index + 1 in names and (opens(index + 2) or formula_name(blocks[index + 1].text)):
            found[index] = captions.BARE
            if not formula_name(blocks[index + 1].text) and not role(blocks[index + 1].text):
                found[index + 1] = captions.BARE_INNER
    # One such line may be anything, unless it is what ends a preface or opens a volume.
    is_telling = captions.ASIDE in known.values() or any(known.get(index - 1) == captions.VOLUME for index in found)
    return found if len(found) > 1 or is_telling else {}


def _contents_list(blocks: list[Block]) -> range:
    """The lines after 目录, up to where the first heading among them comes again."""
    starts = (
        index for index, block in enumerate(blocks, 1) if len(block.text) < 6 and key(block.text) in captions.CONTENTS
    )
    start, first = next(starts, len(blocks)), ""
    for index in range(start, len(blocks)):
        text = blocks[index].text
        if blocks[index].level > UNMARKED or (first and key(text) in (first, first.rstrip("0123456789"))):
            return range(start, index)
        if "。" in text or len(text) > HEADING_CHARS:
            break
        if not first and captions.heading_depth(text.rstrip("0123456789.…· ")):
            first = key(text)
    return range(0)
