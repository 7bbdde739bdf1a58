"""Markdown's marks as Chinese writers and note-taking programs use them, put so that the parser loses nothing."""

import re

from ...regex import regex
from .blocks import LINKED_MARK

# A Chinese keyboard gives #标题 or a full-width space, and stray indentation would turn a heading into code.
_LOOSE_HEADING = regex(r"^[^\S\n]*+(#{1,6})(?:[^\S\n]+|(?=[\u3400-\u9fff《](?![^\n#]{0,20} #)))", re.MULTILINE)
# With the indented lines that continue it.
_FOOTNOTE = regex(rf"^ {{0,3}}{LINKED_MARK}[:：](?P<text>.*(?:\n{{1,2}}(?:\t| {{2,}})\S.*)*)", re.MULTILINE)
_INLINE_NOTE = regex(r"\^\[([^\[\]\n]{1,1000})\]")
_COMMENT = regex(r"(?<![\d%])%%([^%]{0,5000})%%")
_EMBEDDED = regex(r"!\[\[[^\[\]\n]{1,200}\]\]")
_WIKI_LINK = regex(r"\[\[([^\[\]\n]{1,200})\]\]")
_BLOCK_ID_OR_CALLOUT = regex(r" \^[A-Za-z0-9-]{4,}$|(?<=>) ?\[![\w-]{1,20}\][+-]?", re.MULTILINE)
# These never mean markup in a note, and would swallow what follows.
_RAW_TAG = regex(r"<(?=/?(?:title|textarea|xmp|plaintext)\b)", re.IGNORECASE)

_MARK = regex(r"(?<!\\)(\*+|~~|_+|==|\^)")
_AFTER_NUMBER = regex(r"[\d一二三四五六七八九十半](?:[克g钱两片次丸]|毫升|m[lg])?\Z")
_BEFORE_NUMBER = regex(r"[\d一二三四五六七八九十半]")
# CommonMark does not close these between full-width punctuation and a letter, as in **主治：**咳逆.
_PAIRED = {r"\*\*": r"\1", "==": r"\1", "~~": r"<del>\1</del>"}
_SUPERSCRIPT = regex(r"(?<![\\\[])\^([^\s^\\]{1,8})\^")


def prepared_text(text: str) -> str:
    """Before the text is parsed into blocks."""
    notes: list[str] = []

    def moved(match: re.Match[str]) -> str:
        notes.append(f"\n\n[^inline-{len(notes)}]: {match[1]}")
        return f"[^inline-{len(notes) - 1}]"

    text = _INLINE_NOTE.sub(moved, text) + "".join(notes)
    text = _FOOTNOTE.sub(lambda match: f"\n[^{match['linked']}]: {' '.join(match['text'].split())}\n", text)
    text = _COMMENT.sub(lambda match: f"<del>{' '.join(match[1].split())}</del>", text)
    text = _WIKI_LINK.sub(_link_text, _EMBEDDED.sub(" <img> ", _BLOCK_ID_OR_CALLOUT.sub("", text)))
    # Or the parser takes a note's mark for a link, and the note for its address.
    return _LOOSE_HEADING.sub(r"\1 ", _RAW_TAG.sub("&lt;", text).replace("[^", "&#91;&#94;"))


def prepared_inline(text: str) -> str:
    """One paragraph, before its emphasis is parsed."""
    opened: set[str] = set()

    def kept_between_numbers(match: re.Match[str]) -> str:
        mark, before = match[0], text[max(match.start() - 3, 0) : match.start()]
        # 3~~6克 and 2*3片, unless it closes what was opened before, as in ~~9~~3克.
        if mark not in opened and _AFTER_NUMBER.search(before) and _BEFORE_NUMBER.match(text, match.end()):
            return "".join(f"\\{character}" for character in mark)
        opened.symmetric_difference_update({mark})
        return mark

    prepared = _SUPERSCRIPT.sub(r"<sup>\1</sup>", _MARK.sub(kept_between_numbers, text))
    for mark, replacement in _PAIRED.items():
        prepared = re.sub(rf"{mark}(?=\S)((?:(?!{mark})[^\n`]){{1,200}})(?<=[^\s\\]){mark}", replacement, prepared)
    return prepared


def _link_text(link: re.Match[str]) -> str:
    """[[本草/麻黄]] and [[麻黄#主治|麻黄]] both show 麻黄."""
    target, _, shown = link[1].partition("|")
    return shown or target.rpartition("/")[2].replace("#", " ").strip()
