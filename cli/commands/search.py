from typing import Annotated, Any

import typer

from .. import inputs, options, output
from ..batch import run_batch


def search(
    query: Annotated[list[str] | None, typer.Argument(metavar="词句", help="- 表示从标准输入读取")] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="列出几段（默认 10；--exact 默认全部）")] = None,
    book: options.Books = None,
    dynasty: options.Dynasty = None,
    genre: options.Genre = None,
    author: options.Author = None,
    years: options.Years = None,
    exact: Annotated[bool, typer.Option("--exact", help="列出原词的每一处，由古到今，并按书计数")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="显示改写后的检索词和每段的得分构成")] = False,
    as_json: options.Json = False,
    batch: options.Batch = None,
    embedder: options.Embedder = None,
    reranker: options.Reranker = None,
) -> None:
    """检索段落，按切题程度排序。

    \b
    示例：
      tcm search 盗汗 --dynasty 清 --explain
      tcm search 中风 --genre 医案 --years 1700-1800
      tcm search --exact 治未病
    """
    from ragcore import Library, reports
    from ragcore.question.shelves import Limit

    from ..views import search as view

    library = Library(embedder=embedder, reranker=reranker)
    limit = Limit(dynasty=dynasty, genre=genre, author=author, years=years)

    def find(text: str) -> dict[str, Any]:
        if exact:
            return reports.occurrences_json(text, library.occurrences(text, top=top, books=book or (), **limit))
        return reports.search_json(library.search(text, top=top or 10, books=book or (), **limit), explain)

    def report(found: dict[str, Any]) -> None:
        if as_json:
            output.write_json(found)
        elif found["passages"]:
            output.show(view.lines(found), page=not batch)
        else:
            output.warn("没有找到。")

    if batch:
        run_batch(batch, query, find, report, as_json)
    report(found := find(inputs.text_argument(query, "要查的词句")))
    raise typer.Exit(0 if found["passages"] else 3)
