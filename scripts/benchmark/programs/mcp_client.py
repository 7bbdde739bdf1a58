"""Starts `tcm mcp`, calls one tool for each line of stdin, and prints a line when it returns.

mcp_client.py stdio|http TOOL PARAMETER
"""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mcp import Client, StdioServerParameters

_SERVE = ["-m", "tcm_cli", "mcp"]


@contextmanager
def _server(transport: str) -> Iterator[StdioServerParameters | str]:
    if transport == "stdio":
        yield StdioServerParameters(command=sys.executable, args=_SERVE, env=dict(os.environ))
        return
    command = [sys.executable, *_SERVE, "--http", "--no-auth", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stderr
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()


async def main(transport: str, tool: str, parameter: str) -> None:
    with _server(transport) as server:
        async with Client(server) as client:
            for line in sys.stdin:
                if (result := await client.call_tool(tool, {parameter: line.strip()})).is_error:
                    raise RuntimeError(result.content)
                print(flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
