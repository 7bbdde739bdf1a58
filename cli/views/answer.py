"""An answer, for a terminal or as Markdown."""

import re
from collections.abc import Iterator

from ragcore.answers.answer import Answer, Block, Citation
from ragcore.answers.tables import ShownTable
from ragcore.books.editorial import editorial_spans
from ragcore.notes import Note

from ..output import Line, line
from .passages import candidate_lines, note_lines

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&]")
_ROUTINE_NOTES = (
    *("see_doctor", "old_measures", "corrected", "front_matter", "withheld", "doses_left_out"),
    *("usage", "method", "catalog", "tradition", "reference", "damaged"),
)


def lines(answer: Answer, shown: int = 0, hint: str = "tcm show ID 可打开原文") -> Iterator[Line]:
    """Without the first `shown` blocks, which are on the screen already."""
    for index, block in list(enumerate(answer.blocks))[shown:]:
        if not block.aside:
            yield from block_lines(block, index, answer.mode, "bold red" if answer.status == "emergency" else "")
    yield from candidate_lines([(candidate.id, candidate.label) for candidate in answer.candidates])
    if answer.citations or answer.notes:
        yield line()
    aside = {block.n for block in answer.blocks if block.aside} - {b.n for b in answer.blocks if not b.aside}
    for citation in (citation for citation in answer.citations if citation.n not in aside):
        also = f"  又见{_titles(citation)}" if citation.also_in else ""
        yield Line([(f"[{citation.n}] ", "cyan"), (citation.address, ""), (f"  {citation.passage.id}{also}", "dim")])
    if others := [f"[{citation.n}] {citation.passage.id}" for citation in answer.citations if citation.n in aside]:
        yield line(f"另有引文未列出：{'  '.join(others)}", "dim")
    # One footer: what may harm stands out, and the rest runs on.
    on_screen = (Note(note.kind, answer.screen_notes.get(note.kind, note.text)) for note in answer.notes)
    notes = [note for note in on_screen if note.text and not _is_only_on(aside, note.text)]
    grave = [note for note in notes if note.kind not in _ROUTINE_NOTES]
    yield from note_lines([(note.kind, note.text) for note in grave])
    routine = "".join(note.text for note in notes if note not in grave)
    assurance = f"{_assurance(answer)} · {hint}" if answer.citations else ""
    if routine or assurance:
        yield line("注：" * bool(routine) + routine + assurance, "dim")


def _is_only_on(numbers: set[int | None], note: str) -> bool:
    """Whether a note such as `[2][3] 的录入本疑有缺字` concerns none but these quotations."""
    cited = re.findall(r"\[(\d+)]", note.partition(" ")[0]) if note.startswith("[") else []
    return bool(cited) and set(map(int, cited)) <= numbers


def markdown(answer: Answer) -> str:
    parts = [f"## {_escaped(' '.join(answer.question.split()))}"]
    for block in answer.blocks:
        text = _escaped(block.text)
        if block.kind == "quote":
            text = "> " + _escaped(block.before) + text.replace("\n", "  \n> ") + "……" * block.cut[1] + f"[^{block.n}]"
        elif block.kind == "table" and answer.table:
            text = _markdown_table(answer.table)
        parts.append(f"### {text}" if block.kind == "heading" else text)
    parts.append("\n".join(f"- `{candidate.id}` {_escaped(candidate.label)}" for candidate in answer.candidates))
    parts.append("\n".join(f"- 注：{_escaped(note.text)}" for note in answer.notes))
    parts.append("\n".join(map(_footnote, answer.citations)))
    return "\n\n".join(filter(None, parts))


def block_lines(block: Block, index: int, mode: str, style: str = "") -> Iterator[Line]:
    if block.kind == "quote":
        parts = [(block.before, "dim"), *_with_editors_apart(block.text), (block.after, "cyan"), (block.credit, "dim")]
        yield Line(parts, 4 if mode == "model" else 2)
    elif block.kind == "heading":
        yield from [line()] * bool(index)
        yield line(block.text, "bold")
    elif block.kind == "warning":
        yield line(block.text, "bold red")
    elif block.kind == "table":
        yield from [line()] * bool(index)
        yield line(block.text)
    elif block.kind in ("statement", "remark"):
        yield line(block.text, "green", 2)
    else:
        yield line(block.text, style)


def _with_editors_apart(quotation: str) -> Iterator[tuple[str, str]]:
    done = 0
    for start, end in editorial_spans(quotation):
        yield from ((quotation[done:start], ""), (f"〔校：{quotation[start:end].strip('（）()〔〕，,。；')}〕", "dim"))
        done = end
    yield quotation[done:], ""


def _markdown_table(table: ShownTable) -> str:
    grid = [table.columns.values(), ["---"] * len(table.columns), *map(table.cells, table.rows)]
    return "\n".join(f"| {' | '.join(map(_escaped, cells))} |" for cells in grid)


def csv(answer: Answer) -> str:
    """The answer's table or, where it has none, its citations."""
    columns = {"n": "编号", "book": "书名", "section": "篇章", "quote": "引文"}
    rows = [citation.to_json() for citation in answer.citations]
    return (answer.table or ShownTable(columns, rows, len(rows))).to_csv()


def beside_table(answer: Answer) -> list[str]:
    opening = [block.text for block in answer.blocks if block.kind in ("warning", "text")]
    return [*opening, *(f"注：{note.text}" for note in answer.notes)]


def _titles(citation: Citation) -> str:
    return "".join(f"《{other.book.title}》" for other in citation.also_in[:2]) + "等" * (len(citation.also_in) > 2)


def _assurance(answer: Answer) -> str:
    return "引文均与原文一致 · " + ("解说由模型写成" if answer.mode == "model" else "摘录模式")


def _footnote(citation: Citation) -> str:
    book = citation.passage.book
    author = "·".join(filter(None, [book.dynasty, book.author]))
    return (
        f"[^{citation.n}]: {_escaped(f'{author}{citation.address}，{book.edition}')}。`tcm show {citation.passage.id}`"
    )


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)
