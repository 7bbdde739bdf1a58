from typing import Annotated

import typer

from ragcore import TcmError, UsageError

from .. import output

# Chroma's server and vLLM both take 8000.
DEFAULT_PORT = 8765


def mcp(
    http: Annotated[bool, typer.Option("--http", help="改用 HTTP，只监听本机（默认用标准输入输出）")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help=f"HTTP 端口（默认 {DEFAULT_PORT}；0 表示任选）")
    ] = None,
    curator: Annotated[
        list[str] | None, typer.Option(metavar="文件夹", help="允许导入、移除这个文件夹里的书，可重复（默认只读）")
    ] = None,
    no_auth: Annotated[bool, typer.Option("--no-auth", help="HTTP 不要令牌，本机任何用户都能调用")] = False,
) -> None:
    """作为 MCP 服务器，把书库提供给其他智能体。

    \b
    示例：
      tcm mcp
      tcm mcp --http --curator ~/医书
    """
    import signal
    import sys
    from importlib.util import find_spec

    if (port is not None or no_auth) and not http:
        raise UsageError("--port 和 --no-auth 要与 --http 同用")
    if find_spec("mcp") is None:
        raise TcmError('tcm mcp 需要 MCP SDK。请在 tcm 的源码文件夹里运行：pip install ".[mcp]"')

    from ragcore import Library
    from ragcore.mcp_server.access import find_token
    from ragcore.mcp_server.server import build_server, serve_http, serve_stdio

    library = Library()
    server = build_server(library, curator or ())
    if http:
        token, kept = (None, None) if no_auth else find_token(library.store.home)
        where = f"令牌见 {kept}" if kept else f"本次的令牌是 {token}"
        access = f"请求须带 Authorization: Bearer 令牌；{where}" if token else "没有令牌：本机任何用户都能调用。"
        port = DEFAULT_PORT if port is None else port
        return serve_http(server, port, lambda url: output.warn(f"正在监听 {url}\n{access}"), token=token)
    if sys.stdin.isatty():
        output.warn("正在标准输入上等待 MCP 客户端。这条命令通常由客户端启动；按 Ctrl-C 退出。")
    # The SDK reads stdin in a thread that an interrupt cannot wake. The store survives a sudden end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve_stdio(server)
