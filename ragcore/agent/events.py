"""What the loop yields. The terminal, JSON and MCP are views of this one stream."""

from typing import Any

from msgspec import Struct

from ..answers.answer import Answer, Block


class Progress(Struct, frozen=True):
    message: str


class Step(Struct, frozen=True):
    step: int
    thought: str
    tool: str
    arguments: Any
    observation: str
    ms: int


class GateVerdict(Struct, frozen=True):
    gate: str
    verdict: str
    ms: int


class Text(Struct, frozen=True):
    """Part of the answer that has passed the support gate."""

    block: Block
    mode: str = "extractive"


Event = Progress | Step | GateVerdict | Text | Answer
