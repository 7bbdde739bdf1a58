"""The DokuWiki format of 笈成: `=====` headings, a `<book>` header, `<#/>` clauses and `<F>` formulas."""

import re

from ...regex import regex
from ...text import ENDS, squeeze
from ..model import Document, Paragraph

_HEADER = regex(r"<book>([^<]*)</book>|<menu>[^<]*</menu>", re.DOTALL)
_HEADING = regex(r"(={2,6})(.+?)={2,6}")
_CLAUSE = regex(r"<#[^<>]{0,20}/>")
_ASIDE = regex(r"<([lz])>((?:[^<]|</?j>)*)</\1>")
_MARKUP = regex(r"</?[A-Za-z]{1,8}/?>|\*\*|\\\\|\[\[(?:[^\[\]|]{0,80}\|)?|\]\]")
# How many formulas and methods a chapter holds is a note on its title, not part of it.
_TALLY = regex(r"（[^（）]*[首條条][^（）]*）|。")


def recognises(text: str) -> bool:
    return bool(re.search(r"^<book>|^={4,6}[^=\n]+={4,6}\s*$", text[:2000], re.MULTILINE))


def parse(text: str) -> Document:
    header = _HEADER.search(text)
    fields = dict(re.findall(r"^(\w+)=(.*)$", (header and header[1]) or "", re.MULTILINE))
    if header and header[1]:
        text = re.sub(r"\A\s*======.*======", "", text)
    paragraphs: list[Paragraph] = []
    open_headings: dict[int, str] = {}
    clauses, clause = 0, None
    lines: list[str] = []

    def close() -> None:
        wrapped = "".join(lines)
        lead = re.match(r"\*\*(.+?)\*\*", wrapped)
        if line := squeeze(_MARKUP.sub("", _ASIDE.sub(r"（\2）", _CLAUSE.sub("", wrapped)))):
            paragraphs.append(Paragraph(tuple(open_headings.values()), line, clause, lead=lead and lead[1]))
        lines.clear()

    for line in map(str.strip, _HEADER.sub("\n", text).split("\n")):
        if heading := _HEADING.fullmatch(line):
            close()
            depth, clause = len(heading[1]), None
            open_headings = {level: title for level, title in open_headings.items() if level > depth}
            open_headings[depth] = re.sub(r"^\.?\d+ ?\. ?", "", squeeze(_TALLY.sub("", _MARKUP.sub("", heading[2]))))
            continue
        if _CLAUSE.match(line):
            close()
            clause = clauses = clauses + 1
        elif not line or line == "<F>" or (lines and lines[-1].endswith(tuple(ENDS)) and line[0] not in "」』）"):
            close()
        # A contents list has a name a line, with nothing to part them.
        lines.append(line if len(line) > 12 or line.endswith(tuple(ENDS + "，、")) else line + " ")
    close()
    author = fields.get("作者") or fields.get("作者描述", "")
    title, dynasty, date = (fields.get(name, "").strip() for name in ("書名", "朝代", "年份"))
    return Document(paragraphs, title, author.strip(), dynasty, date=date)
