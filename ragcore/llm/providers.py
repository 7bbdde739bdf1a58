"""How providers differ, one row each."""

from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import urlsplit

from msgspec import Struct, field


class Provider(Struct, frozen=True):
    name: str
    # The first is the default. The provider's own key goes to these addresses and no others.
    urls: tuple[str, ...] = ()
    key_variable: str = ""
    model: str = ""
    json_format: Literal["json_schema", "json_object"] = "json_schema"
    limit_field: str = "max_tokens"
    # Sent with every request, until the server refuses one by name.
    parameters: Mapping[str, Any] = field(default_factory=dict)
    context: int = 16_000
    timeout: float = 90
    # Whether its 429 “insufficient_quota” passes within the minute. Elsewhere it means an empty account.
    quota_is_a_rate: bool = False

    def owns(self, url: str) -> bool:
        return origin(url) in map(origin, self.urls)


# Any other server, such as vLLM or llama.cpp.
CUSTOM = Provider("custom", parameters={"temperature": 0}, context=8192)

PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "deepseek",
            ("https://api.deepseek.com",),
            "DEEPSEEK_API_KEY",
            model="deepseek-flash",
            json_format="json_object",
            parameters={"temperature": 0, "thinking": {"type": "disabled"}},
        ),
        Provider(
            "qwen",
            (
                "https://dashscope.aliyuncs.com/compatible-mode/v1",
                "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
            ),
            "DASHSCOPE_API_KEY",
            json_format="json_object",
            parameters={"temperature": 0, "enable_thinking": False},
            quota_is_a_rate=True,
        ),
        # Kimi refuses any temperature but its own.
        Provider(
            "moonshot",
            ("https://api.moonshot.cn/v1", "https://api.moonshot.ai/v1"),
            "MOONSHOT_API_KEY",
            json_format="json_object",
            parameters={"thinking": {"type": "disabled"}},
        ),
        Provider(
            "openai",
            ("https://api.openai.com/v1",),
            "OPENAI_API_KEY",
            limit_field="max_completion_tokens",
            parameters={"reasoning_effort": "none"},
        ),
        # Ollama silently drops the start of whatever overflows its context, and often runs on a CPU.
        Provider(
            "ollama",
            ("http://localhost:11434/v1", "http://127.0.0.1:11434/v1"),
            parameters={"temperature": 0, "reasoning_effort": "none"},
            context=4096,
            timeout=300,
        ),
    )
}
ALIASES = {"dashscope": "qwen", "kimi": "moonshot"}


def provider_at(url: str) -> Provider:
    return next((provider for provider in PROVIDERS.values() if provider.owns(url)), CUSTOM)


def origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower()
