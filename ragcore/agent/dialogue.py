"""The tool-calling exchange with a model, kept within its context."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..llm.replies import Reply, ToolCall
from ..llm.session import Message, Session
from ..llm.tokens import estimate
from ..text import squeeze
from . import prompts
from .context import Context
from .policy import CALLS_PER_STEP, Call, Decision
from .registry import TOOLS

_THOUGHT_CHARS, _ARGUMENT_CHARS = 200, 8000


class Dialogue:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._messages: list[Message] = []
        self._pending: list[ToolCall] = []
        self._made: set[tuple[str, str, int]] = set()
        # What the model said when it stopped calling tools; None until it does.
        self.last_words: str | None = None

    def next_step(self, context: Context, observations: Sequence[str]) -> Decision:
        self._messages = self._messages or _opening(context)
        for call, observation in zip(self._pending, observations, strict=True):
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": observation})
        if not self._make_room():
            return Decision("")
        reply = self._session.send(self._messages, tools=_tool_schemas())
        if not reply.calls:
            self.last_words = reply.text
        # A model that only repeats itself has nothing more to find.
        self._pending = [call for call in reply.calls[:CALLS_PER_STEP] if self._is_new(call, context)]
        self._messages.append(_turn(reply, self._pending))
        calls = tuple(Call(call.name, _arguments(call)) for call in self._pending)
        return Decision(squeeze(reply.text or reply.reasoning)[:_THOUGHT_CHARS], calls)

    def _is_new(self, call: ToolCall, context: Context) -> bool:
        # A tool without arguments reads the evidence, so it has something new to say whenever that has grown.
        state = 0 if call.arguments.strip("{} \n") else len(context.evidence.passages)
        made = call.name, "".join(call.arguments.split()), state
        is_new = made not in self._made
        self._made.add(made)
        return is_new

    def _make_room(self) -> bool:
        """Shortens observations, the oldest first. Returns whether the exchange then fits."""

        def fits() -> bool:
            return estimate([self._messages, _tool_schemas()]) <= self._session.endpoint.request_tokens

        for lines in (4, 2, 1):
            for message in self._messages:
                if message["role"] == "tool" and not fits():
                    message["content"] = "\n".join(line[:120] for line in message["content"].split("\n")[:lines])
        return fits()


def _opening(context: Context) -> list[Message]:
    intent = context.intent
    unknown = "；它可能不是古籍能回答的" * intent.is_beyond
    return [
        {"role": "system", "content": f"{prompts.GATHER}\n初步理解：{intent.describe()}{unknown}"},
        {"role": "user", "content": intent.question},
    ]


def _turn(reply: Reply, calls: Sequence[ToolCall]) -> Message:
    # Servers refuse a history that holds broken JSON, and DeepSeek one that lacks its own reasoning.
    made = [
        {"id": call.id, "type": "function", "function": {"name": call.name or "unnamed", "arguments": _resent(call)}}
        for call in calls
    ]
    reasoning = {"reasoning_content": reply.reasoning} if reply.reasoning else {}
    return {"role": "assistant", "content": reply.text[:_THOUGHT_CHARS], "tool_calls": made, **reasoning}


def _resent(call: ToolCall) -> str:
    try:
        return call.arguments if isinstance(json.loads(call.arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def _arguments(call: ToolCall) -> dict[str, Any] | str:
    """Sound arguments as the tool will take them. Others stay as text, for the registry to say what is wrong."""
    try:
        arguments = TOOLS[call.name].arguments.model_validate_json(call.arguments)
    except (KeyError, ValueError):
        return call.arguments[:_ARGUMENT_CHARS]
    parsed: dict[str, Any] = arguments.model_dump(exclude_unset=True)
    return parsed


@cache
def _tool_schemas() -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": tool.description, "parameters": tool.schema}}
        for name, tool in TOOLS.items()
    ]
