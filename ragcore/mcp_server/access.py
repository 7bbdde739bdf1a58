"""The bearer token that keeps the machine's other users and programs away from the HTTP server."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..errors import UsageError

TOKEN_VARIABLE, TOKEN_FILE = "TCM_MCP_TOKEN", "mcp-token"


def find_token(home: Path) -> tuple[str, str | None]:
    """The token and where it is kept. A read-only home keeps none, so there it lasts for this run only."""
    if token := os.environ.get(TOKEN_VARIABLE, "").strip():
        if not (token.isascii() and token.isprintable()):
            raise UsageError(f"{TOKEN_VARIABLE} 只能含 ASCII 字符")
        return token, TOKEN_VARIABLE
    path, token = home / TOKEN_FILE, secrets.token_urlsafe(32)
    with suppress(OSError):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(token)
    try:
        kept = path.read_text("ascii").strip()
    except (OSError, ValueError):
        return token, None
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise UsageError(f"别的用户也能读写 {path}。请删除它，下次启动会生成新的令牌")
    return (kept, str(path)) if kept else (token, None)


def requiring(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.strip().encode(), token.encode()):
                message = f"需要 Authorization: Bearer 令牌；令牌见 TCM_HOME/{TOKEN_FILE} 或 {TOKEN_VARIABLE}"
                return await JSONResponse({"error": message}, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        await app(scope, receive, send)

    return guarded
