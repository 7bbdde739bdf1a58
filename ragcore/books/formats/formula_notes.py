"""A note on one formula, with 组成 and 用法 as headings or labels, in the shape in which books print a formula."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from ...regex import regex
from ...text.formula_names import is_formula_name, name_key
from ..formulas import is_ingredients
from ..model import Paragraph
from .records import drugs_in, field_line, role

_FIELDS = ("ingredients", "herb", "directions", "uses", "actions", "cautions", "source")
_LABEL = regex(r"[【〔\[](\w{2,6})[】〕\]][：:]? ?|(\w{2,6})(?:[：:] ?|$)")


def gathered(paragraphs: list[Paragraph], title: str) -> list[Paragraph]:
    """`title` names the formula where no heading does."""
    found: list[Paragraph] = []
    for section, members in groupby(paragraphs, _own_section):
        run = list(members)
        name = re.sub(r"^[\d一二三四五六七八九十]*[\W_]+|^\d+|[（(].*", "", section[-1] if section else title).strip()
        is_note = is_formula_name(name_key(name), rare=True) and any(_field(p)[0] in _FIELDS[:2] for p in run)
        found += _recipe(name, section, run) if is_note else run
    return found


def _own_section(paragraph: Paragraph) -> tuple[str, ...]:
    section = paragraph.section
    return section[:-1] if section and role(section[-1]) in _FIELDS else section


def _field(paragraph: Paragraph) -> tuple[str, str, str]:
    """The field that a paragraph opens or stands under: its role, its label, and the text."""
    if (label := _LABEL.match(paragraph.text)) and role(name := label[1] or label[2]) in _FIELDS:
        return role(name), name, paragraph.text[label.end() :]
    if paragraph.section != _own_section(paragraph):
        return role(paragraph.section[-1]), paragraph.section[-1], paragraph.text
    return "", "", paragraph.text


def _recipe(name: str, section: tuple[str, ...], run: list[Paragraph]) -> Iterator[Paragraph]:
    """Nothing changes its place. The name comes first, the drugs share a line, and a heading becomes a label."""
    yield Paragraph(section, name, page=run[0].page, lead=name)
    drugs: list[str] | None = None
    last_label = ""
    for paragraph in run[run[0].text == name :]:
        kind, label, text = _field(paragraph)
        # A numbered list of drugs is no run of clauses.
        paragraph = replace(paragraph, section=section, clause=None)
        if (kind in _FIELDS[:2] or (drugs is not None and not kind)) and (not text or _is_list(text, bool(kind))):
            drugs = [*(drugs or ()), *drugs_in(re.sub(r"^\d+\. ", "", text))]
            continue
        if drugs:
            yield paragraph.with_text(" ".join(drugs))
        needs_label = text and paragraph.text == text and label and label != last_label
        yield paragraph.with_text(field_line(label, text)) if needs_label else paragraph
        drugs, last_label = None, label
    if drugs:
        yield Paragraph(section, " ".join(drugs), page=run[-1].page)


def _is_list(text: str, is_labelled: bool) -> bool:
    drugs = drugs_in(text)
    return is_ingredients(" ".join(drugs)) or (
        is_labelled and "。" not in text[:-1] and max(map(len, drugs), default=0) < 12
    )
