"""A tool is one typed function. Its signature is its schema, and its docstring tells a model when to use it."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, Literal, TypeVar

from msgspec import Struct

from ..answers.draft import Draft, Quote
from ..errors import NotFoundError, UsageError
from ..limits import QUESTION_CHARS
from ..notes import Note
from ..question.intent import Intent
from ..regex import regex
from ..text import key, printable
from .context import Context

Function = TypeVar("Function", bound=Callable[..., str | Draft])
# The arguments with which the policy that has no model calls a tool, or None if the question is not for this tool.
Plan = Callable[[Intent], Mapping[str, Any] | None]
_MOST_ROWS_TOLD = _MOST_ITEMS = 40
# With its number, this is how a model knows a result that it may take into its answer whole.
FACT_LABEL = "〔事实"
# What a note tells the reader to type is nothing to a model.
_COMMAND_HINT = regex("[，；][^，；。]*(?:--[a-z]|tcm )[^，；。]*")
NOTHING = "没有找到。"


class Tool(Struct, frozen=True, dict=True):
    name: str
    function: Callable[..., Any]
    plan: Plan | None = None
    # Whether a question that it is planned for needs no other tool.
    alone: bool = False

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

    @property
    def fields(self) -> dict[str, Any]:
        """The schema's properties, with nothing that a model can do without."""
        return {name: _bare(field) for name, field in self.schema["properties"].items()}

    @property
    def signature(self) -> str:
        """findFormulas(drugs[], without[]?)"""
        required = self.schema.get("required", ())
        told = (name + _shape(field) + "?" * (name not in required) for name, field in self.fields.items())
        return f"{self.name}({', '.join(told)})"

    def run(self, context: Context, arguments: Mapping[str, Any]) -> Any:
        """For arguments from outside, which have the right types and may hold anything."""
        required = self.schema.get("required", ())
        return self.function(context, **{n: _checked(n, value, n in required) for n, value in arguments.items()})

    def parse(self, raw: str, extra: Literal["ignore", "forbid"] = "ignore") -> dict[str, Any]:
        try:
            return dict(self.arguments.model_validate_json(raw.strip() or "{}", extra=extra))
        except ValueError as error:
            raise UsageError(f"参数有误。请给出一个 JSON 对象：{self.signature}。[] 是列表，? 可不填。") from error


def _checked(name: str, value: Any, is_required: bool) -> Any:
    if isinstance(value, list):
        if len(value) > _MOST_ITEMS:
            raise UsageError(f"{name} 至多 {_MOST_ITEMS} 项。")
        return [_checked(name, item, True) for item in value]
    if not isinstance(value, str):
        return value
    if len(value) > QUESTION_CHARS or (is_required and not key(value)):
        raise UsageError(f"请给出 {name}（1 到 {QUESTION_CHARS} 字）。")
    return printable(value).strip()


def _bare(field: dict[str, Any]) -> dict[str, Any]:
    field = field.get("anyOf", [field])[0]
    return {name: value for name, value in field.items() if name not in ("title", "default")}


def _shape(field: dict[str, Any]) -> str:
    values = "|".join(field.get("items", field).get("enum", ()))
    return f"[{values}]" if "items" in field else f":{values}" * bool(values)


TOOLS: dict[str, Tool] = {}


def tool(name: str, plan: Plan | None = None, *, alone: bool = False) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        TOOLS[name] = Tool(name, function, plan, alone)
        return function

    return register


def planned_calls(intent: Intent) -> list[tuple[str, Mapping[str, Any]]]:
    """The fact tools that are meant for this question, each with its arguments."""
    if intent.options:
        # Its options are weighed, whatever its stem is about.
        return []
    planned = ((name, tool.plan(intent)) for name, tool in TOOLS.items() if tool.plan)
    calls = [(name, arguments) for name, arguments in planned if arguments is not None]
    return [call for call in calls if TOOLS[call[0]].alone] or calls


def call_tool(context: Context, name: str, arguments: Mapping[str, Any] | str) -> str:
    """Arguments may be a model's raw JSON. A mistake in the call comes back as advice, never as an exception."""
    if name not in TOOLS:
        return f"没有这个工具。可用的工具：{'、'.join(TOOLS)}。"
    chosen = TOOLS[name]
    try:
        given = chosen.parse(arguments) if isinstance(arguments, str) else arguments
        # The plans of the policy with no model need no check, nor the import that it costs.
        result = chosen.run(context, given) if context.open_ended else chosen.function(context, **given)
    except (UsageError, NotFoundError) as error:
        return str(error)
    return observe(context, result)


def observe(context: Context, result: str | Draft) -> str:
    """Takes a tool's result into the evidence, and tells it in words."""
    if isinstance(result, str):
        return result
    if not result:
        return result.summary or NOTHING
    context.evidence.drafts.append(result)
    context.evidence.add((quote.passage for quote in result.quotes), named=True)
    label = f"{FACT_LABEL}{len(context.evidence.drafts)}〕" * bool(context.room)
    lines, table = [label + result.summary], list(_table_lines(result, _MOST_ROWS_TOLD))
    is_last = bool(result.table and result.table.last)
    lines += table * (not is_last)
    for claim in result.claims:
        lines.append(" ".join(filter(None, (claim.heading, claim.statement, *claim.remarks))))
        lines += (_quoted(context, quote) for quote in claim.quotes)
    lines += table * is_last
    lines += (_told(note) for note in result.notes if context.room)
    lines += (_quoted(context, row.quote) for row in (result.table.rows if result.table else ()) if row.quote)
    return "\n".join(filter(None, lines))


def findings(draft: Draft) -> Iterator[str]:
    """All that a fact tool says in its own words."""
    yield draft.summary
    yield from (" ".join((claim.heading, claim.statement, *claim.remarks)).strip() for claim in draft.claims)
    yield from _table_lines(draft, None)
    yield from map(_told, draft.notes)


def _told(note: Note) -> str:
    return _COMMAND_HINT.sub("", note.text)


def _table_lines(draft: Draft, most: int | None) -> Iterator[str]:
    if table := draft.table:
        columns = {name: label for name, label in table.columns.items() if name != "quote"}
        yield f"表（{table.total or len(table.rows)} 行）：" + "|".join(columns.values())
        yield from ("|".join(str(row.cells.get(name, "")) for name in columns) for row in islice(table.rows, most))


def _quoted(context: Context, quote: Quote) -> str:
    return context.line(quote.passage, quote.text) + f"（{quote.speaker}的话）" * bool(quote.speaker)
