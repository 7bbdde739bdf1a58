"""What an HTML element is to a reader, by its tag, its attributes and the page's style sheets."""

import re
from collections.abc import Mapping
from enum import Enum, auto

from ...regex import regex

_FURNITURE = {"script", "style", "template", "nav", "rt", "rp", "select", "button", "noscript", "iframe", "title"}
_STRUCK = {"del", "s", "strike"}
# What holds only for print or for small screens.
_CONDITIONAL = regex(r"/\*(?:.*?\*/|.*)|@media[^{}]{0,200}\{(?:[^{}]*+\{[^{}]*+\})*+\s*\}", re.DOTALL)
_INVISIBLE = regex(r"display:none|visibility:hidden|(?:font-size|opacity):0[a-z%]*(?:;|!|$)|line-through")
_RAISED = regex(r"vertical-align:(?:super|text-top|\d)|(?<![\w-])top:-")
_SHOWN = regex(r"display:(?!none)")
# Values of epub:type, role and class.
_NOTE = regex(r"(?:doc-|duokan-|sd|mso)?(?:foot|end|rear|side|margin)notes?(?:-item|-content|text)?|references")
_NOTE_ID = regex(r"(?:sd(?:foot|end)note|ftn|edn)\d+")
_REFERENCE = regex(r"(?:doc-)?noteref|(?:foot|end)note-?(?:ref|reference|anchor|link)|reference|sdfootnoteanc")
_PAGE = regex(r"(?:doc-)?page-?(?:break|num|number|no)|pb|line-?num")
_CONTROL = regex(r"(?:doc-)?backlink|footnote-back(?:ref)?|mw-editsection|mw-cite-backlink|headerlink")


class Role(Enum):
    TEXT = auto()
    # Scripts, menus and readings, which nobody takes for the book.
    FURNITURE = auto()
    HIDDEN = auto()
    RAISED = auto()
    LOWERED = auto()
    PAGE = auto()
    LINK = auto()
    REFERENCE = auto()
    NOTE = auto()


class Styles:
    """Only selectors of one element count: `.note`, `span.note`, `#note`."""

    def __init__(self) -> None:
        self._declared: dict[str, str] = {}

    def add(self, sheet: str) -> None:
        for rule in _CONDITIONAL.sub("", sheet).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            for selector in map(str.strip, selectors.rpartition(";")[2].split(",")):
                if re.fullmatch(r"\w*[.#][\w-]+", selector):
                    self._declared[selector] = f"{self._declared.get(selector, '')[-500:]};{declarations}"

    def role(self, tag: str, attributes: Mapping[str, str]) -> Role:
        if tag in _FURNITURE or (tag == "div" and attributes.get("title") in ("header", "footer")):
            return Role.FURNITURE
        words = " ".join(attributes.get(name, "") for name in ("epub:type", "role", "class")).lower().split()
        # Word and LibreOffice name a note's frame by its number.
        words += ["footnote"] * (tag == "div" and bool(_NOTE_ID.fullmatch(attributes.get("id", ""))))
        # Before the style, since readers hide notes until they are asked for.
        for pattern, role in ((_CONTROL, Role.FURNITURE), (_REFERENCE, Role.REFERENCE), (_NOTE, Role.NOTE)):
            if any(map(pattern.fullmatch, words)):
                return Role.REFERENCE if role == Role.NOTE and tag in ("a", "sup") else role
        style = self._style(tag, attributes) if attributes else ""
        is_hidden = _INVISIBLE.search(style) and not ("display:none" in style and _SHOWN.search(style))
        if tag in _STRUCK or "hidden" in attributes or (is_hidden and tag not in ("html", "body")):
            return Role.HIDDEN
        if any(map(_PAGE.fullmatch, words)) and not re.fullmatch("h[1-6]", tag):
            return Role.PAGE
        if tag == "a" and "href" in attributes:
            return Role.LINK
        if tag == "sup" or (tag in ("span", "small", "font") and _RAISED.search(style)):
            return Role.RAISED
        return Role.LOWERED if tag == "sub" else Role.TEXT

    def _style(self, tag: str, attributes: Mapping[str, str]) -> str:
        names = [f".{name}" for name in attributes.get("class", "").split()] + [f"#{attributes.get('id')}"]
        declared = [self._declared.get(selector, "") for name in names for selector in (name, tag + name)]
        return "".join(";".join([*declared, attributes.get("style", "")]).lower().split())
