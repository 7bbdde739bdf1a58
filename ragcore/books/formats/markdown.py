"""Markdown, by way of HTML, which it may also contain."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from ...errors import UnreadableError
from ...regex import regex
from ...text import fold
from ..model import Document
from .blocks import BODY, Block
from .html import read_page, with_unclosed_as_text
from .html_reader import Shared
from .json_records import record_of
from .markdown_marks import prepared_inline, prepared_text
from .outline import build
from .records import field_line

# Below this depth the parser drops text without a word.
DEEPEST = 100
# Its inline rules take quadratic time within one token.
_INLINE_CHARS = 2_000

_FRONT_MATTER = regex(r"\s*---[ \t]*\n(\s*[\w-]+ ?[:：].{0,5000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = regex(r"^ *([\w-]+) ?[:：](.*)$", re.MULTILINE)
_FIELD_NAMES = {"书名": "title", "标题": "title", "方名": "title", "作者": "author", "朝代": "dynasty"}
_ADDRESS = regex(r"[#:]|^\.{0,2}/|[A-Za-z]/|\.[A-Za-z]{2,5}$|^$")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """[附子](9克) is no link, and would lose its dose as one."""
        return bool(_ADDRESS.search(url))


def parse(text: str) -> Document:
    fields: dict[str, Any] = {}
    if (header := _FRONT_MATTER.match(text)) and (fields := _front_matter(header[1])):
        text = text[header.end() :]
    # Indentation in a Chinese book opens a paragraph, not code.
    markdown = _Parser("js-default", {"html": True, "breaks": True, "maxNesting": DEEPEST}).disable("code")
    markdown.core.ruler.before("inline", "prepare", _prepare)
    shared = Shared()
    page = read_page(markdown.render(with_unclosed_as_text(prepared_text(text))), shared, soft_breaks=True)
    about = {_FIELD_NAMES.get(fold(name), fold(name)): _first(value) for name, value in fields.items()}
    title, author, dynasty = (about.get(name, "") for name in ("title", "author", "dynasty"))
    return build([*_properties(fields), *page.blocks, *page.notes], title, author, dynasty, shared.omitted)


def _front_matter(text: str) -> dict[str, Any]:
    """Its fields; none if it is only prose between two rules."""
    try:
        # An alias can make a few lines unfold without bound.
        fields = None if re.search(r"[\s\[,]\*\w", text) else yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        fields = {name: value.strip(" \t\"'[]") for name, value in _FIELD.findall(text)}
    is_data = any(name.isascii() or fold(name) in _FIELD_NAMES for name in fields) or record_of(fields, "方")
    return fields if is_data else {}


def _first(value: Any) -> str:
    """A title may be given in each script, and authors as a list."""
    if isinstance(value, dict):
        values = list(map(_first, value.values()))
        return next((text for text in values if not text.isascii()), "".join(values[:1]))
    return "、".join(map(_first, value)) if isinstance(value, list) else str(value)


def _properties(fields: dict[str, Any]) -> list[Block]:
    """A formula that is kept in the front matter."""
    if not (record := record_of(fields, "方")):
        return []
    others = (field_line(name, text) for name, text in record.fields if name not in ("tags", "aliases"))
    return [Block(line, BODY) for line in (f"组成：{' '.join(record.drugs)}", *others)]


def _prepare(state: StateCore) -> None:
    state.tokens = [prepared for token in state.tokens for prepared in _prepared(token)]


def _prepared(token: Token) -> Iterator[Token]:
    if token.level >= DEEPEST - 1:
        raise UnreadableError("列表或引用嵌套太深；请另存为纯文本后再导入")
    if token.type == "list_item_open" and token.info:
        # The number as written, which may be a clause's.
        token.attrSet("value", token.info)
    if token.type != "inline":
        yield token
        return
    text, start = prepared_inline(token.content), 0
    while start < len(text):
        end = start + _INLINE_CHARS
        if end < len(text):
            end = max(text.rfind(mark, start, end) for mark in "\n。") + 1 or end
        yield Token("inline", "", 0, content=text[start:end], children=[])
        start = end
