"""The Mandoku text of the Kanseki Repository: a line for each column of the woodblock, and a file for each volume."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ...regex import regex
from ...text import LOST_CHARACTER, fold, squeeze
from ...text.doses import DOSE_SIGN
from ...text.formula_names import formula_name
from ..formulas import is_directions, is_ingredients
from ..model import Document
from . import captions
from .blocks import BODY, Block
from .outline import build

_TITLE = regex(r"^#\+TITLE: *(.*)", re.MULTILINE)
_VOLUME = regex(r"^#\+PROPERTY: JUAN +(.*)\n", re.MULTILINE)
_APPARATUS = regex(r"^#.*|<(?:pb|md|img):[^<>]*>|^ *:\w+:.*", re.MULTILINE)
_NO_CODE = regex(r"&[A-Za-z][\w-]{1,20};|\[[^\[\]\s]{1,8}[-+*/@][^\[\]\s]{1,16}\]")
# Small characters in two columns, the right one first.
_SMALL = regex(r"\(([^()]*)\)")
_OUTLINE = regex(r"(\*+) +(?:[\d.]+ )?(.*)")
_SERIES = "钦定四库全书"
_BYLINE_ROWS = 8


class _Column(Struct, frozen=True):
    text: str
    indent: int
    # How far down the page it reaches, in full-sized characters.
    depth: int


def recognises(text: str) -> bool:
    return "mandoku" in text[:200] or bool(re.search(r"<pb:KR|^#\+PROPERTY: (?:JUAN|ID KR)", text[:2000], re.MULTILINE))


def parse(text: str) -> Document:
    """The text of one file, or of all the files of a book, joined."""
    first, *parts = _VOLUME.split(text)
    volumes = [
        (name.strip(), _columns(body)) for name, body in zip(["", *parts[::2]], [first, *parts[1::2]], strict=True)
    ]
    depths = sorted(column.depth for _, columns in volumes for column in columns)
    height = depths[len(depths) * 4 // 5] if depths else 0
    blocks = [block for name, columns in volumes if columns for block in _volume(name, list(_blocks(columns, height)))]
    openings = (column.text for _, columns in volumes for column in columns[:_BYLINE_ROWS])
    byline = next((found for found in map(captions.credits, openings) if "dynasty" in found), {})
    title = _TITLE.search(text)
    return build(blocks, title[1] if title else "", byline.get("author", ""), byline.get("dynasty", ""))


def _columns(body: str) -> list[_Column]:
    columns = []
    for line in re.split("[¶\n]", _NO_CODE.sub(LOST_CHARACTER, _APPARATUS.sub("", body))):
        text = squeeze(_SMALL.sub(lambda small: f"（{small[1].replace('/', '')}）", line))
        if text and fold(text) != _SERIES:
            full_sized = _SMALL.sub(lambda small: small[1].partition("/")[0], line.rstrip())
            columns.append(_Column(text, len(line) - len(line.lstrip()), len(full_sized)))
    return columns


def _volume(name: str, blocks: list[Block]) -> list[Block]:
    """A volume that does not open with its own name takes the file's."""
    named = any(block.level > 0 or captions.heading_depth(block.text) == captions.VOLUME for block in blocks[:3])
    if named or not name or any(fold(block.text) == fold(name) for block in blocks[:3]):
        return blocks
    return [Block(f"卷{name.lstrip('0') or '首'}" if name.isdecimal() else name), *blocks]


def _blocks(columns: list[_Column], height: int) -> Iterator[Block]:
    text = ""
    for index, column in enumerate(columns):
        following = columns[index + 1] if index + 1 < len(columns) else None
        if not text and (heading := _heading(column, following, height)):
            yield heading
            continue
        text += column.text
        if following and _is_list(column.text) and _is_list(following.text):
            text += " "
        elif not (following and _runs_on(column, following, height)):
            # A note that fills its column goes on in the next, and each drug's dose is followed by a space.
            text = text.replace("）（", "")
            text = re.sub("）(?=[^ ])", "） ", text) if _is_list(text) else text
            yield Block(text, BODY if column.depth >= height else 0)
            text = ""


def _heading(column: _Column, following: _Column | None, height: int) -> Block | None:
    if outline := _OUTLINE.fullmatch(column.text):
        return Block(outline[2], len(outline[1]))
    bare = column.text.lstrip("○")
    if captions.heading_depth(bare):
        return Block(bare)
    # The woodblock sets a chapter's name lower than the text under it.
    is_inset = following and following.indent + 2 <= column.indent and following.depth >= height - 1
    if is_inset and captions.could_name_chapter(bare) and not formula_name(bare) and not captions.credits(bare):
        return Block(bare, captions.inferred_level(captions.BARE))
    return None


def _is_list(text: str) -> bool:
    """Drugs with their doses in small characters: 桂枝（三两）芍药（三两）."""
    names = re.sub("（[^（）]*）?", " ", text).split()
    return (
        bool(names)
        and max(map(len, names)) <= 5
        and (is_ingredients(text) or bool(DOSE_SIGN.search(text) and "（" in text))
    )


def _runs_on(column: _Column, following: _Column, height: int) -> bool:
    if following.text.startswith("（"):
        return True
    if is_directions(following.text) and (_is_list(column.text) or following.indent != column.indent):
        return False
    is_new = _OUTLINE.match(following.text) or captions.heading_depth(following.text.lstrip("○"))
    is_new = is_new or (following.indent > column.indent + 1 and following.depth < height - 1)
    return column.depth >= height - 1 and not is_new and not column.text.endswith("。")
