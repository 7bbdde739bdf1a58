"""The program: its commands, and how it starts and ends."""

import gc
import os
import sys
from typing import Annotated

import typer

from ragcore import TcmError, __version__

from .commands import ask, books, chat, config, explain, ingest, mcp, search, show, verify
from .output import prepare_streams, warn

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


def run() -> None:
    # Start-up makes many objects and no garbage; collecting meanwhile costs a sixth of a cold question.
    gc.set_threshold(500_000, 20, 20)
    # The matrices here are tiny, and a pool of threads for them takes longer to start than they do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    code = _exit_code()
    # Everything is on disk by now, and unloading Chroma would take another tenth of a second.
    os._exit(code)


def _exit_code() -> int:
    try:
        try:
            app(prog_name="tcm")
        finally:
            sys.stdout.flush()
    except SystemExit as finished:
        return finished.code if isinstance(finished.code, int) else 1
    except TcmError as error:
        warn(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except OSError as error:
        warn(f"{error.filename or ''} {error.strerror or error}".strip())
        return 1
    except MemoryError:
        warn("内存不足")
        return 1
    return 0
