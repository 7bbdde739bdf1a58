import os
from typing import Annotated

import typer

from ragcore import limits

from .. import inputs, options, output
from ..batch import run_batch

# These are not plain text. Those that cannot be read are refused by name.
_DOCUMENTS = (".docx", ".doc", ".pdf", ".epub", ".html", ".htm", ".xhtml", ".rtf", ".odt", ".wps", ".pages")


def verify(
    text: Annotated[list[str] | None, typer.Argument(metavar="文字", help="引文、文章或文件名；- 表示标准输入")] = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """核对一段文字里的每条引文：属实、有改动、出处不对，还是查无此文。

    \b
    示例：
      tcm verify "《灵枢》曰：“胃不和则卧不安。”"
      tcm verify essay.md
    """
    from ragcore import Library, TcmError, reports
    from ragcore.quotations.verdict import Verdict

    from ..views import verdicts as view

    library = Library()

    def report(verdicts: list[Verdict]) -> None:
        output.write_json(reports.verdicts_json(verdicts)) if as_json else output.show(view.lines(verdicts))

    if batch:
        run_batch(batch, text, library.verify, report, as_json)
    if text and len(text) == 1 and os.path.exists(text[0]):
        essay = _read_essay(text[0])
    elif text and len(text) == 1 and text[0].lower().endswith((".txt", ".md", *_DOCUMENTS)):
        raise TcmError(f"没有这个文件：{text[0]}")
    else:
        essay = inputs.text_argument(text, "要核对的文字或文件")
    report(verdicts := library.verify(essay))
    raise typer.Exit(0 if verdicts and all(verdict.verdict == "verified" for verdict in verdicts) else 3)


def _read_essay(name: str) -> str:
    from pathlib import Path

    from ragcore import TcmError
    from ragcore.books.formats import read_document

    path = Path(name)
    with inputs.opened(name) as file:
        is_rtf = path.is_file() and file.read(5) == b"{\\rtf"
    if is_rtf:
        raise TcmError(f"不支持 RTF 文件：{name}。请另存为 .docx 或纯文本")
    # Text keeps its own marks, since a Markdown `>` makes a quotation.
    if path.suffix.lower() in _DOCUMENTS:
        return "\n".join(read_document(path).lines)
    return inputs.read_text(name, 4 * limits.ESSAY_CHARS)
