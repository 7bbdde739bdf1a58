"""The commands, as typer parses them."""

from typing import Annotated

import typer

from ragcore import __version__

from .commands import ask, books, chat, config, explain, ingest, mcp, search, show, verify

EXAMPLES = """\b
示例：
  tcm ingest                 下载并导入 40 部古籍
  tcm ask "失眠怎么治"
  tcm show 伤寒论 96
  tcm verify "《素问》曰：“胃不和则卧不安。”"
"""

app = typer.Typer(
    name="tcm",
    help="用日常的话问中医古籍，得到有出处、可核对的原文。",
    epilog=EXAMPLES,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
READING = (ask.ask, chat.chat, search.search, show.show, explain.explain, verify.verify)
for command in (*READING, ingest.ingest, books.books, books.remove, config.config, mcp.mcp):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tcm {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="显示版本", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass
