"""What a short run of HTML becomes when it is raised, links to a note, or marks a page."""

import posixpath
import re
from urllib.parse import unquote

from msgspec import Struct, field

from .blocks import LINKED_MARK, MARGINS, PICTURE, RAISED_DIGITS, Omitted, has_mark_shape, mark, raised
from .margins import is_page_number
from .styles import Role, Styles

_LOWER = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEVEL = str.maketrans(RAISED_DIGITS, "0123456789")
# A number after one of these is read out: 见第12条.
_COUNTED = "第图圖表卷见見"


class Shared(Struct):
    """What the pages of one book have in common."""

    styles: Styles = field(default_factory=Styles)
    omitted: Omitted = field(default_factory=Omitted)
    # The places that marks have pointed to. Whatever stands there is a note.
    targets: set[str] = field(default_factory=set)


def resolve(base: str, href: str) -> str:
    """The file that a link in `base` leads to."""
    path = unquote(href.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path)) if path else base


def rewritten(role: Role, text: str, before: str, target: str, shared: Shared) -> str:
    """`before` is what precedes it in its line, and `target` where it links to."""
    bare = text.strip().translate(_LEVEL)
    if role == Role.RAISED:
        return raised(text, before)
    if role == Role.LOWERED:
        return text.translate(_LOWER) if bare.isdigit() else text
    if role == Role.PAGE:
        is_number = is_page_number(bare.strip("【】〔〕{}")) or (bare.isascii() and len(bare) < 24)
        shared.omitted[MARGINS] += bool(bare and is_number)
        return "" if is_number else text
    is_shaped = has_mark_shape(bare) or bare == PICTURE or re.fullmatch(LINKED_MARK, bare)
    if role == Role.REFERENCE and not target:
        return raised(text, before) if is_shaped else text
    if role == Role.REFERENCE and not bare:
        is_shaped = True
    elif role == Role.LINK and (not before or not target or (bare.isalnum() and before[-1] in _COUNTED)):
        return text
    if not is_shaped and role == Role.LINK:
        return text
    shared.targets.add(target)
    return mark(target) if is_shaped else text + mark(target)
