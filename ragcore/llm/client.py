"""One HTTP exchange with the server, through the `openai` client."""

import os
import time
from concurrent.futures import Future
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from msgspec import Struct

from .. import network
from .endpoint import Endpoint
from .faults import ModelError

_MOST_BYTES = 2_000_000
_CONNECT_SECONDS = 5


class Response(Struct, frozen=True):
    status: int
    body: str
    retry_after: float = 0


class Client:
    """It may be shared between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        # The features that this server has refused, so that later questions do not try them again.
        self.refused: set[str] = set()
        # Left to itself the client would send OPENAI_API_KEY, and OpenAI's other variables, to any address.
        key = endpoint.api_key or "none"
        custom = (line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
        self._headers: dict[str, Any] = {
            name: openai.omit for name in custom if name.lower() not in ("", "authorization")
        }
        self._headers["Authorization"] = f"Bearer {key}"
        local = urlsplit(endpoint.base_url).hostname in ("localhost", "127.0.0.1", "::1")
        try:
            transport = None if local else network.transport(endpoint.base_url)
            http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not local, transport=transport)
            self._openai = openai.OpenAI(
                api_key=key, base_url=endpoint.base_url, organization="", project="", max_retries=0, http_client=http
            )
        except (ImportError, ValueError, httpx2.InvalidURL) as error:
            raise ModelError("无法建立连接。请检查 --base-url 和代理设置", needs_user=True) from error

    def post(self, messages: list[Any], options: dict[str, Any], seconds: float) -> Response:
        """Raises TimeoutError after `seconds` in all, even if the server keeps sending keep-alive blanks."""
        result: Future[Response] = Future()

        def work() -> None:
            try:
                result.set_result(self._exchange(messages, options, seconds))
            except Exception as error:
                result.set_exception(error)

        Thread(target=work, daemon=True).start()
        return result.result(seconds)

    def _exchange(self, messages: list[Any], options: dict[str, Any], seconds: float) -> Response:
        deadline, body = time.monotonic() + seconds, b""
        try:
            with self._openai.chat.completions.with_streaming_response.create(
                model=self.endpoint.model,
                messages=messages,
                extra_body=options,
                extra_headers=self._headers,
                timeout=openai.Timeout(seconds + 1, connect=_CONNECT_SECONDS),
            ) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > _MOST_BYTES or time.monotonic() > deadline + 1:
                        break
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            return Response(
                error.status_code, self._masked(error.response.text[:4000]), int(wait) if wait.isdecimal() else 0
            )
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise ConnectionError from error
        return Response(200, self._masked(body.decode("utf-8", "replace")))

    def _masked(self, body: str) -> str:
        key = self.endpoint.api_key
        # Anything shorter is a placeholder, such as "x", and may well occur in a reply.
        return body.replace(key, "***") if len(key) >= 8 else body
