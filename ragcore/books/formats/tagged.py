"""The `<目录>` / `<篇名>` format of the xiaopangxia collection: hard-wrapped, with `\\x…\\x` subheadings."""

import re
from collections.abc import Iterator

from ...regex import regex
from ...text import squeeze
from ...text.sentences import ends_sentence
from ..formulas import is_directions, is_ingredients
from ..losses import DROPS_CHARACTERS
from ..model import Document, Paragraph
from .captions import clause_number
from .clauses import number_clauses

_SECTION = regex(r"^(?:<目录>(.*)\s*)?^<篇名>(.*)$", re.MULTILINE)
_FIELD = regex(r"^(书名|作者|朝代|年份)：(.*)$", re.MULTILINE)
_NOISE = regex(r"\\r[^\n\\]{0,80}\\p[^\n\\]{0,80}\\r|^(?:属性|内容)：|<目录>", re.MULTILINE)
_MARKUP = regex(r"\\[a-z]|@{2,}|<\d+>")
_LEAD = regex(r"(?:方用)?\\x(.{1,40}?)\\x")
_OPENER = regex(r"\\x|@@|【|〔.{2,3}〕|○|又方|方剂：|组成：|方歌：")
_ENTRY = regex(r"\\x.{1,12}\\x(?:[：（ ]|$)")
_ONLY_DRUGS = regex(r"(?:[^（），。：【]|（[^（）]*）)+")
_VERSE = regex(r"(?:\w{7} ){1,3}\w{7}")


def recognises(text: str) -> bool:
    return "<篇名>" in text[:2000]


def parse(text: str) -> Document:
    parts = _SECTION.split(text.replace("∶", "："))
    fields: dict[str, str] = {}
    paragraphs = list(_paragraphs((), parts[0]))
    for parents, title, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        section = tuple(filter(None, map(squeeze, [*(parents or "").split("\\"), _MARKUP.sub("", title)])))
        if not fields and "书名：" in body[:200]:
            fields = {name: squeeze(value) for name, value in _FIELD.findall(body)}
            section, body = (), _FIELD.sub("", body)
        paragraphs += _paragraphs(section, body)
    paragraphs = list(number_clauses(paragraphs))
    title, author, dynasty, date = (fields.get(name, "") for name in ("书名", "作者", "朝代", "年份"))
    return Document(paragraphs, title, author, dynasty, DROPS_CHARACTERS, date=date)


def _paragraphs(section: tuple[str, ...], body: str) -> Iterator[Paragraph]:
    # Each line ends in one space; a further one stands for a dropped character or parts two drugs.
    lines = [line.removesuffix(" ") for line in _NOISE.sub("", body).split("\n") if line.strip()]
    lengths = sorted(map(len, lines))
    width = max(lengths[len(lengths) * 3 // 4], 24) if lines else 0
    start, marked = 0, False
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else None
        # A labelled list may have as little as one drug a line.
        labelled = lines[start].lstrip().startswith("组成：")
        if following and labelled and not ends_sentence(line) and _ONLY_DRUGS.fullmatch(following):
            continue
        if following and not _ends_paragraph(line, following, lines[index - 1] if index else "", width):
            continue
        # Only a list runs on past a short line, and there the line's end parted two drugs.
        parts = (
            part + " " * (len(part) < width - 6 and (labelled or " " in part.strip()))
            for part in lines[start : index + 1]
        )
        joined, start = "".join(parts), index + 1
        lead = _LEAD.match(joined.lstrip())
        marked = marked or joined.startswith("@@")
        if text := squeeze(_MARKUP.sub("", joined) if "\\" in joined or "@" in joined or "<" in joined else joined):
            yield Paragraph(section, text, lead=lead[1] if lead else "" if marked else None)
            marked = False


def _ends_paragraph(line: str, following: str, preceding: str, width: int) -> bool:
    line, following = line.strip(), following.strip()
    if following[0] in "，。、；：）》”〕" or line.count("\\x") % 2:
        return False
    if line[-1] in "）)" and clause_number(following):
        return True
    if ends_sentence(line):
        return following[0] != "（"
    if line.endswith(("\\x", "@@")):
        return line.startswith(("\\x", "@@")) or len(line) < width - 4
    short = len(line) < width - 6
    if _OPENER.match(following) and (short or following[0] != "\\" or line[-1] == "）" or _ENTRY.match(following)):
        return True
    if _VERSE.fullmatch(line):
        return True
    if line[-1] in "，、；【" or following[0] == "（" or line.endswith("】"):
        return False
    if is_directions(following) and (line[-1] == "）" or is_ingredients(line)):
        return True
    if not short:
        return line[-1] == "）" and is_ingredients(line) != is_ingredients(following) and len(following) > 12
    if line[-1] in "）：》" or is_ingredients(line) or is_ingredients(following):
        return not (is_ingredients(line) and is_ingredients(following))
    if len(preceding) < width - 6 or ends_sentence(preceding.rstrip()):
        # A short line that opens a paragraph is a line of its own.
        return True
    # A stub is either text wrapped twice, which runs on at full width, or what is left of a lost line end,
    # where a new (once indented, so shorter) paragraph follows. Joining the second kind would invent a sentence.
    return len(following) < min(len(preceding), width) - (len(line) > 6) * 4
