from enum import StrEnum
from typing import Annotated

import typer

from .. import options


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    csv = "csv"
    gbt = "gbt"
    bibtex = "bibtex"


def ask(
    question: Annotated[list[str] | None, typer.Argument(metavar="问题", help="- 表示从标准输入读取")] = None,
    book: options.Books = None,
    dynasty: options.Dynasty = None,
    genre: options.Genre = None,
    author: options.Author = None,
    years: options.Years = None,
    select: options.Select = None,
    trace: options.Trace = False,
    format: Annotated[
        Format, typer.Option(help="markdown 带脚注，便于放进笔记；csv 可用 Excel 打开；gbt、bibtex 是参考文献")
    ] = Format.text,
    as_json: options.Json = False,
    batch: options.Batch = None,
    max_steps: Annotated[int | None, typer.Option(min=1, max=50, metavar="N", help="最多几步（默认 8）")] = None,
    provider: options.Provider = None,
    base_url: options.BaseUrl = None,
    model: options.Model = None,
    context: options.Context = None,
    timeout: options.Timeout = None,
    offline: options.Offline = False,
    jobs: Annotated[int, typer.Option(min=1, max=32, metavar="N", help="用模型时，--batch 同时问几条（默认 4）")] = 4,
    embedder: options.Embedder = None,
    reranker: options.Reranker = None,
) -> None:
    """提问，得到带出处的原文。

    \b
    示例：
      tcm ask "失眠怎么治"
      tcm ask "桂枝汤的组成" --book 伤寒论
      tcm ask "失眠怎么治" --provider deepseek
      tcm ask --json --batch questions.txt
    """
    from ragcore import Library
    from ragcore.question.shelves import Limit
    from ragcore.settings import ModelChoice

    from ..asking import Asking

    choice = ModelChoice(provider, base_url, model, context=context, timeout=timeout)
    library = Library(embedder=embedder, reranker=reranker, model=choice, offline=offline)
    limit = Limit(dynasty=dynasty, genre=genre, author=author, years=years)
    asking = Asking(library, as_json, trace, format, book or (), select, max_steps, limit)
    if batch:
        asking.many(batch, question, jobs)
    raise typer.Exit(asking.one(question))
