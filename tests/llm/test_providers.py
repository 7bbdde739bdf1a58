"""Each provider's row against a server that enforces that provider's documented refusals."""

from pathlib import Path

import pytest

from ragcore import Library
from ragcore.llm.providers import PROVIDERS
from ragcore.settings import ModelChoice
from tests.scripted import Raw, ScriptedServer, cooperates, error, search


def json_format(body):
    return body.get("response_format", {}).get("type")


def is_strict(schema):
    if schema.get("type") == "object":
        closed = schema.get("additionalProperties") is False and schema["required"] == list(schema["properties"])
        return closed and all(map(is_strict, schema["properties"].values()))
    return "items" not in schema or is_strict(schema["items"])


def lost_reasoning(body):
    return any(message.get("tool_calls") and not message.get("reasoning_content") for message in body["messages"])


RULES = {
    "openai": [
        lambda body: "tools" in body and body.get("reasoning_effort") != "none",
        lambda body: {"max_tokens", "temperature", "stop"} & set(body),
        lambda body: "tools" not in body and not is_strict(body["response_format"]["json_schema"]["schema"]),
    ],
    "deepseek": [
        lambda body: json_format(body) == "json_schema",
        lambda body: json_format(body) and "json" not in str(body["messages"]).lower(),
        lambda body: body.get("thinking") != {"type": "disabled"},
    ],
    "qwen": [
        lambda body: body.get("enable_thinking") is not False,
        lambda body: json_format(body) == "json_schema",
        lambda body: body.get("tool_choice", "auto") != "auto",
    ],
    "moonshot": [lambda body: "temperature" in body, lost_reasoning, lambda body: "thinking" not in body],
    "ollama": [
        lambda body: "temperature" not in body,
        lambda body: body.get("max_tokens", 4096) > 1024,
        lambda body: body.get("reasoning_effort") != "none",
    ],
}


@pytest.mark.parametrize("provider", RULES)
def test_no_request_is_refused(sampler, server, provider):
    server.refuse = lambda request: any(rule(request.body) for rule in RULES[provider]) and error(400, "refused")
    server.script(answer=[search("不得眠", reasoning_content="先查古名"), cooperates])
    answer = Library(model=ModelChoice(provider, server.url)).ask("失眠怎么治")
    # Ollama's small context leaves no room for a plan.
    assert (answer.mode, answer.usage["calls"]) == ("model", 3 if provider == "ollama" else 4)
    assert "先查古名" in [entry.get("thought") for entry in answer.trace]


@pytest.mark.parametrize(
    ("provider", "refused", "tries"),
    [
        ("openai", "reasoning_effort", 1),
        ("qwen", "response_format", 1),
        (None, "response_format", 2),
        (None, "max_tokens", 1),
        (None, "temperature", 1),
    ],
)
def test_a_refused_parameter_is_given_up_for_good(sampler, server, provider, refused, tries):
    server.refuse = lambda request: refused in request.body and error(400, f"Unsupported parameter: '{refused}'")
    library = Library(model=ModelChoice(provider, server.url))
    answers = [library.ask("失眠怎么治") for _ in range(2)]
    assert [(answer.mode, answer.usage["calls"]) for answer in answers] == [("model", 3 + tries), ("model", 3)]


def test_keys_that_lie_around_stay_at_home(sampler, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "DEEPSEEK_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nauthorization: Bearer private")
    for provider in (None, "openai", "deepseek"):
        assert Library(model=ModelChoice(provider, server.url)).ask("失眠怎么治").mode == "model"
    assert "private" not in str([request.headers for request in server.requests])


def test_a_redirect_is_not_followed(sampler, server):
    with ScriptedServer() as other:
        server.script(Raw(307, "", {"location": f"{other.url}/chat/completions"}))
        assert sampler.ask("失眠怎么治").mode == "extractive"
    assert not other.requests


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
def test_the_documented_row_is_the_real_one(provider):
    lines = (Path(__file__).parents[2] / "docs" / "models.md").read_text("utf-8").splitlines()
    row = next(line for line in lines if line.startswith(f"| `{provider.name}`"))
    assert provider.key_variable in row and row.endswith(f"| {provider.context:,} | {provider.timeout:g} |")
    assert ("strict schema" in row) == (provider.json_format == "json_schema")
