"""A tool is one typed function. Its signature is its schema, and its docstring tells a model when to use it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Literal, TypeVar

from ..answers.draft import Draft
from ..errors import NotFoundError, UsageError
from ..question.intent import Intent
from .context import Context

Function = TypeVar("Function", bound=Callable[..., str | Draft])
# The arguments with which the policy that has no model calls a tool, or None if the question is not for this tool.
Plan = Callable[[Intent], Mapping[str, Any] | None]
_MOST_ROWS_TOLD = 40


@dataclass(frozen=True)
class Tool:
    name: str
    function: Callable[..., Any]
    plan: Plan | None = None

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def arguments(self) -> Any:
        """A pydantic model of the parameters after the context."""
        from pydantic import create_model

        parameters = list(inspect.signature(self.function, eval_str=True).parameters.values())[1:]
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, **fields)

    @property
    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = self.arguments.model_json_schema()
        return schema

    def parse(self, raw: str, extra: Literal["ignore", "forbid"] = "ignore") -> dict[str, Any]:
        try:
            return dict(self.arguments.model_validate_json(raw.strip() or "{}", extra=extra))
        except ValueError as error:
            fields = "、".join(self.schema["properties"]) or "（无）"
            raise UsageError(f"参数有误。请给出一个 JSON 对象，字段为：{fields}。") from error


TOOLS: dict[str, Tool] = {}


def tool(name: str, plan: Plan | None = None) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        TOOLS[name] = Tool(name, function, plan)
        return function

    return register


def call_tool(context: Context, name: str, arguments: Mapping[str, Any] | str) -> str:
    """Arguments may be a model's raw JSON. A mistake in the call comes back as advice, never as an exception."""
    if name not in TOOLS:
        return f"没有这个工具。可用的工具：{'、'.join(TOOLS)}。"
    chosen = TOOLS[name]
    try:
        result = chosen.function(context, **(chosen.parse(arguments) if isinstance(arguments, str) else arguments))
    except (UsageError, NotFoundError) as error:
        return str(error)
    return observe(context, result)


def observe(context: Context, result: str | Draft) -> str:
    """Takes a tool's result into the evidence, and tells it in words."""
    if isinstance(result, str):
        return result
    if not result:
        return result.summary or "没有找到。"
    context.evidence.drafts.append(result)
    context.evidence.add((quote.passage for quote in result.quotes), named=True)
    lines = [result.summary]
    if table := result.table:
        rows = (" | ".join(str(row.cells.get(name, "")) for name in table.columns) for row in table.rows)
        lines += [" | ".join(table.columns.values()), *islice(rows, _MOST_ROWS_TOLD)]
    lines += (context.line(quote.passage, quote.text) for quote in result.quotes)
    return "\n".join(filter(None, lines))
