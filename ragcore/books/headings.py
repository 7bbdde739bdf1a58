"""What a heading says: its subject, and whether it opens front matter."""

from functools import lru_cache

from ..regex import regex
from ..text import NUMERAL, fold, key, to_int

# A book's footnotes stand under this heading, after the section that they belong to.
NOTES = "注释"

_ORDINAL = regex(
    rf"^\(?{NUMERAL}[.、)]\s*|\(.*|〔.*〕$|[篇]?第{NUMERAL}[上中下]?$|(?<=[^\d第]{{2}})(?<![三五六七八九十])"
    rf"[一二三四五六七八九十]{{1,3}}$"
)
_FRONT_MATTER = regex(r"^.{0,14}(?:[序叙]|序言|序文|前言|凡例|例言|题[词辞]|提要|后记)$|目录$|总目$")
_NUMBERED = regex(rf"第?({NUMERAL})难|第 ?({NUMERAL}) ?条")


@lru_cache(maxsize=20_000)
def subject(heading: str) -> str:
    """The key of a heading without its numbering or asides: 十二、鼾眠候 gives 鼾眠候."""
    folded = fold(heading).rstrip("。. ")
    return key(_ORDINAL.sub("", _ORDINAL.sub("", folded))) or key(folded)


def is_notes(section: tuple[str, ...]) -> bool:
    return bool(section) and key(section[-1]) == NOTES


def is_front_matter(section: tuple[str, ...]) -> bool:
    """Whether what stands under these headings is other than the book's own teaching."""
    if is_notes(section) or any(subject(heading).endswith(("目录", "总目")) for heading in section):
        return True
    last = subject(section[-1]) if section else ""
    # Deeper down, such endings are the book's own (本草纲目 has a herb called 由跋).
    return (len(section) <= 2 and bool(_FRONT_MATTER.search(last))) or (len(section) == 1 and last.endswith("跋"))


def numbered_clause(section: tuple[str, ...]) -> int | None:
    """难经 numbers its clauses in their headings, and so do lecture notes."""
    match = _NUMBERED.fullmatch(fold(section[-1])) if section else None
    return to_int(match[1] or match[2]) if match else None
