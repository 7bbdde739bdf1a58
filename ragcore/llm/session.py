"""The calls made for one question: their deadline, their retries and their cost."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..regex import regex
from . import faults
from .faults import ModelError
from .replies import Reply, read_reply
from .tokens import estimate

if TYPE_CHECKING:
    from .client import Client, Response

Message = dict[str, Any]

# For a whole question, not for each call.
RETRIES = 2
_LONGEST_WAIT = 10
_NO_TOOLS = regex(r"tool|function.?call", re.I)


class Session:
    def __init__(self, client: Client) -> None:
        self.endpoint = client.endpoint
        self.usage = dict.fromkeys(("calls", "prompt_tokens", "completion_tokens", "total_tokens", "ms"), 0)
        self._client = client
        self._seconds_left = self.endpoint.timeout
        self._retries = 0

    @property
    def has_tools(self) -> bool:
        return "tools" not in self._client.refused

    def send(self, messages: Sequence[Message], *, tools: Sequence[Any] = (), schema: Any = None) -> Reply:
        """Raises ModelError. A request for tools that the server cannot serve gets an empty reply."""
        endpoint = self.endpoint
        if not endpoint.api_key and endpoint.provider.key_variable and endpoint.provider.owns(endpoint.base_url):
            raise ModelError(f"还没有密钥。请{faults.key_advice(endpoint)}", needs_user=True)
        while self.has_tools or not tools:
            options = self._options(tools, schema)
            response = self._post(messages, options)
            if response is None:
                continue
            if response.status == 200 and (reply := read_reply(response.body)):
                self._count(reply, [messages, tools])
                return reply
            self._recover(response, options)
        return Reply("")

    def _options(self, tools: Sequence[Any], schema: Any) -> dict[str, Any]:
        provider, refused = self.endpoint.provider, self._client.refused
        options = {**provider.parameters, provider.limit_field: self.endpoint.reply_tokens}
        if "max_tokens" in refused:
            options["max_completion_tokens"] = self.endpoint.reply_tokens
        if tools:
            options["tools"] = tools
        elif schema and provider.json_format == "json_schema" and "json_schema" not in refused:
            named = {"name": schema["title"], "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": named}
        elif schema and "json_object" not in refused:
            options["response_format"] = {"type": "json_object"}
        return {name: value for name, value in options.items() if name not in refused}

    def _post(self, messages: Sequence[Message], options: dict[str, Any]) -> Response | None:
        """None if the connection failed and may be tried again."""
        timeout, started = self.endpoint.timeout, time.monotonic()
        seconds = min(self._seconds_left, timeout / 2)
        try:
            if seconds <= 0:
                raise TimeoutError
            self.usage["calls"] += 1
            return self._client.post(list(messages), options, seconds)
        except TimeoutError:
            limits = f"每次 {timeout / 2:g} 秒，每问 {timeout:g} 秒"
            raise ModelError(f"等待模型超时（{limits}）。可用 --timeout 放宽") from None
        except ConnectionError:
            advice = "请确认服务已启动、网络可达，并检查 --base-url"
            self._wait(ModelError(f"连不上 {self.endpoint.base_url}。{advice}", needs_user=True))
            return None
        finally:
            self._spend(time.monotonic() - started)

    def _recover(self, response: Response, options: dict[str, Any]) -> None:
        """Returns only if another try may succeed. Each feature is given up once, so the tries are bounded."""
        status, body = response.status, response.body
        if fault := faults.lasting_fault(status, body[:4000], self.endpoint):
            raise fault
        if status == 200:
            raise ModelError("模型服务的回复不是对话接口的 JSON。请检查 --base-url（通常以 /v1 结尾）")
        if feature := _refused_feature(response, options):
            self._client.refused.add(feature)
        elif faults.is_passing(status):
            self._spend(self._wait(faults.other_fault(status, body), response.retry_after))
        else:
            raise faults.other_fault(status, body)

    def _wait(self, fault: ModelError, asked: float = 0) -> float:
        seconds: float = asked or 0.25 * 3**self._retries
        if self._retries == RETRIES or seconds > min(_LONGEST_WAIT, self._seconds_left):
            raise fault
        self._retries += 1
        time.sleep(seconds)
        return seconds

    def _spend(self, seconds: float) -> None:
        self._seconds_left -= seconds
        self.usage["ms"] += round(1000 * seconds)

    def _count(self, reply: Reply, request: Any) -> None:
        usage = self.usage
        usage["prompt_tokens"] += reply.prompt_tokens or estimate(request)
        usage["completion_tokens"] += reply.completion_tokens or estimate(reply.text)
        usage["total_tokens"] = usage["prompt_tokens"] + usage["completion_tokens"]


def _refused_feature(response: Response, options: dict[str, Any]) -> str | None:
    about_tools = "tools" in options and bool(_NO_TOOLS.search(response.body))
    # llama.cpp without --jinja refuses tools with a 500.
    if response.status not in (400, 422, 501):
        return "tools" if response.status == 500 and about_tools else None
    for name in options:
        if name not in ("tools", "response_format") and name in response.body:
            return name
    return "tools" if about_tools else options.get("response_format", {}).get("type")
