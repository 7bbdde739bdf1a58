"""Reading what a server sent, which the `openai` client does not validate."""

import json
import re
from typing import Any, TypeVar

from msgspec import Struct
from pydantic import BaseModel

from ..regex import regex
from ..text import printable
from .faults import FILTERED, ModelError

# Some templates open the thought themselves, so that only its closing tag is sent.
_THOUGHT = regex(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.S | re.I)
_CLOSED_THOUGHT = regex(r"<(think(?:ing)?)>(?:(?!<think).)*?</\1>", re.S | re.I)
_LONGEST = 40_000

Shape = TypeVar("Shape", bound=BaseModel)


class ToolCall(Struct, frozen=True):
    id: str
    name: str
    arguments: str


class Reply(Struct, frozen=True):
    # Without any thinking.
    text: str
    calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""
    cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Call(BaseModel):
    id: str | None = None
    function: _Function = _Function()


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice]
    usage: _Usage | None = None


def read_reply(body: str) -> Reply | None:
    """None if the body is no chat completion."""
    try:
        completion = _Completion.model_validate_json(body)
        choice = completion.choices[0]
    except (ValueError, IndexError):
        return None
    if choice.finish_reason == "content_filter":
        raise ModelError(FILTERED)
    message, usage = choice.message, completion.usage or _Usage()
    content = message.content or ""
    return Reply(
        without_thoughts(content if isinstance(content, str) else "".join(part.text for part in content)),
        tuple(_tool_call(call, index) for index, call in enumerate(message.tool_calls or ())),
        message.reasoning_content or message.reasoning or "",
        choice.finish_reason == "length",
        usage.prompt_tokens or 0,
        usage.completion_tokens or 0,
    )


def without_thoughts(text: str) -> str:
    text = _CLOSED_THOUGHT.sub("", printable(text))
    return _THOUGHT.sub("", text).strip()[:_LONGEST]


def read_json(text: str, shape: type[Shape]) -> Shape | None:
    """The one object in a text, whatever fences or words stand around it, if it has this shape."""
    try:
        return shape.model_validate(json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False))
    except (ValueError, RecursionError):
        return None


def _tool_call(call: _Call, index: int) -> ToolCall:
    given = call.function.arguments
    arguments = given if isinstance(given, str) else json.dumps({} if given is None else given, ensure_ascii=False)
    return ToolCall(
        call.id or f"call_{index}", without_thoughts(call.function.name or "")[:64], without_thoughts(arguments)
    )
