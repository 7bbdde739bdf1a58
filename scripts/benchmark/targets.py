"""The project's speed targets, judged from the timings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .kinds import KINDS
from .results import NO_BOOKS, Results, Row
from .workspace import DEFAULT, EARLIER, LARGE, SHARED

_CHROMA = ("import chromadb", NO_BOOKS)
_PEER_COLD, _PEER_WARM = ("peer: cold retrieval", SHARED), ("peer: warm retrieval", SHARED)


@dataclass(frozen=True, slots=True)
class Target:
    """A bound on one row's figure divided by another's. With no row above, the bound is on a rate a second."""

    name: str
    above: Row | None
    below: Row
    relation: Literal["≥", "≤"]
    bound: float
    figure: Literal["median", "mean", "megabytes"] = "median"

    def measured(self, results: Results) -> float | None:
        if not {self.above or self.below, self.below} <= set(results.timings):
            return None
        above = getattr(results.timings[self.above], self.figure) if self.above else 1
        return float(above / getattr(results.timings[self.below], self.figure))

    def is_met(self, value: float) -> bool:
        return value >= self.bound if self.relation == "≥" else value <= self.bound


def targets() -> Iterator[Target]:
    for library in (DEFAULT, SHARED):
        ask = ("cold ask", library)
        yield Target(f"Peer's cold retrieval ÷ cold `ask` ({library})", _PEER_COLD, ask, "≥", 30)
        yield Target(f"Peer's memory ÷ cold `ask`'s ({library})", _PEER_COLD, ask, "≥", 3, "megabytes")
    ask = ("cold ask", DEFAULT)
    yield Target("Cold `ask` ÷ `import chromadb`", ask, _CHROMA, "≤", 1.8)
    yield Target("Peer's ingest ÷ `ingest`, same files", ("peer: ingest", SHARED), ("ingest", SHARED), "≥", 40)
    yield Target("`ingest` with nothing changed ÷ cold `ask`", ("ingest, nothing changed", DEFAULT), ask, "≤", 1)
    yield Target("Cold `ask`, large ÷ 40 books", ("cold ask", LARGE), ask, "≤", 1.25)
    yield Target("Its memory, large ÷ 40 books", ("cold ask", LARGE), ask, "≤", 1.5, "megabytes")
    for work in (f"cold: {kind}" for kind in KINDS):
        yield Target(f"{work} ÷ the earlier release", (work, DEFAULT), (work, EARLIER), "≤", 1)
    for way in ("batch", "MCP"):
        yield Target(f"Questions a second, {way}", None, (f"warm ask: {way}", DEFAULT), "≥", 20, "mean")
        for library in (DEFAULT, SHARED):
            name = f"Warm `ask`, {way} ({library}) ÷ peer's warm retrieval"
            yield Target(name, (f"warm ask: {way}", library), _PEER_WARM, "≤", 0.5, "mean")
    for command in ("show", "verify", "search --exact", "books"):
        yield Target(f"Cold `{command}` ÷ `import chromadb`", (f"cold {command}", DEFAULT), _CHROMA, "≤", 1)
    for work, bare in (("--help", "--help"), ("--version", "--help"), ("completion", "completion")):
        yield Target(f"`{work}` ÷ bare typer's `{bare}`", (work, NO_BOOKS), (f"bare typer {bare}", NO_BOOKS), "≤", 1.5)
