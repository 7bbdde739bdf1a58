"""The tools as a model is offered them. Whole schemas of all would cost more than the evidence does."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from ...llm.replies import ToolCall
from ..policy import Call
from ..registry import TOOLS

# The one tool through which every tool without a schema of its own is called.
OTHER_TOOL = "otherTool"
_ALWAYS = ("searchClassicChunks", "lookUp")
# These weigh or reword what has been found, which a model does for itself.
_NEEDLESS = ("rewriteQuery", "rerank", "judgeNeedMoreEvidence")
_ARGUMENT_CHARS = 8000


def searches() -> list[dict[str, Any]]:
    return [_schema(name) for name in _ALWAYS]


def every_tool() -> list[dict[str, Any]]:
    return [*searches(), _catalogue(name for name in TOOLS if name not in (*_ALWAYS, *_NEEDLESS))]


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
