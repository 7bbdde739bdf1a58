from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from .. import inputs, options, output
from ..batch import run_batch

if TYPE_CHECKING:
    from ragcore.agent.events import Event
    from ragcore.answers.answer import Answer

EXIT_CODES = {"answered": 0, "direct": 0, "abstained": 3, "ambiguous": 3, "emergency": 4}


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

    from ..answering import Screen
    from ..views import answer as view

    choice = ModelChoice(provider, base_url, model, context=context, timeout=timeout)
    library = Library(embedder=embedder, reranker=reranker, model=choice, offline=offline)
    limit = Limit(dynasty=dynasty, genre=genre, author=author, years=years)
    as_text = not as_json and format == Format.text
    screen = Screen(trace, live_text=as_text and not batch)

    def events(text: str, chosen: str | None = select) -> Iterator[Event]:
        return library.stream(text, books=book or (), select=chosen, max_steps=max_steps, **limit)

    def report(answer: Answer) -> None:
        if as_text:
            return screen.finish(answer)
        screen.warn_of_setup(answer)
        if as_json:
            return output.write_json(answer.to_json())
        if format == Format.markdown:
            return output.write(view.markdown(answer))
        if format in (Format.gbt, Format.bibtex):
            from ragcore.answers.bibliography import NO_IMPRINT, references_of

            for text in [*view.beside_table(answer), *[NO_IMPRINT.text] * bool(answer.citations)]:
                output.warn(text)
            return output.write(references_of(answer, format))
        # A warning, or the reason for an empty table, has no cell to stand in.
        for text in view.beside_table(answer):
            output.warn(text)
        output.write(view.csv(answer))

    if batch and library.endpoint:
        # Each question's events are kept until its turn, so that traces do not interleave.
        run_batch(batch, question, lambda t: list(events(t)), lambda e: report(screen.follow(e)), as_json, jobs)
    elif batch:
        run_batch(batch, question, lambda text: screen.follow(events(text)), report, as_json)
    text = inputs.text_argument(question, "问题")
    answer = screen.follow(events(text))
    if answer.candidates and output.is_interactive() and not as_json:
        output.write(answer.text)
        if not (chosen := inputs.choose([(candidate.id, candidate.label) for candidate in answer.candidates])):
            raise typer.Exit(EXIT_CODES[answer.status])
        answer = screen.follow(events(text, chosen))
    report(answer)
    raise typer.Exit(EXIT_CODES[answer.status])
