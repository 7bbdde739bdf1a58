"""Testing the connection."""

from msgspec import Struct

from .client import Client
from .endpoint import Endpoint
from .session import Session

_PING = {
    "type": "function",
    "function": {"name": "ping", "description": "测试连接。", "parameters": {"type": "object", "properties": {}}},
}


class Probe(Struct, frozen=True):
    calls_tools: bool
    ms: int


def probe(endpoint: Endpoint) -> Probe:
    """Raises ModelError, with the fix, if the model cannot be used."""
    session = Session(Client(endpoint))
    messages = [{"role": "user", "content": "如果有 ping 工具，请调用它；没有就回复“好”。"}]
    calls = session.send(messages, tools=[_PING]).calls
    if not session.has_tools:
        session.send(messages)
    return Probe(bool(calls), session.usage["ms"])
