from typing import Annotated

import typer

from .. import options, output


def ingest(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[路径]...", help="文件或文件夹；不填则是默认的 40 部古籍")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="导入全部六百余部古籍；中断后再运行即可接着导入")] = False,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="文本文件的编码（通常能自动识别）")] = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="由书库重建索引：修复损坏，或更换 --embedder")] = False,
    embedder: options.Embedder = None,
    as_json: options.Json = False,
) -> None:
    """导入古籍：txt、Markdown、HTML、EPUB、Word、PDF，CSV、Excel、JSON 的方剂表，或整个文件夹。

    \b
    示例：
      tcm ingest
      tcm ingest --all
      tcm ingest ~/医书 笔记.md
    """
    from ragcore import Library, reports

    from ..views import library as view

    with output.progress() as update:
        report = Library(embedder=embedder).ingest(
            *paths or (), everything=everything, encoding=encoding, rebuild=rebuild, progress=update
        )
    result = reports.ingest_json(report)
    if problems := view.ingest_problems(result):
        output.show(problems, stderr=True)
    output.write_json(result) if as_json else output.show(view.ingest_summary(result))
    raise typer.Exit(int(bool(report.failed)))
