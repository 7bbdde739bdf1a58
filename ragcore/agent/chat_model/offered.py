"""The tools as a model is offered them. Whole schemas of all would cost more than the evidence does."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from ...llm.replies import ToolCall
from ...question.intent import Intent
from ..policy import Call
from ..registry import TOOLS

# The one tool through which every tool without a schema of its own is called.
OTHER_TOOL = "otherTool"
_ALWAYS = ("searchClassicChunks", "lookUp")
_BY_TOPIC = {"formula": "formulaInfo", "herb": "describeRemedy", "point": "describeRemedy"}
# With fewer tokens than this for a request, there is room for no more than the two.
_ROOM_FOR_ALL = 5000
_ARGUMENT_CHARS = 8000


def tools_for(intent: Intent, request_tokens: int) -> list[dict[str, Any]]:
    if request_tokens < _ROOM_FOR_ALL:
        return [_schema(name) for name in _ALWAYS]
    fitting = [_BY_TOPIC[topic.kind] for topic in intent.topics[:1] if topic.kind in _BY_TOPIC]
    whole = [*_ALWAYS, *fitting]
    return [*map(_schema, whole), _catalogue(name for name in TOOLS if name not in whole)]


def as_call(call: ToolCall) -> Call:
    """Sound arguments as the tool will take them. Others stay as text, for the registry to say what is wrong."""
    name, raw = _unwrapped(call.arguments) if call.name == OTHER_TOOL else (call.name, call.arguments)
    try:
        return Call(name, TOOLS[name].arguments.model_validate_json(raw).model_dump(exclude_unset=True))
    except (KeyError, ValueError):
        return Call(name, raw[:_ARGUMENT_CHARS])


def _unwrapped(raw: str) -> tuple[str, str]:
    try:
        given = json.loads(raw)
        name, arguments = given.pop("name"), given.pop("arguments", given)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return OTHER_TOOL, raw
    return str(name)[:64], arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


@cache
def _schema(name: str) -> dict[str, Any]:
    tool = TOOLS[name]
    return _function(name, tool.description, tool.fields, tool.schema.get("required", []))


def _catalogue(names: Iterable[str]) -> dict[str, Any]:
    lines = (f"{TOOLS[name].signature} {re.split('[。：；]', TOOLS[name].description)[0]}" for name in names)
    properties = {"name": {"type": "string"}, "arguments": {"type": "object"}}
    return _function(OTHER_TOOL, "调用下列工具之一。\n" + "\n".join(lines), properties, list(properties))


def _function(name: str, description: str, properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
