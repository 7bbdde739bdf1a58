from typing import Annotated, Any

import typer

from .. import inputs, options, output
from ..batch import run_batch


def explain(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="文字", help="一个词、一句古文、条文或段落 id；- 表示标准输入")
    ] = None,
    book: options.Books = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """看懂古文：给出处、白话和难词的解释。

    \b
    示例：
      tcm explain 哕
      tcm explain "项背强几几，反汗出恶风"
      tcm explain 伤寒论 12
    """
    from ragcore import Library, reports

    from ..views import explained as view

    library = Library()

    def explained(words: str) -> dict[str, Any]:
        return reports.explained_json(words, library.explain(words, books=book or ()))

    def report(result: dict[str, Any]) -> None:
        if as_json:
            return output.write_json(result)
        output.show(view.lines(result), page=not batch, stderr=result["status"] == "not_found" and not batch)

    if batch:
        run_batch(batch, text, explained, report, as_json)
    report(result := explained(inputs.text_argument(text, "要解释的文字")))
    raise typer.Exit(0 if result["status"] == "found" else 3)
