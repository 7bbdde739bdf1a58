from typing import Annotated, Any

import typer

from .. import inputs, options, output


def show(
    name: Annotated[
        list[str] | None, typer.Argument(metavar="名称", help="段落 id、条文、篇名、书名、方名、药名或穴名")
    ] = None,
    context: Annotated[int, typer.Option("--context", "-c", min=0, metavar="N", help="连同前后各 N 段")] = 0,
    commentary: Annotated[bool, typer.Option("--commentary", help="附上后世各书的注解")] = False,
    uncorrected: Annotated[bool, typer.Option("--uncorrected", help="显示未经勘误的录入原样")] = False,
    plain: Annotated[bool, typer.Option("--plain", help="每段附上白话和难词的解释（模型所写）")] = False,
    book: options.Books = None,
    select: options.Select = None,
    as_json: options.Json = False,
) -> None:
    """打开原文：段落、条文、篇、目录、方剂、药物或穴位。

    \b
    示例：
      tcm show 伤寒论 96 --commentary
      tcm show 素问·逆调论 --plain
      tcm show 酸枣仁汤
    """
    from ragcore import Library, reports

    from ..views import passages as view

    library, text = Library(), inputs.text_argument(name, "要打开的名称")

    def opened(chosen: str | None) -> dict[str, Any]:
        found = library.show(text, books=book or (), select=chosen, context=context, commentary=commentary)
        return reports.opened_json(found, uncorrected, plain)

    result = opened(select)
    if result["candidates"] and output.is_interactive() and not as_json:
        output.write("这个名称有几种可能：")
        if not (chosen := inputs.choose([(choice["id"], choice["label"]) for choice in result["candidates"]])):
            raise typer.Exit(3)
        result = opened(chosen)
    if as_json:
        output.write_json(result)
    else:
        output.show(view.opened_lines(result), page=True, stderr=result["status"] == "not_found")
    raise typer.Exit(0 if result["status"] == "found" else 3)
